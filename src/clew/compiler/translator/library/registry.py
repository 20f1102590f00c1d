"""Which function of the library stands in for which of Python's."""

from collections.abc import Callable, Hashable
from types import FunctionType
from typing import TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])

_REPLACEMENTS: dict[object, FunctionType] = {}
IMPURE: set[object] = set()  # Python's own, which are never run on constants while translating.
SHARED: set[object] = set()  # The library's, which are not inlined.


def replaces(*originals: object, is_pure: bool = True) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        _REPLACEMENTS.update(dict.fromkeys(originals, cast(FunctionType, function)))
        IMPURE.update(() if is_pure else originals)
        return function

    return register


def changes(*originals: object) -> Callable[[Function], Function]:
    """Replaces methods that change their object."""
    return replaces(*originals, is_pure=False)


def shared(function: Function) -> Function:
    SHARED.add(function)
    return function


def replacement_for(original: object) -> FunctionType | None:
    return _REPLACEMENTS.get(original) if isinstance(original, Hashable) else None
