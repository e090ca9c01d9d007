"""The travelling salesman problem: a bitmask of visited cities."""

from functools import cache
from math import inf


def solve(distances: list[list[int]]) -> float:
    count = len(distances)

    @cache
    def dp(visited: int, city: int) -> float:
        if visited == (1 << count) - 1:
            return distances[city][0]
        best = inf
        for other in range(count):
            if not visited >> other & 1:
                best = min(best, distances[city][other] + dp(visited | 1 << other, other))
        return best

    return dp(1, 0)
