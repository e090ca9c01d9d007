def solve(piles: list[int]) -> int:
    n = len(piles)
    suffix = [0] * (n + 1)
    for i in range(n - 1, -1, -1):
        suffix[i] = piles[i] + suffix[i + 1]
    memo: dict[tuple[int, int], int] = {}  # @memo

    def dp(i: int, m: int) -> int:  # @visit
        if i + 2 * m >= n:
            return suffix[i]  # @base
        if (i, m) in memo:  # @memo
            return memo[i, m]  # @hit
        best = float("-inf")
        for x in range(1, 2 * m + 1):
            reply = dp(i + x, max(m, x))  # @try
            if suffix[i] - reply > best:  # @weigh
                best = suffix[i] - reply  # @best
        memo[i, m] = best  # @store
        return best  # @return

    return dp(0, START_M)
