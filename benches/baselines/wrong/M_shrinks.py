from functools import cache


def stoneGameII(piles: list[int]) -> int:
    @cache
    def most(i: int, m: int) -> int:
        rest = sum(piles[i:])
        return rest if i + 2 * m >= len(piles) else rest - min(most(i + x, x) for x in range(1, 2 * m + 1))

    return most(0, 1)
