from functools import cache


def knapsack(weights=(2, 1, 3, 2), values=(12, 10, 20, 15), capacity=5):
    @cache
    def best(i, free):
        if i == len(weights):
            return 0
        skip = best(i + 1, free)
        if weights[i] > free:
            return skip
        take = values[i] + best(i + 1, free - weights[i])
        return max(skip, take)

    return best(0, capacity)
