"""Coin change"""

from collections.abc import Sequence
from functools import cache
from math import inf


def coin_change(coins: Sequence[int] = (1, 3, 4), amount: int = 6) -> float:
    """Pay `amount` with the fewest coins.

    Each value in `coins` may be used any number of times.
    """
    assert all(coin > 0 for coin in coins), "coins must be positive"
    assert amount >= 0, "amount must not be negative"

    @cache
    def dp(remaining: int) -> float:
        """The fewest coins that add up to `remaining`."""
        if remaining == 0:
            return 0
        best = inf
        for coin in coins:
            if coin <= remaining:
                best = min(best, 1 + dp(remaining - coin))  # choice: coin {coin}
        return best

    return dp(amount)
