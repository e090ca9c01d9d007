"""A GIF of the memoised recursion, by recursion-visualiser. Usage: animation.py PILES_FILE"""

import sys
from pathlib import Path

from visualiser.visualiser import Visualiser

piles = [int(word) for word in Path(sys.argv[1]).read_text().split()]
memo: dict[tuple[int, int], int] = {}


@Visualiser()
def dp(i: int, m: int) -> int:
    if i + 2 * m >= len(piles):
        return sum(piles[i:])
    if (i, m) not in memo:
        memo[i, m] = sum(piles[i:]) - min(dp(i=i + x, m=max(m, x)) for x in range(1, 2 * m + 1))
    return memo[i, m]


dp(i=0, m=1)
Visualiser.make_animation("baseline.gif", delay=1)
