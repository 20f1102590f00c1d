"""Cheap checks that a problem's methods do what the engine relies on.

Each of these slips would give a wrong answer with no other sign. The first moves of a search are
watched, and are played again at its end.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from time import perf_counter
from typing import TypeVar

from clew.errors import InputError
from clew.search.rules import NO_MOVE, Cursor, Solution, Space
from clew.search.state_types import has_equality, is_immutable
from clew.value_digest import marks_of

State = TypeVar("State")
Answers = dict[str, object]  # What each method says of the present state.

FIRST_MOVES = 64
CHECKING_SECONDS = 0.05  # Large states, and slow rules, get fewer checks,
LEAST_MOVES = 4  # but always these.
ESTIMATE_ROUNDING = 1e-6  # Of a path's cost. A 32-bit float is no finer.


def image_of(value: object) -> object:
    """Something that stays as the value is now, and equals the image of an equal value."""
    if is_immutable(value):
        return value
    with suppress(Exception):  # It may refuse to be copied, or hold arrays, which do not compare.
        if has_equality(value) and (copy := deepcopy(value)) == value and copy is not value:
            return copy if isinstance(copy == value, bool) else marks_of([[value]])
    return marks_of([[value]])


def _changed_in_place(name: str) -> InputError:
    return InputError(
        f"{name}() changes the state that it is given; make the change to a copy, "
        "or use do() and undo()"
    )


def _is_changed(state: object, before: object, result: object) -> bool:
    """An object that equals only itself may keep a cache, so it must have become the result."""
    after = image_of(state)
    return after != before and (has_equality(state) or result is None or image_of(result) == after)


def checking_apply(space: Space) -> Space:
    """The same space, whose `apply` must leave its state as it was."""
    if is_immutable(space.start):
        return space
    apply, checks_left = space.apply, FIRST_MOVES

    def checked(state: State, move: object) -> object:
        nonlocal checks_left
        if not checks_left:
            return apply(state, move)
        checks_left -= 1
        before = image_of(state)
        child = apply(state, move)
        if _is_changed(state, before, child):
            raise _changed_in_place("apply")
        return child

    return replace(space, apply=checked)


def unchanged_by(
    name: str, neighbors: Callable[[State], Iterable[Hashable]], state: State
) -> Iterable[Hashable]:
    """A state's neighbours. A generator may change the state, yield it and change it back."""

    def checked(items: Iterable[Hashable]) -> Iterator[Hashable]:
        for number, item in enumerate(items):
            if number < LEAST_MOVES and _is_changed(state, before, item):
                raise _changed_in_place(name)
            yield item

    before = image_of(state)
    given = neighbors(state)
    return given if isinstance(given, Mapping) and [*checked(given)] else checked(given)


class UndoCheck:
    """`cursor` is the given one, which sees that `undo` restores all that the rules can tell."""

    def __init__(self, cursor: Cursor) -> None:
        self._plain = cursor
        self.cursor = replace(cursor, do=self._do, undo=self._undo)
        self.is_watching = True
        self._log: list[tuple[object, Answers | None]] = []  # A move and its state, or an undoing.
        self._open: list[Answers] = []  # The state before each move that is made.
        self._moves, self._seconds = 0, 0.0

    def _do(self, move: object) -> None:
        if self._moves >= (FIRST_MOVES if self._seconds < CHECKING_SECONDS else LEAST_MOVES):
            self._stop()
        if not self.is_watching:
            self._plain.do(move)
            return
        began, plain = perf_counter(), self._plain
        names = "moves", "is_goal", "key" if plain.key else "snapshot"
        before: Answers = {name: _answer(plain, name) for name in names}
        self._moves, self._seconds = self._moves + 1, self._seconds + perf_counter() - began
        plain.do(move)
        self._log.append((move, before))
        self._open.append(before)

    def _undo(self, move: object) -> None:
        self._plain.undo(move)
        if self.is_watching and self._open:
            self._log.append((move, None))
            self._require(self._plain, self._open.pop(), f"after do and undo of {move!r:.40}")

    def _stop(self) -> None:
        self.is_watching, self.cursor.do, self.cursor.undo = False, self._plain.do, self._plain.undo

    def replay(self, cursor: Cursor | None = None) -> None:
        """Back at the start, play the first moves again. A later slip leaves its mark on them."""
        cursor, made = cursor or self._plain, list[object]()
        try:
            for move, before in self._log:
                if before is None:
                    cursor.undo(made.pop())
                    continue
                self._require(cursor, before, "once every move is undone")
                cursor.do(move)
                made.append(move)
        finally:
            for move in reversed(made):
                cursor.undo(move)

    def _require(self, cursor: Cursor, before: Answers, when: str) -> None:
        for name, answer in before.items():
            if has_changed(cursor, name, answer):
                self._stop()
                raise not_restored(name, when)


def not_restored(name: str, when: str) -> InputError:
    return InputError(
        f"undo() does not restore all that do() changes: {when}, {name}() is not as it was"
    )


def _answer(cursor: Cursor, name: str) -> object:
    if name == "moves":  # Their order may change, and `do` may note things on a move.
        return Counter(move if is_immutable(move) else type(move) for move in cursor.moves())
    if name == "is_goal":
        return bool(cursor.is_goal())
    return image_of(getattr(cursor, name)())


def has_changed(cursor: Cursor, name: str, before: object) -> bool:
    """An answer that differs each time, as moves drawn at random do, proves nothing."""
    if _is_close(now := _answer(cursor, name), before):
        return False
    return all(_answer(cursor, name) == now for _ in range(FIRST_MOVES))


def _is_close(one: object, other: object) -> bool:
    """Adding a float and taking it away again need not give quite the same."""
    if one == other:
        return True
    if isinstance(one, int | float) and isinstance(other, int | float):
        is_rounded = isinstance(one, float) or isinstance(other, float)
        return is_rounded and math.isclose(one, other, abs_tol=1e-9)
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(_is_close, one, other))
    return (
        isinstance(one, dict)
        and isinstance(other, dict)
        and _is_close([*one.items()], [*other.items()])
    )


def check_estimates(cursor: Cursor, solution: Solution) -> None:
    """A path is proved the cheapest only by an estimate that is never high, so see this one's."""
    assert cursor.estimate
    made, left = list[object](), solution.cost
    try:
        for move in [*solution.moves, NO_MOVE]:
            if (estimate := cursor.estimate()) - left > ESTIMATE_ROUNDING * (solution.cost or 1):
                raise InputError(
                    f"estimate() gives {estimate} for {cursor.snapshot()!r:.60}, from where a goal "
                    f"costs only {left}, so no path is sure to be the cheapest; lower the "
                    "estimate, or ask for any path"
                )
            if move is not NO_MOVE:
                left -= cursor.cost(move) if cursor.cost else 1
                cursor.do(move)
                made.append(move)
    finally:
        for move in reversed(made):
            cursor.undo(move)
