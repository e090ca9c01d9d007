"""Players remove a square number of stones in turn: a win-or-lose game."""

from functools import cache
from math import isqrt


def solve(stones: int) -> bool:
    @cache
    def wins(count: int) -> bool:
        for root in range(1, isqrt(count) + 1):  # noqa: SIM110
            if not wins(count - root * root):
                return True
        return False

    return wins(stones)
