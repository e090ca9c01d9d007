"""Runs models under CPython. Reads a JSON list of sources, and prints the result of each one's `solve` as JSON."""

import functools
import json
import math
import sys
from collections import deque
from collections.abc import Callable
from types import NoneType
from typing import Any

# What a judge imports for a solution. The built-ins come last, because math has another pow.
IMPLICIT_IMPORTS = """
import bisect, collections, functools, heapq, itertools, math, operator, string, sys
from bisect import bisect_left, bisect_right, insort
from collections import *
from functools import *
from heapq import *
from itertools import *
from math import *
from operator import *
from string import *
from typing import *
from builtins import *
"""

memoised_functions: list[Any] = []
create_lru_cache = functools.lru_cache


def create_recorded_cache(maxsize: int | None) -> Callable[[Any], Any]:
    """Like lru_cache, but keeps each wrapper, so that cache_info() of a nested function can be read."""

    def decorate(function: Any) -> Any:
        memoised_functions.append(create_lru_cache(maxsize)(function))
        return memoised_functions[-1]

    return decorate


def create_sort_key(item: Any) -> tuple[int, Any]:
    """Orders the converted items of a set: None, numbers, strings, then sequences."""
    return next(rank for rank, kind in enumerate([NoneType, int | float, str, list]) if isinstance(item, kind)), item


def format_key(key: Any) -> str:
    if isinstance(key, range | frozenset):
        return str(list(key) if isinstance(key, range) else set(key))
    return str(key)


def convert_value(value: Any) -> Any:
    """Converts a value to the form that it has in stonetrace's JSON."""
    if isinstance(value, float) and math.isinf(value):
        return None
    if isinstance(value, set | frozenset):
        return sorted(map(convert_value, value), key=create_sort_key)
    if isinstance(value, list | tuple | range | deque):
        return [convert_value(item) for item in value]
    if isinstance(value, dict):
        return {format_key(key): convert_value(item) for key, item in value.items()}
    return value


def run_model(source: str) -> str:
    memoised_functions.clear()
    namespace: dict[str, Any] = {"__name__": "model"}
    try:
        exec(IMPLICIT_IMPORTS, namespace)
        namespace["print"] = lambda *arguments, **options: None
        exec(source, namespace)
        solve = namespace["Solution"]().solve if "Solution" in namespace else namespace["solve"]
        value = convert_value(solve())
        counts = memoised_functions[-1].cache_info()
        return json.dumps({"value": value, "hits": counts.hits, "misses": counts.misses}, allow_nan=False)
    except Exception as error:
        return json.dumps({"error": repr(error)})


if __name__ == "__main__":
    functools.lru_cache = create_recorded_cache
    for model_source in json.load(sys.stdin):
        print(run_model(model_source))
