def stoneGameII(piles: list[int]) -> int:
    memo: dict[int, int] = {}

    def most(i: int, m: int) -> int:
        if i + 2 * m >= len(piles):
            return sum(piles[i:])
        if i not in memo:
            memo[i] = sum(piles[i:]) - min(most(i + x, max(m, x)) for x in range(1, 2 * m + 1))
        return memo[i]

    return most(0, 1)
