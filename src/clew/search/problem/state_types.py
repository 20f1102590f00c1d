"""Judging what a value is meant to be, by comparing its type with those of a problem's states."""

from enum import Enum
from numbers import Number

_ATOMS = (str, bytes, Number, Enum, type(None), range)


def is_like(value: object, state: object) -> bool:
    """Whether a value has a state's type, and holds the same types. Length does not count."""
    if isinstance(state, tuple | frozenset):
        if not isinstance(value, tuple if isinstance(state, tuple) else frozenset):
            return False
        samples = {_type_of(part): part for part in state}.values()
        return not state or all(any(is_like(part, each) for each in samples) for part in value)
    return _type_of(value) == _type_of(state)


def _type_of(value: object) -> object:
    if isinstance(value, tuple | frozenset):
        return isinstance(value, tuple), frozenset(map(_type_of, value))
    return next((kind for kind in (str, Number) if isinstance(value, kind)), type(value))


def is_immutable(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(is_immutable, value))
    return isinstance(value, _ATOMS)


def has_equality(value: object) -> bool:
    """Without `__eq__`, an object equals only itself."""
    equality: object = type(value).__eq__
    return equality is not object.__eq__
