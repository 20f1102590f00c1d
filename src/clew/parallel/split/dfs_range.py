"""Stretches of the depth-first order, and finding one's way back to them."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from clew.core.errors import InputError
from clew.core.protocols import Cost, Move
from clew.search.problem.interfaces import Cursor, Solution

MoveIndices = tuple[int, ...]

MOST_MOVES = 1_000_000  # Of one state.
MOVES_DIFFER = (
    "to be split or checkpointed, a problem must give a state's moves in the same order every time "
    "and in every process. A set does not, nor does a list that undo() leaves in another order; "
    "return sorted(...) from moves()"
)


class DfsRange(NamedTuple):
    """The tree beneath the node `way`, then the untried moves of each level up to `floor`."""

    way: MoveIndices = ()
    floor: int = 0
    widths: tuple[int, ...] = ()  # The number of moves at each level.
    marks: tuple[int, ...] = ()  # A checksum of them, by which to know the same order again.
    fruitful: int = 0  # This many states of the way, from the start, have had a goal beneath them.

    def fork(self) -> int | None:
        """The level nearest the start that has untried moves."""
        return next((level for level in range(self.floor, len(self.way)) if self.way[level]), None)

    def split(self, level: int) -> tuple["DfsRange", "DfsRange"]:
        """What lies beneath the move taken at its fork, and what comes after."""
        way = (*self.way[:level], self.way[level] - 1)
        widths, marks = self.widths[: len(way)], self.marks[: len(way)]
        later = DfsRange(way, level, widths, marks, min(self.fruitful, len(way)))
        return self._replace(floor=level + 1), later

    def share(self) -> float:
        """Of the whole tree, if all the moves of a state had as much beneath them."""
        share, each = 0.0, 1.0
        for level, (untried, width) in enumerate(zip(self.way, self.widths, strict=True)):
            each /= width
            share += untried * each * (level >= self.floor)
        return share + each

    def choices(self, levels: list[tuple[Move, ...]]) -> list[tuple[Move, ...]]:
        """Of all the moves at each level, those that are this span's to try."""
        return [
            moves[-1 - untried :][: 1 if level < self.floor else None]
            for level, (moves, untried) in enumerate(zip(levels, self.way, strict=True))
        ]


def listed(cursor: Cursor) -> tuple[Move, ...]:
    moves = tuple(islice(cursor.moves(), MOST_MOVES + 1))
    if len(moves) > MOST_MOVES:
        raise InputError(f"in a split or saved search, a state has at most {MOST_MOVES:,} moves")
    return moves


class PathFollower:
    """Takes a cursor from one way to the next, undoing only what they do not share."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._way: list[int] = []
        self._moves: list[Move] = []
        self._costs: list[Cost] = [0]
        self.levels: list[tuple[Move, ...]] = []  # All the moves at each level of the way.

    def go(self, way: MoveIndices) -> None:
        shared = min(len(way), len(self._way))
        shared = next((at for at in range(shared) if way[at] != self._way[at]), shared)
        while len(self._way) > shared:
            self._way.pop(), self._costs.pop()
            self._cursor.undo(self._moves.pop())
        del self.levels[min(shared + 1, len(way)) :]
        for untried in way[shared:]:
            self._step(untried)

    def solution(self, way: MoveIndices) -> Solution:
        self.go(way)
        if not self._cursor.is_goal():
            raise InputError(MOVES_DIFFER)
        return self._cursor.solution(self._moves, self._costs[-1])

    def _step(self, untried: int) -> None:
        cursor = self._cursor
        if len(self.levels) == len(self._way):
            self.levels.append(listed(cursor))
        if untried >= len(self.levels[-1]):
            raise InputError(MOVES_DIFFER)
        move = self.levels[-1][-1 - untried]
        cost = self._costs[-1] + (cursor.cost(move) if cursor.cost else 1)
        cursor.do(move)
        self._moves.append(move)
        self._way.append(untried)
        self._costs.append(cost)


@contextmanager
def following(cursor: Cursor) -> Iterator[PathFollower]:
    follower = PathFollower(cursor)
    try:
        yield follower
    finally:
        follower.go(())


def levels_of(cursor: Cursor, way: MoveIndices) -> list[tuple[Move, ...]]:
    with following(cursor) as follower:
        follower.go(way)
        return follower.levels.copy()
