from functools import cache


def longest_increasing(values=(3, 1, 4, 1, 5, 9, 2)):
    @cache
    def ending_at(i):
        best = 1
        for j in range(i):
            if values[j] < values[i] and ending_at(j) + 1 > best:
                best = ending_at(j) + 1
        return best

    return max(ending_at(i) for i in range(len(values)))
