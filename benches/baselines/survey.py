"""The loop of `survey` in plain Python: how often greedy falls short in Stone Game II.

Usage: survey.py LENGTH GAMES
"""

import random
import sys
from functools import cache
from itertools import accumulate


def greedy_falls_short(piles: list[int]) -> bool:
    n = len(piles)
    suffix = list(accumulate(reversed(piles), initial=0))[::-1]

    @cache
    def dp(i: int, m: int) -> int:
        if i + 2 * m >= n:
            return suffix[i]
        return suffix[i] - min(dp(i + x, max(m, x)) for x in range(1, 2 * m + 1))

    i, m, total, is_greedy = 0, 1, 0, True
    while i < n:
        takes = range(1, min(2 * m, n - i) + 1)
        x = takes[-1] if is_greedy else min(takes, key=lambda x: dp(i + x, max(m, x)))
        total += suffix[i] - suffix[i + x] if is_greedy else 0
        i, m, is_greedy = i + x, max(m, x), not is_greedy
    return total < dp(0, 1)


length, games = map(int, sys.argv[1:])
random.seed(0)
print(sum(greedy_falls_short(random.choices(range(1, 10), k=length)) for _ in range(games)))
