"""0/1 knapsack: two integer arguments, and two choices for each state."""

from functools import cache


def solve(weights: list[int], values: list[int], capacity: int) -> int:
    @cache
    def dp(i: int, free: int) -> int:
        if i == count:
            return 0
        skip = dp(i + 1, free)
        if weights[i] > free:
            return skip
        take = values[i] + dp(i + 1, free - weights[i])
        return max(skip, take)

    count = len(weights)
    return dp(0, capacity)
