"""The built-in puzzles by name, such as `frogs:3`."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import clew
from clew.core.errors import InputError
from clew.puzzles import Frogs, Jugs, Knight, Queens, Tiles

AIMS = ("any", "shortest", "all", "count", "longest")


class Puzzle(NamedTuple):
    problem: Any
    aim: str = "shortest"  # The default.
    any_method: str | None = None  # For --aim any, where plain backtracking would wander.

    def compiled(self) -> "Puzzle":
        return self._replace(problem=clew.compile(self.problem))


class BuiltIn(NamedTuple):
    title: str
    rule: str
    example: str  # Small enough to play by hand.
    usage: str
    counts: range  # Of the numbers after its name.
    make: Callable[..., Puzzle]
    move_names: tuple[str, ...] = ()  # By number, where the numbers alone say little.


def _queens(size: int = 8) -> Puzzle:
    queens = Queens(size)
    return Puzzle(clew.compile(queens) if size > 9 else queens, "any")  # Or compiling takes longer.


def _tiles(*tiles: int) -> Puzzle:
    board = Tiles(tiles)
    return Puzzle(clew.compile(board) if len(tiles) > 9 else board, any_method="idastar")


def _jugs(*numbers: int) -> Puzzle:
    return Puzzle(Jugs(numbers[:-1], numbers[-1]) if numbers else Jugs())


BUILT_IN = {
    "queens": BuiltIn(
        "Queens",
        "Put a queen on each row, so that none attacks another. A move is a column, from 0.",
        example="queens:6",
        usage="queens:8",
        counts=range(2),
        make=_queens,
    ),
    "jugs": BuiltIn(
        "Water jugs",
        "Measure the amount that is the last number. The jugs are numbered from 0.",
        example="jugs:3,5,4",
        usage="jugs:3,5,4, the sizes and then the amount",
        counts=range(100),
        make=_jugs,
    ),
    "tiles": BuiltIn(
        "Sliding tiles",
        "Put the tiles in order, with the blank first. "
        "The blank goes up (0), left (1), right (2) or down (3).",
        example="tiles:1,4,2,6,5,8,7,3,0",
        usage="tiles:1,2,0,3,4,5,6,7,8",
        counts=range(1, 100),
        make=_tiles,
        move_names=("up", "left", "right", "down"),
    ),
    "knight": BuiltIn(
        "Knight's tour",
        "Visit every square once. A move is a row and a column, from 0.",
        example="knight:5",
        usage="knight:8 or knight:5x6",
        counts=range(3),
        make=lambda *sides: Puzzle(Knight(*sides), "any"),
    ),
    "frogs": BuiltIn(
        "Jumping Frogs",
        "Swap the two kinds of frog. A move is the pad that a frog leaves, from 0.",
        example="frogs:3",
        usage="frogs:3 or frogs:3,4",
        counts=range(3),
        make=lambda *sides: Puzzle(Frogs(*sides)),
    ),
}


def built_in(source: str) -> Puzzle | None:
    kind, _, rest = source.lower().partition(":")
    if kind not in BUILT_IN:
        return None
    numbers = re.split(r"[\s,x]+", rest.strip()) if rest.strip() else []
    is_whole = all(re.fullmatch(r"-?[0-9]{1,18}", number) for number in numbers)
    if not is_whole or len(numbers) not in BUILT_IN[kind].counts:
        raise InputError(f"cannot make sense of {source!r:.60}; write {BUILT_IN[kind].usage}")
    return BUILT_IN[kind].make(*map(int, numbers))
