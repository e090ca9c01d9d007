"""Matrix chain multiplication: a loop over the splits of an interval."""

from functools import cache


def solve(dims: list[int]) -> int:
    @cache
    def dp(i: int, j: int) -> int:
        if i == j:
            return 0
        return min(dp(i, k) + dp(k + 1, j) + dims[i - 1] * dims[k] * dims[j] for k in range(i, j))

    return dp(1, len(dims) - 1)
