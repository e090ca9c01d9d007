def solve(p: list[int]) -> int:
    n = len(p)
    dp = [0] * (n + 1)
    for i in reversed(range(n + 1)):  # @visit
        if i == n:
            dp[i] = 0  # @base
            continue
        best = float("-inf")
        for x in range(1, min(3, n - i) + 1):  # @try
            lead = sum(p[i : i + x]) - dp[i + x]  # @hit
            if lead > best:  # @weigh
                best = lead  # @best
        dp[i] = best  # @store
    return dp[0]
