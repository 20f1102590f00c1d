"""The fields of a table as numbers, with the walls and marks among them."""

import math
import re
from contextlib import suppress

import numpy as np

from clew.formats.source import Line, Source
from clew.formats.tables.rows import Table, is_number
from clew.grid.model.positions import Position
from clew.grid.model.validate import check_size
from clew.native.records import Array

MARK_COST = 1.0  # Of a cell that has a letter in place of its cost.
EMPTY = "empty"  # How `wall=` names an empty field.
_GROUPED = re.compile(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?![\deE,])")


class Cells:
    """`ends`, `marks` and `wall_words` are filled in by `numbers`."""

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
