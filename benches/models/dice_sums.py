"""The number of ways to roll a total: a count modulo a prime."""

from functools import cache

MODULUS = 1_000_000_007


def solve(dice: int, faces: int, total: int) -> int:
    @cache
    def ways(count: int, remainder: int) -> int:
        if count == 0:
            return int(remainder == 0)
        result = 0
        for face in range(1, min(faces, remainder) + 1):
            result = (result + ways(count - 1, remainder - face)) % MODULUS
        return result

    return ways(dice, total)
