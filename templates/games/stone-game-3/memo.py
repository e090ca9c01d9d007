def solve(p: list[int]) -> int:
    n = len(p)
    memo: dict[int, int] = {}  # @memo

    def dp(i: int) -> int:  # @visit
        if i == n:
            return 0  # @base
        if i in memo:  # @memo
            return memo[i]  # @hit
        best = float("-inf")
        for x in range(1, min(3, n - i) + 1):
            lead = sum(p[i : i + x]) - dp(i + x)  # @try
            if lead > best:  # @weigh
                best = lead  # @best
        memo[i] = best  # @store
        return best  # @return

    return dp(0)
