"""The built-in puzzles by name, such as `frogs:3`."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import clew
from clew.errors import InputError
from clew.puzzles import Frogs, Jugs, Knight, Queens, Tiles


class Puzzle(NamedTuple):
    problem: Any
    aim: str = "shortest"  # The default.
    any_method: str | None = None  # For --aim any, where plain backtracking would wander.


class BuiltIn(NamedTuple):
    example: str
    counts: range  # Of the numbers after its name.
    make: Callable[..., Puzzle]


def _queens(size: int = 8) -> Puzzle:
    queens = Queens(size)
    return Puzzle(clew.compile(queens) if size > 9 else queens, "any")  # Or compiling takes longer.


def _tiles(*tiles: int) -> Puzzle:
    board = Tiles(tiles)
    return Puzzle(clew.compile(board) if len(tiles) > 9 else board, any_method="idastar")


def _jugs(*numbers: int) -> Puzzle:
    return Puzzle(Jugs(numbers[:-1], numbers[-1]) if numbers else Jugs())


BUILT_IN = {
    "frogs": BuiltIn("frogs:3 or frogs:3,4", range(3), lambda *sides: Puzzle(Frogs(*sides))),
    "jugs": BuiltIn("jugs:3,5,4, the sizes and then the amount", range(100), _jugs),
    "knight": BuiltIn(
        "knight:8 or knight:5x6", range(3), lambda *sides: Puzzle(Knight(*sides), "any")
    ),
    "queens": BuiltIn("queens:8", range(2), _queens),
    "tiles": BuiltIn("tiles:1,2,0,3,4,5,6,7,8", range(1, 100), _tiles),
}


def built_in(source: str) -> Puzzle | None:
    kind, _, rest = source.lower().partition(":")
    if kind not in BUILT_IN:
        return None
    numbers = re.split(r"[\s,x]+", rest.strip()) if rest.strip() else []
    is_whole = all(re.fullmatch(r"-?[0-9]{1,18}", number) for number in numbers)
    if not is_whole or len(numbers) not in BUILT_IN[kind].counts:
        raise InputError(f"cannot make sense of {source!r:.60}; write {BUILT_IN[kind].example}")
    return BUILT_IN[kind].make(*map(int, numbers))
