"""Finds and shrinks a failing row for the program in a file, as a Hypothesis test would."""

import runpy
import sys
from functools import cache

from hypothesis import Phase, find, settings
from hypothesis import strategies as st


def lead(piles: list[int], reach_grows: bool) -> int:
    @cache
    def best(i: int, m: int) -> int:
        reach = min(2 * m if reach_grows else 3, len(piles) - i)
        return max((sum(piles[i : i + x]) - best(i + x, max(m, x) if reach_grows else 1) for x in range(1, reach + 1)), default=0)

    return best(0, 1)


def winner(margin: int) -> str:
    return "Alice" if margin > 0 else "Bob" if margin < 0 else "Tie"


program = runpy.run_path(sys.argv[1])
if "stoneGameII" in program:
    rows = st.lists(st.integers(1, 10_000), min_size=1, max_size=100)
    fails = lambda piles: program["stoneGameII"](list(piles)) != (sum(piles) + lead(piles, True)) // 2
else:
    rows = st.lists(st.integers(-1000, 1000), min_size=1, max_size=100)
    fails = lambda piles: program["stoneGameIII"](list(piles)) != winner(lead(piles, False))
print(find(rows, fails, settings=settings(max_examples=5000, database=None, phases=[Phase.generate, Phase.shrink])))
