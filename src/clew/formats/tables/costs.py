"""A table's fields as the costs of terrain, with the walls and marks among them."""

import math
from contextlib import suppress

import numpy as np

from clew.core.errors import InputError
from clew.formats.tables import to_grid
from clew.grid.grid import Grid
from clew.grid.model.positions import Position
from clew.grid.model.validate import check_size
from clew.native.arrays import Floats
from clew.text.lines import Line, LineError, skipped
from clew.text.numbers import is_number
from clew.text.table import Table

MARK_COST = 1.0  # Of a cell that has a letter in place of its cost.
EMPTY = "empty"  # How `wall=` names an empty field.


def read(
    table: Table,
    walls: list[str],
    start: str | None,
    goal: str | None,
    diagonal: bool,
    cut_corners: bool,
    is_sure: bool,
) -> Grid:
    cells = _CellParser(table, walls, start, goal)
    numbers = to_grid.wall_numbers([*filter(is_number, walls)] or None)
    grid = to_grid.grid_of(cells.numbers(), numbers, diagonal, cut_corners, is_sure)
    grid.start, grid.goals = next(iter(cells.ends["start"]), None), cells.ends["goal"]
    if cells.wall_words:
        named = " and ".join(map(repr, sorted(cells.wall_words)))
        grid.legend = grid.legend.replace("wall inf", f"wall {named} or inf", 1)
    notes = [f"{role} {mark!r} (cost {MARK_COST:g})" for role, mark in cells.marks.items()]
    notes += skipped(table.skipped, "line")
    if margin := table.margin + table.columns.start:
        notes.append(f"cells begin in field {margin + 1}")
    grid.legend = ", ".join([f"table of costs: {grid.legend}", *notes])
    return grid


class _CellParser:
    """`ends`, `marks` and `wall_words` are filled in by `numbers`."""

    def __init__(self, table: Table, walls: list[str], start: str | None, goal: str | None) -> None:
        self._table = table
        self._named = {word.lower() for word in walls if not is_number(word)}
        self._roles = dict.fromkeys([start] if start else ["S", "s", "start"], "start")
        self._roles |= dict.fromkeys([goal] if goal else [*"GEFgef", "goal", "end"], "goal")
        self._wanted = {role: mark for role, mark in (("start", start), ("goal", goal)) if mark}
        self.ends: dict[str, list[Position]] = {"start": [], "goal": []}
        self.marks: dict[str, str] = {}
        self.wall_words: set[str] = set()

    def numbers(self) -> Floats:
        check_size(len(rows := self._table.rows), len(self._table.columns))
        numbers = np.array([self._row(row, line) for row, line in enumerate(rows)])
        unused = self._named - {word.lower() for word in self.wall_words}
        for word in unused | {self._wanted[role] for role in self._wanted.keys() - self.marks}:
            raise InputError(f"no cell holds {word!r:.30}, which an option names")
        return numbers

    def _row(self, row: int, line: Line) -> Floats:
        table, width = self._table, len(self._table.columns)
        if len(fields := table.cells(line)) < width:
            why = f"the row has {len(fields)} cells, but another has {width}"
            raise LineError(why, line.number)
        is_plain = "_" not in line.text and ("." not in line.text or table.decimal in ("", "."))
        if is_plain and not self._wanted:  # Python would take 1_0 for ten.
            with suppress(ValueError):
                return np.array(fields, np.float64)
        return np.array([self._cell(field, (row, col), line) for col, field in enumerate(fields)])

    def _cell(self, field: str, position: Position, line: Line) -> float:
        if role := self._roles.get(field) or (field[1:] and self._roles.get(field.lower())):
            if role == "start" and self.ends[role]:
                raise LineError(f"there is a second start {field!r}", line.number)
            self.ends[role].append(position)
            self.marks[role] = field
            return MARK_COST
        word = field or EMPTY
        if word.lower() in self._named or word in ("#", "X", "x", "∞"):
            self.wall_words.add(word)
            return math.inf
        if (number := self._table.number(field, line)) is not None:
            return number
        column = self._table.margin + self._table.columns[position[1]] + 1
        raise LineError(
            f"field {column} is {repr(field) if field else EMPTY:.30}, which is no cost; write a "
            f"plain number, or if it is a wall say --wall {word!r:.30} (wall=)",
            line.number,
        )
