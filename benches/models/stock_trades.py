"""The best profit from a limited number of trades: three arguments, of which one is a boolean."""

from functools import cache


def solve(prices: list[int], max_trades: int) -> int:
    @cache
    def dp(day: int, trades: int, is_holding: bool) -> int:
        if day == len(prices):
            return 0
        best = dp(day + 1, trades, is_holding)
        if is_holding:
            best = max(best, prices[day] + dp(day + 1, trades, False))
        elif trades > 0:
            best = max(best, dp(day + 1, trades - 1, True) - prices[day])
        return best

    return dp(0, max_trades, False)
