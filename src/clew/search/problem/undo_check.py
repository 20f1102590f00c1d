"""Seeing that `undo` restores what `do` changed.

The first moves of a search are watched, and are played again at its end. Attributes may differ
without harm, as a counter or a stale slot does, so mostly the rules' answers are compared.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Set
from dataclasses import replace
from time import perf_counter

import numpy as np

from clew.core.errors import InputError
from clew.core.user_code import attributes_named_by, attributes_of, is_users
from clew.search.problem.checks import FIRST_MOVES, LEAST_MOVES, image_of
from clew.search.problem.interfaces import Cursor
from clew.search.problem.state_types import is_immutable

Answers = dict[str, object]  # What each method says of the present state.

UNDONE = object()
CHECKING_SECONDS = 0.05  # Large states, and slow rules, get fewer checks.
MOST_ITEMS = 256  # Of a list that is looked into.
READERS = ("moves", "is_goal", "cost", "estimate", "key")


class UndoCheck:
    """`cursor` is the given one, which sees that `undo` restores all that the rules can tell."""

    def __init__(self, cursor: Cursor, problem: object) -> None:
        self._plain, self._problem = cursor, problem
        self.cursor = replace(cursor, do=self._do, undo=self._undo)
        self.is_watching = True
        self._log: list[tuple[object, Answers]] = []  # A move or UNDONE, and the state before.
        self._open: list[Answers] = []  # The state before each move that is made.
        self._moves, self._seconds = 0, 0.0

    def _do(self, move: object) -> None:
        if self._moves >= (FIRST_MOVES if self._seconds < CHECKING_SECONDS else LEAST_MOVES):
            self._stop()
        if not self.is_watching:
            self._plain.do(move)
            return
        began, plain = perf_counter(), self._plain
        names = "moves", "is_goal", *["key"] * bool(plain.key)
        before: Answers = {name: _answer(plain, name) for name in names}
        self._moves, self._seconds = self._moves + 1, self._seconds + perf_counter() - began
        plain.do(move)
        self._log.append((move, before))
        self._open.append(before)

    def _undo(self, move: object) -> None:
        self._plain.undo(move)
        if self.is_watching and self._open:
            self._log.append((UNDONE, {}))
            self._require(self._plain, self._open.pop(), f"after do and undo of {move!r:.40}")

    def _stop(self) -> None:
        self.is_watching, self.cursor.do, self.cursor.undo = False, self._plain.do, self._plain.undo

    def replay(self, cursor: Cursor | None = None) -> None:
        """Back at the start, play the first moves again. A later slip leaves its mark on them."""
        cursor, made = cursor or self._plain, list[object]()
        try:
            for move, before in self._log:
                if move is UNDONE:
                    cursor.undo(made.pop())
                    continue
                self._require(cursor, before, "once every move is undone")
                cursor.do(move)
                made.append(move)
        finally:
            for move in reversed(made):
                cursor.undo(move)
        if cursor is self._plain and is_users(type(self._problem)):
            _check_totals(cursor, self._problem, [move for move, _ in self._log])

    def _require(self, cursor: Cursor, before: Answers, when: str) -> None:
        for name, answer in before.items():
            if has_changed(cursor, name, answer):
                self._stop()
                raise not_restored(f"{name}()", when)


def not_restored(name: str, when: str) -> InputError:
    return InputError(
        f"undo() does not restore all that do() changes: {when}, {name} is not as it was"
    )


def _answer(cursor: Cursor, name: str) -> object:
    if name == "moves":  # Their order may change, and `do` may note things on a move.
        return Counter(move if is_immutable(move) else type(move) for move in cursor.moves())
    if name == "is_goal":
        return bool(cursor.is_goal())
    return image_of(getattr(cursor, name)())


def has_changed(cursor: Cursor, name: str, before: object) -> bool:
    """An answer that differs each time, as moves drawn at random do, proves nothing."""
    if is_close(now := _answer(cursor, name), before):
        return False
    return all(_answer(cursor, name) == now for _ in range(FIRST_MOVES))


def is_close(one: object, other: object) -> bool:
    """Adding a float and taking it away again need not give quite the same."""
    if one == other:
        return True
    if isinstance(one, int | float) and isinstance(other, int | float):
        is_rounded = isinstance(one, float) or isinstance(other, float)
        return is_rounded and math.isclose(one, other, abs_tol=1e-9)
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(is_close, one, other))
    return (
        isinstance(one, dict)
        and isinstance(other, dict)
        and is_close([*one.items()], [*other.items()])
    )


def _check_totals(cursor: Cursor, problem: object, moves: list[object]) -> None:
    """Refuse a number that the rules read, and that grows each time a move is undone and redone.

    A forgotten total may show in no answer until deep in the search. One that grows by the same
    with every move is taken for a counter.
    """
    names, deadline = attributes_named_by(type(problem), READERS), perf_counter() + CHECKING_SECONDS
    drifts: dict[str, set[float]] = defaultdict(set)
    made = list[object]()
    try:
        for move in moves:
            if move is UNDONE:
                cursor.undo(made.pop())
                continue
            cursor.do(move)
            made.append(move)
            first = dict(_numbers_in("self", problem, names))
            cursor.undo(made.pop())
            cursor.do(move)
            made.append(move)
            for name, number in _numbers_in("self", problem, names):
                is_same = is_close(number, before := first.get(name, number)) or number != number
                drifts[name].add(0 if is_same else round(number - before, 9))
            for name in [name for name, seen in drifts.items() if len(seen) > 1][:1]:
                raise not_restored(name, f"after do and undo of {move!r:.40}")
            if len(made) >= LEAST_MOVES and perf_counter() > deadline:
                break
    finally:
        for move in reversed(made):
            cursor.undo(move)


def _numbers_in(
    name: str, value: object, names: Set[str], depth: int = 3
) -> Iterator[tuple[str, float]]:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist() if value.size <= MOST_ITEMS else None
    if isinstance(value, int | float):
        yield name, value
    elif depth and isinstance(value, list | tuple | dict | bytearray) and len(value) <= MOST_ITEMS:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _numbers_in(f"{name}[{key!r}]", item, names, depth - 1)
    elif depth and not isinstance(value, Collection) and is_users(type(value)):
        for key, item in attributes_of(value).items():
            if key in names:
                yield from _numbers_in(f"{name}.{key}", item, names, depth - 1)
