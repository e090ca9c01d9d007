def solve(piles: list[int]) -> int:
    n = len(piles)
    suffix = [0] * (n + 1)
    for i in range(n - 1, -1, -1):
        suffix[i] = piles[i] + suffix[i + 1]
    most = max(n, START_M)
    dp = [[0] * (most + 1) for _ in range(n)]
    for i in reversed(range(n)):
        for m in range(START_M, most + 1):  # @visit
            if i + 2 * m >= n:
                dp[i][m] = suffix[i]  # @base
                continue
            best = float("-inf")
            for x in range(1, 2 * m + 1):  # @try
                reply = dp[i + x][max(m, x)]  # @hit
                if suffix[i] - reply > best:  # @weigh
                    best = suffix[i] - reply  # @best
            dp[i][m] = best  # @store
    return dp[0][START_M]
