from functools import cache


def max_profit(prices=(3, 2, 6, 5, 0, 3), trades=2):
    @cache
    def dp(day, left, holding):
        if day == len(prices) or left == 0:
            return 0
        wait = dp(day + 1, left, holding)
        if holding:
            sell = prices[day] + dp(day + 1, left - 1, False)
            return max(wait, sell)
        buy = dp(day + 1, left, True) - prices[day]
        return max(wait, buy)

    return dp(0, trades, False)
