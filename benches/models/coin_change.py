"""Coin change: infinite values for the amounts that have no solution."""

from functools import cache
from math import inf


def solve(coins: list[int], amount: int) -> float:
    @cache
    def dp(remainder: int) -> float:
        if remainder == 0:
            return 0
        best = inf
        for coin in coins:
            if coin <= remainder:
                best = min(best, dp(remainder - coin) + 1)
        return best

    return dp(amount)
