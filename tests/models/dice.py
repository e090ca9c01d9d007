from functools import cache


def chance_of_total(rolls=3, total=6):
    @cache
    def chance(rolls, total):
        if rolls == 0:
            return 1.0 if total == 0 else 0.0
        return sum(chance(rolls - 1, total - face) / 3 for face in (1, 2, 3) if face <= total)

    return chance(rolls, total)
