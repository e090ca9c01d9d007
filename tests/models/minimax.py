from functools import cache


def first_player_total(coins=(3, 9, 1, 2)):
    @cache
    def dp(i, j, is_first):
        if i > j:
            return 0
        if is_first:
            return max(coins[i] + dp(i + 1, j, False), coins[j] + dp(i, j - 1, False))
        return min(dp(i + 1, j, True), dp(i, j - 1, True))

    return dp(0, len(coins) - 1, True)
