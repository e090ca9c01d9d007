"""Matrix chain multiplication"""

from collections.abc import Sequence
from functools import cache


def matrix_chain(dims: Sequence[int] = (50, 20, 1, 10, 100)) -> int:
    """Multiply a chain of matrices with the fewest scalar multiplications.

    Matrix `i` has `dims[i - 1]` rows and `dims[i]` columns.
    """
    assert len(dims) >= 2, "dims must have at least 2 numbers"
    assert all(size > 0 for size in dims), "dims must be positive"

    @cache
    def dp(i: int, j: int) -> int:
        """The fewest multiplications for the product of matrices `i` to `j`."""
        if i == j:
            return 0
        return min(
            # choice: split after {k}
            dp(i, k) + dp(k + 1, j) + dims[i - 1] * dims[k] * dims[j]
            for k in range(i, j)
        )

    return dp(1, len(dims) - 1)
