from functools import cache


class Solution:
    def coinChange(self, coins=(5, 3), amount=11):
        @cache
        def fewest(rest):
            if rest < 0:
                return -1
            if rest == 0:
                return 0
            best = float("inf")
            for coin in coins:
                result = fewest(rest - coin)
                if result != -1:
                    best = min(best, result + 1)
            return -1 if best == float("inf") else best

        return fewest(amount)
