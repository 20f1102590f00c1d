"""A table's rows as a character for each cell, with its blanks settled as floor or as margin."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from clew.core.errors import InputError
from clew.formats.text_maze.symbols import (
    FLOORS,
    SECOND_MAZE,
    Symbols,
    has_outer_wall,
    is_wall,
    wall_of,
    without_tab_indent,
)
from clew.text.lines import Line, LineError, char_counts, indent_of, skipped
from clew.text.table import Table


class Rows(NamedTuple):
    """The rows may differ in length."""

    lines: list[Line]
    indent: int  # Columns that are blank in every row. They are counted, but lie outside the maze.
    notes: list[str]


def rows_of(table: Table, named: Symbols, separator: str | None) -> Rows:
    notes, lines = skipped(table.skipped), without_tab_indent(table.lines, table.lines)
    is_ragged = table.delimiter == " " and len({len(table.fields(row)) for row in table.rows}) > 1
    is_blank = table.delimiter == " " and not {*char_counts(table.rows)} & {*FLOORS[1:]}
    if table.delimiter and not (is_ragged or is_blank):
        rows = _without_margins([_joined(table, line) for line in table.lines], named, notes)
        if table.delimiter == " ":
            notes.append("spaces separate the cells")
        return Rows([Line(each, text[rows.indent :]) for each, text in rows.lines], 0, rows.notes)
    if separator == " " or (separator is None and _is_spaced(lines, named)):
        lines = _unspaced(lines)
        notes.append("spaces separate the cells")
    return _without_margins(lines, named, notes)


def _joined(table: Table, line: Line) -> Line:
    fields = table.fields(line) if line.text else []
    cells = {field: table.symbol(field, line) for field in dict.fromkeys(fields)}
    for field in (field for field in cells if len(cells[field]) > 1):
        column = table.margin + fields.index(field) + 1
        why = f"field {column} is {field!r:.30}, but a cell of a maze is one character"
        raise LineError(why, line.number)
    return Line(line.number, "".join(map(cells.__getitem__, fields)))


def _is_spaced(lines: list[Line], named: Symbols) -> bool:
    """Whether spaces stand between the cells, rather than for floor."""
    texts = [text.strip() for _, text in lines if text.strip()]
    if any(re.search(r"\S\S", text) for text in texts) or all(len(text) == 1 for text in texts):
        return False
    wall = wall_of(lines, named)
    # If floor is blank too, only a whole wall along the top and the bottom shows the spacing.
    return _floor_shows(lines, wall) or (
        bool(wall) and all(len(text) > 3 and "    " not in text for text in (texts[0], texts[-1]))
    )


def _floor_shows(lines: list[Line], wall: str) -> bool:
    return any(symbol in text for symbol in FLOORS[1:] if symbol not in wall for _, text in lines)


def _unspaced(lines: list[Line]) -> list[Line]:
    for number, text in lines:
        if pair := re.search(r"\S\S", text):
            raise LineError(f"{pair[0]!r} has no space between its cells", number)
    if len({len(text.split()) for _, text in lines if text.strip()}) == 1 and _floor_shows(
        lines, ""
    ):
        return [Line(number, "".join(text.split())) for number, text in lines]
    indent = min(indent_of(text) for _, text in lines if text.strip())
    for number, text in lines:
        if text[indent + 1 :: 2].strip():
            raise LineError(
                "its cells do not line up with the other rows'; if spaces are floor, "
                "say --separator none (separator=)",
                number,
            )
    return [Line(number, text[indent::2]) for number, text in lines]


def _without_margins(lines: list[Line], named: Symbols, notes: list[str]) -> Rows:
    """Settle which blank rows and columns are floor, and which are only space round the maze."""
    drawn = [Line(number, text.rstrip()) for number, text in lines if text.strip()]
    if not drawn:
        raise InputError("there is no maze in it")
    wall = wall_of(drawn, named)
    floor_shows, has_spaces = (
        _floor_shows(drawn, wall),
        any(" " in row.text.lstrip() for row in drawn),
    )
    walled = has_outer_wall(drawn, wall)
    written = [line for line in lines if line.text]
    first, last = drawn[0].number, drawn[-1].number
    gaps = [line for line in lines if first < line.number < last and not line.text.strip()]
    is_rectangle = len({len(text) for _, text in written}) == 1 and all(text for _, text in gaps)
    if is_rectangle and not floor_shows and not walled:
        return Rows(written, 0, notes)  # Every blank in it was put there as a cell.

    if floor_shows and not has_spaces:
        drawn = _aligned(drawn)
    indent = min(len(text) - len(text.lstrip(" ")) for _, text in drawn)
    width = max(len(text) for _, text in drawn)
    may_be_floor = not floor_shows or has_spaces
    for number, text in gaps if may_be_floor else []:
        if len(text) >= width if walled else not text:
            remedy = "delete it, or put a dot in it if it is one"
            raise LineError(f"this blank line may be a row of floor; {remedy}", number)
    if may_be_floor and not walled:
        return Rows(sorted(drawn + [Line(gap.number, "") for gap in gaps]), indent, notes)
    for above, below in pairwise(drawn) if len(gaps) < len(drawn) - 1 else []:
        if below.number > above.number + 1 and all(
            is_wall(row.text, wall) for row in (above, below)
        ):
            raise LineError(SECOND_MAZE, below.number)
    return Rows(drawn, indent, notes + skipped(gaps, "blank line"))


def _aligned(lines: list[Line]) -> list[Line]:
    """Where all rows have as many cells, and blanks are none, a few odd indents are slips."""
    ((width, rows),) = Counter(len(text) for _, text in lines).most_common(1)
    if 2 * rows <= len(lines) or len({len(text.lstrip()) for _, text in lines}) > 1:
        return lines
    return [Line(number, text.lstrip().rjust(width)) for number, text in lines]
