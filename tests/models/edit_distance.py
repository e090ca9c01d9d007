from functools import lru_cache


def edit_distance(a="flaw", b="lawn"):
    @lru_cache(None)
    def dp(i, j):
        if i == 0 or j == 0:
            return i + j
        if a[i - 1] == b[j - 1]:
            return dp(i - 1, j - 1)
        return 1 + min(dp(i - 1, j), dp(i, j - 1), dp(i - 1, j - 1))

    return dp(len(a), len(b))
