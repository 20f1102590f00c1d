"""The names of methods, which are the same whatever is searched."""

from collections.abc import Collection

from clew.errors import one_of

BACKTRACKING = ("backtrack", "dfs")  # Either name serves wherever the other does.


def method_named(method: object, choices: Collection[str]) -> str:
    if isinstance(method, str) and method in BACKTRACKING:
        method = next((name for name in BACKTRACKING if name in choices), method)
    return one_of("method", method, choices)
