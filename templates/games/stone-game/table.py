def solve(p: list[int]) -> int:
    n = len(p)
    dp = [[0] * n for _ in range(n)]
    for span in range(n):
        for i in range(n - span):
            j = i + span  # @visit
            if i == j:
                dp[i][j] = p[i]  # @base
                continue
            left = p[i] - dp[i + 1][j]  # @move0
            right = p[j] - dp[i][j - 1]  # @move1
            dp[i][j] = max(left, right)  # @store
    return dp[0][n - 1]
