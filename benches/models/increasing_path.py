"""The longest increasing path in a grid: a maximum over all starts."""

from functools import cache


def solve(grid: list[list[int]]) -> int:
    rows, columns = len(grid), len(grid[0])

    @cache
    def dp(row: int, column: int) -> int:
        best = 0
        for row_step, column_step in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            y, x = row + row_step, column + column_step
            if 0 <= y < rows and 0 <= x < columns and grid[y][x] > grid[row][column]:
                best = max(best, dp(y, x))
        return best + 1

    return max(dp(row, column) for row in range(rows) for column in range(columns))
