"""The probability that a knight's random moves stay on the board: arithmetic on floats."""

from functools import cache

MOVES = ((1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1))


def solve(size: int, move_count: int) -> float:
    @cache
    def dp(row: int, column: int, remaining: int) -> float:
        if not (0 <= row < size and 0 <= column < size):
            return 0.0
        if remaining == 0:
            return 1.0
        probability = 0.0
        for row_step, column_step in MOVES:
            probability += dp(row + row_step, column + column_step, remaining - 1) / 8
        return probability

    return dp(size // 2, size // 2, move_count)
