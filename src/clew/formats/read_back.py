"""Whether a text that is about to be saved holds its problem. A round trip decides."""

from collections.abc import Sequence

import numpy as np

from clew.core.errors import InputError
from clew.core.result import Result
from clew.formats import registry
from clew.formats.source import Source
from clew.grid.grid import Grid, model_of
from clew.grid.model.coordinates import unit_of
from clew.maze import Maze
from clew.native.arrays import Bools
from clew.sudoku.answer import filled_in
from clew.sudoku.board import Sudoku, Sudokus, puzzle_of
from clew.sudoku.puzzle import Puzzle


def lost_from(text: bytes, entries: Sequence[tuple[object, Result | None]]) -> str | None:
    """In words, what the text of these subjects and their results does not hold, if anything."""
    subject, result = entries[0]
    if isinstance(subject, Grid) and len(entries) == 1:
        return _beyond_text(subject) or _lost_from_map(subject, result, _read(text))
    boards = [
        Sudoku(Puzzle(puzzle_of(board).layout, filled_in(puzzle_of(board), answer)))
        for board, answer in entries
        if isinstance(board, Sudoku)
    ]
    if len(boards) < len(entries):
        return "several maps, or several kinds of puzzle"
    if not all(puzzle_of(board).layout.is_plain for board in boards):
        return "a Sudoku's own regions or rules"
    if len({board.side for board in boards}) > 1:
        return "Sudokus of several sizes"
    is_same = isinstance(loaded := _read(text), Sudokus) and [*loaded] == boards
    return None if is_same else "these clues so that they read back"


def _read(text: bytes) -> object:
    try:
        return registry.read(Source("the text", [text], length=len(text)))
    except InputError:
        return None


def _beyond_text(grid: Grid) -> str | None:
    cost_map = model_of(grid).cost_map
    lost = {
        cost_map.features: bool(cost_map.features),
        "diagonal moves": grid.diagonal,
        "a frame in metres": bool(unit_of(grid.frame)),
        "costs": not unit_of(grid.frame) and (cost_map.costs is not None or cost_map.cheapest != 1),
        "water": cost_map.water is not None and cost_map.water.any(),
    }
    return " or ".join(name for name in lost if lost[name]) or None


def _lost_from_map(grid: Grid, result: Result | None, loaded: object) -> str | None:
    if not isinstance(loaded, Grid) or not all(map(np.array_equal, _walls(grid), _walls(loaded))):
        return "these walls so that they read back"
    start, goals = model_of(grid).endpoints_shown(result)
    # Where it has no end, a reader may offer a gap in the border.
    is_same = start in (None, loaded.start) and (not goals or {*goals} == {*loaded.goals})
    return None if is_same else "ends that share a cell, or lie on a wall"


def _walls(grid: Grid) -> list[Bools]:
    """Thin walls come first, whose shapes tell a maze from a grid."""
    return [grid.horizontal, grid.vertical, grid.walls] if isinstance(grid, Maze) else [grid.walls]
