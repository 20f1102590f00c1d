"""The values that Numba freezes into machine code, which is stale once any of them changes."""

import hashlib
import sys
from collections.abc import Iterator, Mapping
from enum import Enum
from types import FunctionType

import numpy as np

from clew.core.user_code import package_of, reachable

# Numba has its own versions of their functions.
BUILT_IN = frozenset({"numpy", "numba", "llvmlite", *sys.stdlib_module_names}) - {"__main__"}


def is_compiled_from_source(thing: object) -> bool:
    # The public names never change, but appear in their module only on first use.
    return package_of(thing) not in BUILT_IN and thing is not sys.modules["clew"]


def constants_of(functions: Mapping[str, FunctionType]) -> dict[str, object]:
    """The functions, and by name all that they call or read."""
    return reachable(functions, is_compiled_from_source)


def spelled(value: object) -> Iterator[str]:
    """The same in every process. What is no constant is known by its name alone."""
    if isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    elif isinstance(value, tuple):
        yield f"{type(value).__name__}{getattr(value, '_fields', len(value))}"
        for item in value:
            yield from spelled(item)
    elif isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype | Enum):
        yield repr(value)
    elif isinstance(value, FunctionType):
        yield from (value.__qualname__, *spelled(value.__defaults__))
        yield from spelled(tuple((value.__kwdefaults__ or {}).items()))
    else:
        yield str(getattr(value, "__name__", type(value).__name__))
