"""Subtraction game"""

from collections.abc import Sequence
from functools import cache


def subtraction_game(stones: int = 9, moves: Sequence[int] = (1, 3, 4)) -> bool:
    """Two players take turns to remove stones from a heap.

    Each move removes one of the amounts in `moves`.
    A player who cannot move loses. Does the first player win?
    """
    assert stones >= 0, "stones must not be negative"
    assert all(move > 0 for move in moves), "moves must be positive"

    @cache
    def wins(n: int) -> bool:
        """Whether the player to move wins with `n` stones left."""
        # choice: take {move}
        return any(not wins(n - move) for move in moves if move <= n)

    return wins(stones)
