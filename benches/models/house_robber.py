"""The greatest sum without adjacent items: a linear recursion, whose solution is as long as its input."""

from functools import cache


def solve(amounts: list[int]) -> int:
    @cache
    def dp(i: int) -> int:
        if i >= len(amounts):
            return 0
        return max(dp(i + 1), amounts[i] + dp(i + 2))

    return dp(0)
