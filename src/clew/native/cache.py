"""Numba's disk cache, made to notice a change to anything that a kernel is built from."""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from clew.search.limits import compile_hooks


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba stamps machine code with one source file. This adds its helpers and constants."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        self._cache_file._source_stamp = fingerprint(self._function)
        # Numba would now load its whole compiler, which finished machine code does not need.
        rtsys.initialize(context)
        try:
            compiled = self._load_overload(signature, context)
        except Exception:  # A damaged or outdated pickle can raise anything.
            compiled = None
            with suppress(OSError):
                self.flush()
        if compiled is None:
            context.refresh()
            for hook in compile_hooks:
                hook()
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # A full disk costs the next process a compilation, and no more.
            super().save_overload(signature, compiled)


def fingerprint(function: Callable[..., Any]) -> str:
    """A digest of all the source and constants that a function's machine code depends on."""
    parts = {*_ingredients(function, set()), Path(__file__).with_name("kernel.py").read_bytes()}
    parts.add(repr(numba.config.BOUNDSCHECK).encode())
    return hashlib.sha256(b"".join(sorted(parts))).hexdigest()


def _ingredients(function: Any, seen: set[Any]) -> Iterator[bytes]:
    seen.add(function)
    yield Path(function.__code__.co_filename).read_bytes()
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        value = getattr(value, "py_func", value)
        if inspect.isfunction(value) and value not in seen:
            yield from _ingredients(value, seen)
        elif isinstance(value, np.ndarray):
            yield name.encode() + value.tobytes()
        elif isinstance(value, int | float | tuple):
            yield f"{name}={value!r}".encode()
