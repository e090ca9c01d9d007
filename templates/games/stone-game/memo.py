def solve(p: list[int]) -> int:
    memo: dict[tuple[int, int], int] = {}  # @memo

    def dp(i: int, j: int) -> int:  # @visit
        if i == j:
            return p[i]  # @base
        if (i, j) in memo:  # @memo
            return memo[i, j]  # @hit
        left = p[i] - dp(i + 1, j)  # @move0
        right = p[j] - dp(i, j - 1)  # @move1
        best = max(left, right)
        memo[i, j] = best  # @store
        return best  # @return

    return dp(0, len(p) - 1)
