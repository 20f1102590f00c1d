"""The names of methods, which are the same whatever is searched."""

from collections.abc import Collection
from typing import Any

from clew.errors import one_of

BACKTRACKING = ("backtrack", "dfs")  # Either name serves wherever the other does.


def method_named(method: Any, choices: Collection[str]) -> str:
    if isinstance(method, str) and method in BACKTRACKING:
        method = next((name for name in BACKTRACKING if name in choices), method)
    return one_of("method", method, choices)
