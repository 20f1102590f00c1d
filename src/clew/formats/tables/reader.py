"""Tables of terrain costs, as a spreadsheet, pandas or `numpy.savetxt` writes them."""

import math
import re
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np

from clew.formats.fields import cell_of_field
from clew.formats.source import Line, Source, skipped
from clew.formats.tables import nested, terrain
from clew.formats.tables.rows import (
    Table,
    delimiter_of,
    fields_of,
    find_table,
    is_cell,
    is_number,
    is_numbering,
    without_labels,
)
from clew.formats.typed import reader as typed
from clew.formats.typed.lattice import shows_posts
from clew.grid.ends import Position
from clew.grid.grid import Grid
from clew.grid.ground import check_size
from clew.native.records import Array

MARK_COST = 1.0  # Of a cell that has a letter in place of its cost.
EMPTY = "empty"  # How `wall=` names an empty field.
_GROUPED = re.compile(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?![\deE,])")


def recognizes(source: Source) -> bool:
    """Any table with numbers in it. Only the whole tells whether it is a typed maze instead."""
    if nested.is_nested(source):
        return True
    if shows_posts(source):  # The numbers are its size, or label its rows and columns.
        return False
    texts = source.head.split("\n")
    delimiter = delimiter_of(texts)
    rows = [[*filter(None, fields_of(text, delimiter))] for text in texts]
    cells = [row for row in rows if len(row) > 1 and 2 * sum(map(is_cell, row)) > len(row)]
    most = 2 * len(cells) >= sum(map(bool, rows)) or sum(map(len, cells)) > 8
    return most and "\0" not in source.head and any(any(map(is_number, row)) for row in cells)


def read(
    source: Source,
    wall: Any = None,
    start_mark: str | None = None,
    goal_mark: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    diagonal: bool = False,
    cut_corners: bool = False,
) -> Grid:
    if nested.is_nested(source):
        source = nested.unnested(source)
    table, walls = find_table(source, separator), terrain.wall_words(wall)
    table = without_labels(table, header) if table.lines else table
    if header is None and _is_typed_maze(table, walls, bool(start_mark or goal_mark)):
        wall = str(wall) if isinstance(wall, int) else wall
        return typed.read(source, wall, start_mark, goal_mark, separator, diagonal, cut_corners)
    if header is None:
        table = _settle_header(source, table)
    if not table.lines:
        raise source.fault("there are no rows of costs in it")
    cells = _Cells(source, table, walls, start_mark, goal_mark)
    numbers = [float(word) for word in walls if is_number(word)]
    grid = terrain.grid_of(source, cells.numbers(), numbers, diagonal, cut_corners)
    grid.start, grid.goals = next(iter(cells.ends["start"]), None), cells.ends["goal"]
    if cells.wall_words:
        named = " and ".join(map(repr, sorted(cells.wall_words)))
        grid.legend = grid.legend.replace("wall inf", f"wall {named} or inf", 1)
    notes = [f"{role} {mark!r} (cost {MARK_COST:g})" for role, mark in cells.marks.items()]
    notes += skipped(table.skipped, "line")
    if table.margin:
        notes.append(f"cells begin in field {table.margin + 1}")
    grid.legend = ", ".join([f"table of costs: {grid.legend}", *notes])
    return grid


def _is_typed_maze(table: Table, walls: list[str], has_marks: bool) -> bool:
    """Whether every cell is one character, and the digits among them are symbols, not costs."""
    counts: Counter[str] = Counter()
    has_header = bool(table.lines) and is_numbering(table.fields(table.lines[0]))
    for line in table.lines[has_header:]:
        for field, count in Counter(table.fields(line)).items():
            if is_number(field) and len(cell_of_field(field)) > 1:
                return False
            counts[cell_of_field(field)] += count
    if any(len(word) > 1 and word.lower() in ("inf", EMPTY) for word in walls):
        return False
    costs = [counts[digit] for digit in "23456789" if counts[digit]]
    if not costs:  # Nothing but 1s, or 1s among walls, is even ground.
        even = counts["1"] and counts.keys() <= set("1#Xx" + "SsGgEeFf" * (counts["#"] > 0))
        return not (even and "1" not in walls) and not (has_header and len(table.lines) == 1)
    if counts.keys() & set(" .-_Oo") and has_marks:
        return True
    # In 0s and 1s, a digit or two more may mark the ends.
    are_marks = counts["0"] > 1 and counts["1"] > 1 and len(costs) <= 2 and min(costs) == 1
    return are_marks and (has_marks or not walls)


def _settle_header(source: Source, table: Table) -> Table:
    """pandas numbers the columns from 0, and that looks like a row of costs."""
    top, *rest = table.lines
    fields = table.fields(top)
    if not (rest and is_numbering(fields)) or any(line < top for line in table.skipped[:1]):
        return table
    below = [field for field in table.fields(rest[0]) if field[-1:].isdigit()]
    if below and not any(map(str.isdigit, below)):  # These have decimals, and the first has none.
        return table._replace(lines=rest, skipped=[*table.skipped, top])
    if fields[0] == "0" or len(fields) > 4:
        raise source.fault(
            "this line may number the columns or be a row of costs; "
            "say --header or --no-header (header=)",
            top.number,
        )
    return table


class _Cells:
    """Turns fields into numbers, and notes the walls and marks among them."""

    def __init__(
        self, source: Source, table: Table, walls: list[str], start: str | None, goal: str | None
    ) -> None:
        self._source, self._table = source, table
        self._named = {word.lower() for word in walls if not is_number(word)}
        self._roles = dict.fromkeys([start] if start else "Ss", "start")
        self._roles |= dict.fromkeys([goal] if goal else "GEFgef", "goal")
        self._wanted = {role: mark for role, mark in (("start", start), ("goal", goal)) if mark}
        self._has_decimal_commas = table.delimiter != "," and any(
            "," in line.text for line in table.lines
        )
        self.ends: dict[str, list[Position]] = {"start": [], "goal": []}
        self.marks: dict[str, str] = {}
        self.wall_words: set[str] = set()

    def numbers(self) -> Array:
        lines = self._table.lines
        width = max(_filled_width(self._table.fields(line)) for line in lines)
        with self._source.blamed():
            check_size(len(lines), width)
        numbers = np.array([self._row(row, line, width) for row, line in enumerate(lines)])
        unused = self._named - {word.lower() for word in self.wall_words}
        for word in unused | {self._wanted[role] for role in self._wanted.keys() - self.marks}:
            raise self._source.fault(f"no cell holds {word!r:.30}, which an option names")
        return numbers

    def _row(self, row: int, line: Line, width: int) -> Array:
        fields = self._table.fields(line)[:width]
        if len(fields) < width:
            message = f"the row has {len(fields)} cells, but another has {width}"
            raise self._source.fault(message, line.number)
        if self._has_decimal_commas and (found := _GROUPED.search(line.text)):
            message = f"the point in {found[0]} may mark thousands, as others have a decimal comma"
            raise self._source.fault(f"{message}; write it without", line.number)
        if not self._wanted and "_" not in line.text:  # Python would take 1_0 for ten.
            with suppress(ValueError):
                return np.array(fields, np.float64)
        return np.array([self._cell(field, (row, col), line) for col, field in enumerate(fields)])

    def _cell(self, field: str, position: Position, line: Line) -> float:
        if role := self._roles.get(field):
            if role == "start" and self.ends[role]:
                raise self._source.fault(f"there is a second start {field!r}", line.number)
            self.ends[role].append(position)
            self.marks[role] = field
            return MARK_COST
        word = field or EMPTY
        if word.lower() in self._named or word in ("#", "X", "x", "∞"):
            self.wall_words.add(word)
            return math.inf
        place = (
            f"field {self._table.margin + position[1] + 1} is {repr(field) if field else EMPTY:.30}"
        )
        if self._table.delimiter == "," and re.fullmatch(r"[1-9]\d{0,2},\d{3}", field):
            message = f"{place}, whose comma may be a decimal one or not; write it without"
            raise self._source.fault(message, line.number)
        if is_number(field):
            with suppress(ValueError):
                return float(field.replace(",", "."))
        remedy = f"write a plain number, or if it is a wall say --wall {word!r:.30} (wall=)"
        raise self._source.fault(f"{place}, which is no cost; {remedy}", line.number)


def _filled_width(fields: list[str]) -> int:
    return len(fields) - next((index for index, field in enumerate(reversed(fields)) if field), 0)
