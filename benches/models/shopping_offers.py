"""The lowest price for a list of needs, given bundles of goods: a tuple as the state."""

from functools import cache


def solve(prices: list[int], offers: list[list[int]], needs: list[int]) -> int:
    @cache
    def dp(remaining: tuple[int, ...]) -> int:
        best = sum(count * prices[i] for i, count in enumerate(remaining))
        for offer in offers:
            rest = tuple(count - offer[i] for i, count in enumerate(remaining))
            if min(rest) >= 0:
                best = min(best, offer[-1] + dp(rest))
        return best

    return dp(tuple(needs))
