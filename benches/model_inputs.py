"""The inputs of the files in models/."""

import random


def create_inputs() -> dict[str, tuple[str, dict[str, object]]]:
    """Returns, for each model's name, a description of its size and its arguments. They are the same on every run."""
    generator = random.Random(1)

    def create_list(count: int, low: int, high: int) -> list[int]:
        return [generator.randint(low, high) for _ in range(count)]

    def create_matrix(size: int, high: int) -> list[list[int]]:
        return [create_list(size, 1, high) for _ in range(size)]

    def create_string(length: int) -> str:
        return "".join(generator.choices("acgt", k=length))

    offers = [create_list(5, 0, 2) + create_list(1, 10, 40) for _ in range(12)]
    return {
        "knapsack": (
            "1,000 items, capacity 1,000",
            {"weights": create_list(1000, 1, 50), "values": create_list(1000, 1, 1000), "capacity": 1000},
        ),
        "matrix_chain": ("300 matrices", {"dims": create_list(301, 1, 100)}),
        "edit_distance": ("1,000 characters each", {"source": create_string(1000), "target": create_string(1000)}),
        "dice_sums": ("150 dice of 30 faces", {"dice": 150, "faces": 30, "total": 2000}),
        "shortest_tour": ("17 cities", {"distances": create_matrix(17, 1000)}),
        "square_game": ("100,000 stones", {"stones": 100_000}),
        "coin_change": (
            "20 coins, amount 200,000",
            {"coins": generator.sample(range(100, 2000), 20), "amount": 200_000},
        ),
        "increasing_path": ("500 × 500 cells", {"grid": create_matrix(500, 10**6)}),
        "stock_trades": ("5,000 days, 100 trades", {"prices": create_list(5000, 1, 1000), "max_trades": 100}),
        "shopping_offers": (
            "5 goods, 12 offers",
            {"prices": create_list(5, 5, 15), "offers": offers, "needs": [10] * 5},
        ),
        "target_sum": ("19 numbers", {"numbers": create_list(19, 1, 10**7)}),
        "knight_probability": ("50 × 50 cells, 150 moves", {"size": 50, "move_count": 150}),
        "house_robber": ("300,000 items", {"amounts": create_list(300_000, 1, 1000)}),
    }
