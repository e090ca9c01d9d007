"""The number of ways to sign numbers so that they add up to 0: integer states that are too sparse for an array."""

from functools import cache


def solve(numbers: list[int]) -> int:
    @cache
    def ways(i: int, total: int) -> int:
        if i == len(numbers):
            return int(total == 0)
        return ways(i + 1, total + numbers[i]) + ways(i + 1, total - numbers[i])

    return ways(0, 0)
