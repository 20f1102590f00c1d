"""Telling whether two problems are the same, across processes and across runs.

Indices into `moves()` mean nothing to another problem, and a count made with them would be wrong
without a sign. So a problem is known by how it acts on a few walks, and by its code and data.
"""

import hashlib
import inspect
from collections.abc import Iterator, Mapping, Set
from enum import Enum
from functools import partial
from numbers import Number
from types import CodeType
from typing import Any

import numpy as np

from clew.errors import is_library
from clew.parallel.spans import listed
from clew.search.engine import Engine
from clew.search.limits import Meter
from clew.search.rules import Cursor

# Checkpoints depend on these, and on how values are spelled below.
WALKS, WALK_STEPS, ALL_STEPS = 8, 100, 200
DEEPEST = 12  # Objects within objects.
FOR_SHOW = {"scene", "snapshot"}  # These do not bear on the tree.


def identity_of(problem: Any) -> dict[str, str]:
    """A digest of each part. What the walks change, such as a counter or a cache, is left out."""
    before = _parts_of(problem)
    behavior = behavior_of(Engine(problem, Meter(), None).cursor)
    steady = dict(before.items() & _parts_of(problem).items())
    return {"class": type(problem).__name__, "moves": behavior} | dict(sorted(steady.items()))


def behavior_of(cursor: Cursor) -> str:
    """A digest of the moves and goals along a few fixed walks from the start."""
    seen: list[Any] = []
    chance = 1
    for _ in range(WALKS):
        made, keys = list[Any](), set()
        try:
            while len(made) < WALK_STEPS and len(seen) < ALL_STEPS:
                if cursor.key:
                    if (key := cursor.key()) in keys:
                        break
                    keys.add(key)
                moves = None if cursor.is_goal() else listed(cursor)
                seen.append(_digest(moves, DEEPEST - 4))
                if not moves:
                    break
                chance = chance * 48271 % (2**31 - 1)
                cursor.do(move := moves[chance % len(moves)])
                made.append(move)
        finally:
            for move in reversed(made):
                cursor.undo(move)
    return _digest(seen)


def _parts_of(problem: Any) -> dict[str, str]:
    values = {f"self.{name}": value for name, value in _attributes(problem).items()}
    for kind in filter(_is_users, type(problem).__mro__):
        for name, value in vars(kind).items():
            if not name.startswith(("__", "_abc_")) and name not in FOR_SHOW:
                values.setdefault(f"self.{name}", value)
    waiting = [*values.values()]
    while waiting:
        for name, value in _borrowed(waiting.pop()):
            while name in values and values[name] is not value:
                name += "'"
            if name not in values:
                values[name] = value
                waiting.append(value)
    return {name: _digest(value) for name, value in values.items()}


def _attributes(value: Any) -> dict[str, Any]:
    slots = [
        name
        for kind in type(value).__mro__
        for name, member in vars(kind).items()
        if inspect.ismemberdescriptor(member)
    ]
    return {name: getattr(value, name, None) for name in slots} | getattr(value, "__dict__", {})


def _borrowed(value: Any) -> Iterator[tuple[str, Any]]:
    """The globals and the enclosed variables of a user's function."""
    function = _function_in(value)
    if function and _is_users(function):
        for name in _names_in(function.__code__):
            if name in function.__globals__:
                yield name, function.__globals__[name]
    if function:
        yield from inspect.getclosurevars(function).nonlocals.items()


def _function_in(value: Any) -> Any:
    if not (callable(value) or isinstance(value, property | classmethod)):
        return None
    for name in ("fget", "__func__", "__wrapped__", "func"):
        value = getattr(value, name, value)
    return value if inspect.isfunction(value) else None


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


def _is_users(thing: Any) -> bool:
    """The code of a library, and of clew, may be upgraded without changing the problem."""
    file = getattr(inspect.getmodule(thing), "__file__", None) or ""
    return thing is not object and not is_library(file)


def _digest(value: Any, depth: int = 0) -> str:
    spelled = _Speller().spell(value, depth)
    return hashlib.sha256(spelled.encode(errors="replace")).hexdigest()[:16]


class _Speller:
    """Spells a value without its address, and without the order of its sets."""

    def __init__(self) -> None:
        self._spelled: dict[tuple[int, int], tuple[Any, str]] = {}

    def spell(self, value: Any, depth: int) -> str:
        if value is None or isinstance(
            value, int | str | bytes | bytearray | range | Enum | Number
        ):
            return str(value) if isinstance(value, np.generic) else repr(value)
        if depth > DEEPEST:
            return "..."
        if (key := (id(value), depth)) not in self._spelled:
            words = repr([*self._words(value, partial(self.spell, depth=depth + 1))])
            self._spelled[key] = value, hashlib.sha256(words.encode()).hexdigest()
        return self._spelled[key][1]

    def _words(self, value: Any, spell: Any) -> Iterator[str]:
        if isinstance(value, np.ndarray | np.generic):
            yield spell(value.tolist())
        elif isinstance(value, Mapping):
            yield from sorted(spell(key) + spell(item) for key, item in value.items())
        elif isinstance(value, Set):
            yield from sorted(map(spell, value))
        elif isinstance(value, list | tuple):
            yield from map(spell, value)
        elif isinstance(value, CodeType):
            yield from map(spell, (value.co_code, value.co_names, value.co_consts))
        elif function := _function_in(value):
            bound = [getattr(value, name, None) for name in ("__self__", "args", "keywords")]
            code = function.__code__, function.__defaults__, function.__kwdefaults__
            yield from map(spell, [*bound, *(code if _is_users(function) else ())])
        elif inspect.ismodule(value) or inspect.isclass(value):
            yield value.__name__
        elif inspect.isroutine(value):
            yield from map(spell, (value.__name__, getattr(value, "__self__", None)))
        else:
            yield from (type(value).__name__, spell(_attributes(value)))
