"""Edit distance: comparisons of characters."""

from functools import cache


def solve(source: str, target: str) -> int:
    @cache
    def dp(i: int, j: int) -> int:
        if i == len(source):
            return len(target) - j
        if j == len(target):
            return len(source) - i
        if source[i] == target[j]:
            return dp(i + 1, j + 1)
        return 1 + min(dp(i + 1, j), dp(i, j + 1), dp(i + 1, j + 1))

    return dp(0, 0)
