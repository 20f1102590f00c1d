"""Finding the rows of a typed maze among its titles, separators, indents and blank lines."""

import csv
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from clew.formats.fields import cell_of_field, separator_named
from clew.formats.source import Line, Source, skipped
from clew.formats.typed.symbols import (
    FLOORS,
    SECOND_MAZE,
    Symbols,
    tally,
    wall_family,
    without_tab_indent,
)
from clew.formats.typed.titles import heads_columns, without_titles

_FIELD = re.compile(r"""\s*(["'])([^"',;]{2,})\1[,;]*\s*|([^"',;]{2,})[,;]+\s*""")


class Rows(NamedTuple):
    """A maze at one character a cell. The rows may differ in length."""

    lines: list[Line]
    indent: int  # Columns that are blank in every row. They are counted, but lie outside the maze.
    notes: list[str]


def unquoted(lines: list[Line], named: Symbols) -> list[Line]:
    """Rows may stand in one column of a spreadsheet, or in a program's list of strings."""
    if set("".join(named)) & set("\"',;"):
        return lines
    rows = {number: row for number, text in lines if (row := _FIELD.fullmatch(text))}
    if 2 * len(rows) <= sum(bool(text.strip(" ,;")) for _, text in lines):
        return lines
    return [
        Line(number, (row[2] or row[3]) if (row := rows.get(number)) else text.strip(",;"))
        for number, text in lines
    ]


def find_rows(source: Source, lines: list[Line], named: Symbols, separator: str | None) -> Rows:
    separator = _separator(lines, named, separator)
    delimiter = separator.strip(" ") if separator else ""
    if not delimiter:
        lines = without_tab_indent(lines, lines)
    lines, titles = without_titles(lines, named, delimiter)
    notes = skipped(titles)

    if delimiter:
        lines = _without_row_numbers(lines, titles, delimiter)
        lines = [Line(line.number, _joined_fields(source, line, delimiter)) for line in lines]
    if not any(text.strip() for _, text in lines):
        raise source.fault("there is no maze in it" if titles else "it is empty")
    if not delimiter and (separator == " " or (separator is None and _is_spaced(lines, named))):
        lines = _unspaced(source, lines)
        notes.append("spaces separate the cells")
    return _framed(source, lines, named, notes)


def _without_row_numbers(lines: list[Line], titles: list[Line], delimiter: str) -> list[Line]:
    """Under column numbers that leave the first field empty, that field numbers the rows."""
    if not any(heads_columns(text, delimiter) == "indexed" for _, text in titles):
        return lines
    return [Line(number, text.partition(delimiter)[2]) for number, text in lines]


def _separator(lines: list[Line], named: Symbols, chosen: str | None) -> str | None:
    """The separator that was chosen, or a delimiter that plainly is one, or None."""
    if chosen is not None:
        return separator_named(chosen)
    texts = [text.strip() for _, text in lines if text.strip()]
    visible = sum(len(text) - text.count(" ") for text in texts)
    counts = {mark: sum(text.count(mark) for text in texts) for mark in ";\t,"}
    mark = max(counts, key=counts.__getitem__)
    if counts[";"] >= counts[","] / 2 > 0:  # The commas are decimal ones.
        mark = ";"
    return mark if mark not in "".join(named) and counts[mark] > visible / 10 else None


def _joined_fields(source: Source, line: Line, delimiter: str) -> str:
    try:
        fields = next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise source.fault(str(error), line.number) from None
    cells = {field: cell_of_field(field) for field in set(fields)}
    for column, field in enumerate(fields if any(len(cell) > 1 for cell in cells.values()) else []):
        if len(cells[field]) > 1:
            raise source.fault(
                f"field {column + 1} is {field!r:.30}, but a cell of a maze is one character",
                line.number,
            )
    return "".join(map(cells.__getitem__, fields))


def _is_spaced(lines: list[Line], named: Symbols) -> bool:
    """Whether spaces stand between the cells, rather than for floor."""
    texts = [text.strip() for _, text in lines if text.strip()]
    if any(re.search(r"\S\S", text) for text in texts) or all(len(text) == 1 for text in texts):
        return False
    counts = tally(lines)
    wall = wall_family(counts, named)
    if any(counts[symbol] for symbol in FLOORS[1:] if symbol not in wall):
        return True
    # Floor is blank too, so only a whole wall along the top and the bottom shows the spacing.
    return bool(wall) and all(
        len(text) > 3 and "    " not in text for text in (texts[0], texts[-1])
    )


def _unspaced(source: Source, lines: list[Line]) -> list[Line]:
    for number, text in lines:
        if pair := re.search(r"\S\S", text):
            raise source.fault(f"{pair[0]!r} has no space between its cells", number)
    if len({len(text.split()) for _, text in lines if text.strip()}) == 1 and any(
        symbol in text for _, text in lines for symbol in FLOORS[1:]
    ):
        return [Line(number, "".join(text.split())) for number, text in lines]
    indent = min(len(text) - len(text.lstrip()) for _, text in lines if text.strip())
    for number, text in lines:
        if text[indent + 1 :: 2].strip():
            raise source.fault(
                "its cells do not line up with the other rows'; if spaces are floor, "
                "say --separator none (separator=)",
                number,
            )
    return [Line(number, text[indent::2]) for number, text in lines]


def _framed(source: Source, lines: list[Line], named: Symbols, notes: list[str]) -> Rows:
    """Settle which blank rows and columns are floor, and which are only space round the maze."""
    drawn = [Line(number, text.rstrip()) for number, text in lines if text.strip()]
    counts = tally([Line(number, text.lstrip()) for number, text in drawn])
    wall = wall_family(counts, named)
    floor_shows = any(counts[symbol] for symbol in FLOORS[1:] if symbol not in wall)
    walled = _has_outer_wall([text.lstrip() for _, text in drawn], wall)
    written = [line for line in lines if line.text]
    gaps = [
        line
        for line in lines
        if drawn[0].number < line.number < drawn[-1].number and not line.text.strip()
    ]
    is_rectangle = len({len(text) for _, text in written}) == 1 and all(text for _, text in gaps)
    if is_rectangle and not floor_shows and not walled:
        return Rows(written, 0, notes)  # Every blank in it was put there as a cell.

    if floor_shows and not counts[" "]:
        drawn = _aligned(drawn)
    indent = min(len(text) - len(text.lstrip(" ")) for _, text in drawn)
    width = max(len(text) for _, text in drawn)
    may_be_floor = not floor_shows or counts[" "]
    for number, text in gaps if may_be_floor else []:
        if len(text) >= width if walled else not text:
            remedy = "delete it, or put a dot in it if it is one"
            raise source.fault(f"this blank line may be a row of floor; {remedy}", number)
    if may_be_floor and not walled:
        return Rows(sorted(drawn + [Line(gap.number, "") for gap in gaps]), indent, notes)
    for above, below in pairwise(drawn) if len(gaps) < len(drawn) - 1 else []:
        if below.number > above.number + 1 and all(
            _is_wall(row.text, wall) for row in (above, below)
        ):
            raise source.fault(SECOND_MAZE, below.number)
    return Rows(drawn, indent, notes + skipped(gaps, "blank line"))


def _aligned(lines: list[Line]) -> list[Line]:
    """Where all rows have as many cells, and blanks are none, a few odd indents are slips."""
    ((width, rows),) = Counter(len(text) for _, text in lines).most_common(1)
    if 2 * rows <= len(lines) or len({len(text.lstrip()) for _, text in lines}) > 1:
        return lines
    return [Line(number, text.lstrip().rjust(width)) for number, text in lines]


def _is_wall(text: str, wall: str) -> bool:
    """Whether a row or a column is mostly wall."""
    return sum(map(text.count, set(wall))) >= 0.6 * len(text.strip())


def _has_outer_wall(texts: list[str], wall: str) -> bool:
    left, right = ("".join(text[end] for text in texts) for end in (0, -1))
    sides = (texts[0], texts[-1], left, right)
    return len(texts[0]) > 2 and len(texts) > 1 and all(_is_wall(side, wall) for side in sides)
