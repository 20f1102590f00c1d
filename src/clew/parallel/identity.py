"""Telling whether two problems are the same, across processes and across runs.

Indices into `moves()` mean nothing to another problem, and a count made with them would be wrong
without a sign. So a problem is known by how it acts on a few walks, and by its code and data.
"""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType
from typing import Any

from clew.errors import InputError
from clew.parallel.spans import UNSTEADY, listed
from clew.parallel.spelling import attributes_of, digest_of, function_in, is_users, marks_of
from clew.search.engine import Engine
from clew.search.limits import Meter
from clew.search.rules import Cursor

WALKS, WALK_STEPS, ALL_STEPS, MOVES_SEEN = 8, 100, 200, 100  # Checkpoints depend on these.
FOR_SHOW = {"scene", "snapshot"}  # These do not bear on the tree.

Part = tuple[str, Any]


def identity_of(problem: Any) -> dict[str, str]:
    """A digest of each part. What the walks change, such as a counter or a cache, is left out."""
    before = _parts_of(problem)
    behavior = behavior_of(Engine(problem, Meter(), None).cursor)
    steady = dict(before.items() & _parts_of(problem).items())
    return {"class": type(problem).__name__, "moves": behavior} | dict(sorted(steady.items()))


def behavior_of(cursor: Cursor) -> str:
    """A digest of the moves and goals along a few fixed walks, which must go the same way twice."""
    if (seen := _walked(cursor)) != _walked(cursor):
        raise InputError(UNSTEADY)
    return digest_of(seen)


def _walked(cursor: Cursor) -> tuple[int, ...]:
    seen: list[tuple[Any, ...]] = []
    chance = 1
    for _ in range(WALKS):
        made, keys = list[Any](), set()
        try:
            while len(made) < WALK_STEPS and len(seen) < ALL_STEPS:
                if cursor.key:
                    if (key := cursor.key()) in keys:
                        break
                    keys.add(key)
                is_goal = bool(cursor.is_goal())
                moves = () if is_goal else listed(cursor)
                seen.append((is_goal, len(moves), *moves[:MOVES_SEEN]))
                if not moves:
                    break
                chance = chance * 48271 % (2**31 - 1)
                cursor.do(move := moves[chance % len(moves)])
                made.append(move)
        finally:
            for move in reversed(made):
                cursor.undo(move)
    return marks_of(seen)


def _parts_of(problem: Any) -> dict[str, str]:
    own = dict(_members_of(type(problem))) | attributes_of(problem)
    values = {f"self.{name}": value for name, value in own.items()}
    waiting, followed = [*values.values()], {id(problem), id(type(problem))}
    while waiting:
        if id(holder := waiting.pop()) in followed:
            continue
        followed.add(id(holder))
        for name, value in _reached_from(holder):
            while name in values and values[name] is not value:
                name += "'"
            if name not in values:
                values[name] = value
                waiting.append(value)
    return {name: digest_of(value) for name, value in values.items()}


def _members_of(kind: type) -> Iterator[Part]:
    """Those that the user wrote. Of two with one name, the later counts."""
    for base in filter(is_users, reversed(kind.__mro__)):
        for name, value in vars(base).items():
            if not name.startswith(("__", "_abc_")) and name not in FOR_SHOW:
                yield name, value


def _reached_from(value: Any) -> Iterator[Part]:
    """The user's code and data that a value brings into the rules."""
    if function := function_in(value):
        yield from _borrowed_by(function)
    elif inspect.isclass(value):
        yield from ((f"{value.__name__}.{name}", member) for name, member in _members_of(value))
    elif is_users(type(value)):
        yield type(value).__name__, type(value)


def _borrowed_by(function: Any) -> Iterator[Part]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            yield name, cell.cell_contents
    names = [*_names_in(function.__code__)] if is_users(function) else []
    for name in filter(function.__globals__.__contains__, names):
        yield name, (value := function.__globals__[name])
        if inspect.ismodule(value) and is_users(value):
            read = filter(vars(value).__contains__, names)
            yield from ((f"{name}.{inner}", vars(value)[inner]) for inner in read)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
