"""The library functions whose compiled versions give just what Python's do.

Any other may round otherwise, break ties otherwise or draw other random numbers.
"""

import math
import sys
from collections.abc import Iterable

import numpy as np
from numba import types

from clew.compiler.frontend.number_types import EXACT, NeedsPython, is_narrow, leaves_of
from clew.compiler.frontend.self_record import SelfType
from clew.core.user_code import package_of

ANY_ORDER = {len, bool, sorted, min, max, set, print}  # These take a set, too.
BUILT_INS = {
    *(all, any, chr, dict, list, ord, slice, tuple),
    *(enumerate, iter, next, range, reversed, zip),
}
CHECKED = {abs, divmod, pow, round, float}  # By the code that lowers them.
MATH = {
    *(math.acos, math.asin, math.atan, math.atan2, math.cos, math.sin, math.tan),
    *(math.ceil, math.copysign, math.fabs, math.floor, math.gcd, math.trunc),
    *(math.exp, math.hypot, math.log, math.log2, math.log10, math.pow, math.sqrt),
    *(math.isfinite, math.isinf, math.isnan),
}
# By the names that NumPy's functions share with an array's methods.
ON_ANY_ARRAY = {
    *("all", "any", "array_equal", "count_nonzero", "item", "amax", "amin", "max", "min"),
    *("argmax", "argmin", "argwhere", "flatnonzero", "nonzero", "sort", "unique"),
    *("array", "copy", "fill", "flatten", "flip", "ravel", "reshape", "roll", "transpose"),
    *("empty", "empty_like", "full", "ones", "ones_like", "zeros", "zeros_like"),
}
ON_INTEGERS = {"arange", "cumsum", "prod", "sum"}
ON_WIDE_NUMBERS = {"absolute", "concatenate", "diff", "maximum", "minimum", "sign", "sqrt", "where"}


def is_known(called: types.Type, arguments: Iterable[types.Type]) -> bool:
    key, owner = getattr(called, "typing_key", None), getattr(called, "this", None)
    if isinstance(owner, SelfType) or not isinstance(called, types.Function | types.BoundFunction):
        return not isinstance(called, types.RecursiveCall)  # Nothing would stop it, as Python does.
    if isinstance(owner, types.Array):
        return _is_known_of_numpy(_name_of(key), leaves_of(owner, *arguments))
    if any(isinstance(each, types.Set) for each in arguments):  # Its order is not Python's.
        return key in ANY_ORDER or isinstance(owner, types.Set)
    if owner is not None:
        return _name_of(key) != "pop" or not isinstance(owner, types.Set)
    if key in ANY_ORDER | BUILT_INS | CHECKED | MATH or package_of(key) in ("clew", "numba"):
        return True
    is_numpys = getattr(np, _name_of(key), None) is key
    return is_numpys and _is_known_of_numpy(_name_of(key), leaves_of(*arguments))


def _name_of(key: object) -> str:
    """A method's key is "array.sum" or (Array, "sum"), by how Numba defines it."""
    name = key[-1] if isinstance(key, tuple) else getattr(key, "__name__", key)
    return str(name).rpartition(".")[2]


def _is_known_of_numpy(name: str, leaves: set[types.Type]) -> bool:
    if name in ON_INTEGERS:
        return not any(isinstance(leaf, types.Float) for leaf in leaves)
    return name in ON_ANY_ARRAY or (name in ON_WIDE_NUMBERS and not any(map(is_narrow, leaves)))


IS_COMPENSATED = sys.version_info >= (3, 12)


def plain_sum(items: Iterable[float], start: float = 0) -> float:
    """Compiled like a user's function, so that each addition is checked."""
    for item in items:
        start = start + item
    return start


def compensated_sum(items: Iterable[float], start: float = 0) -> float:
    """From 3.12, Python sums its own floats by Neumaier's method, but not NumPy's, nor integers."""
    total, lost = start, 0.0
    for item in items:
        after = total + item
        if isinstance(after, float) and abs(after) < EXACT:
            lost += total - after + item if abs(total) >= abs(item) else item - after + total
        total = after
    if lost and total + lost != total:
        raise NeedsPython("sum() rounds floats otherwise; add them in a loop")
    return total
