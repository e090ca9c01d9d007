"""Stone Game III by the usual bottom-up table, in plain Python. Reads the piles from standard input."""

import sys


def compute_lead(piles: list[int]) -> int:
    pile_count = len(piles)
    leads = [0] * (pile_count + 1)
    for start in reversed(range(pile_count)):
        gain = piles[start]
        best = gain - leads[start + 1]
        for end in range(start + 2, min(start + 3, pile_count) + 1):
            gain += piles[end - 1]
            best = max(best, gain - leads[end])
        leads[start] = best
    return leads[0]


print(compute_lead([int(word) for word in sys.stdin.read().split()]))
