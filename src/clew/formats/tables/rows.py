"""Finding the fields of a table of numbers among its titles, headers and empty margins."""

import csv
import re
from collections.abc import Iterable
from typing import NamedTuple

from clew.formats.fields import counts_up, separator_named
from clew.formats.source import Line, Source

# Fields that are cells, though not numbers: walls, ends, and the floor of a typed maze.
_SYMBOL = re.compile(r"[^\w\s]|[XSGEFO_]|N/?A", re.IGNORECASE)
_FILLED = re.compile(r'[^\s,;"]')
_NUMBER = re.compile(
    r"[-+]?(?:(?:\d+(?:[.,]\d*)*|[.,]\d+)(?:e[-+]?\d+)?|inf|infinity|nan)", re.IGNORECASE
)


def is_number(field: str) -> bool:
    return _NUMBER.fullmatch(field) is not None


def is_cell(field: str) -> bool:
    return is_number(field) or _SYMBOL.fullmatch(field) is not None


def delimiter_of(texts: Iterable[str], separator: str | None = None) -> str:
    """The one that was chosen, or else that which most lines with a digit have."""
    if separator is not None:
        return separator_named(separator)
    rows = [text.strip() for text in texts if re.search(r"\d", text)]
    rows = [text for text in rows if not re.search(r"[^\W\d_]{4}", text)] or rows
    # Beside either of the first two, a comma is a decimal one.
    return next((mark for mark in ";\t," if 2 * sum(mark in row for row in rows) > len(rows)), " ")


def fields_of(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        fields = text.replace('"', "").split()
    elif '"' in text and len(text) <= csv.field_size_limit():
        fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    else:
        fields = text.replace('"', "").split(delimiter) if delimiter else [*text]
    return [*map(str.strip, fields)]


class Table(NamedTuple):
    """The lines stay text until they are needed, as a list of fields takes far more memory."""

    lines: list[Line]
    delimiter: str
    skipped: list[Line]
    margin: int = 0  # Columns on the left that hold no cells.

    def fields(self, line: Line) -> list[str]:
        return fields_of(line.text, self.delimiter)[self.margin :]


def find_table(source: Source, separator: str | None) -> Table:
    lines = [line for line in source.lines() if _FILLED.search(line.text)]
    delimiter = delimiter_of((text for _, text in lines[:200]), separator)

    def filled(index: int) -> list[str]:
        return [*filter(None, fields_of(lines[index].text, delimiter))]

    first, stop = 0, len(lines)
    width = len(filled(stop // 2)) if lines else 0
    while first < stop and (
        _is_text(filled(first), width) or _gives_size(filled(first), stop - first - 1, width)
    ):
        first += 1
    while first < stop and _is_text(filled(stop - 1), width):
        stop -= 1
    return Table(lines[first:stop], delimiter, lines[:first] + lines[stop:])


def _is_text(fields: list[str], width: int) -> bool:
    """A row with a slip in it is not text: it stays, and the slip is reported."""
    words = [field for field in fields if not is_cell(field)]
    if not words or not any(map(is_number, fields)):
        return 2 * len(words) > len(fields) or (bool(words) and len(fields) != width)
    has_word = any(re.search(r"[^\W\d]{3}", word) for word in words)
    return has_word and (2 * len(words) > len(fields) or len(fields) != width)


def _gives_size(fields: list[str], rows: int, width: int) -> bool:
    return width != 2 and sorted(fields) == sorted([str(rows), str(width)])


def without_labels(table: Table, header: bool | None) -> Table:
    """Take off an empty margin, a row of column numbers, and a column of row labels."""
    margin = min(_indent(table.fields(line)) for line in table.lines)
    table = table._replace(margin=margin)
    top = table.fields(table.lines[0])
    has_corner = not top[0] and is_numbering(top[1:])
    if header or (header is None and has_corner):
        table = table._replace(lines=table.lines[1:], skipped=[*table.skipped, table.lines[0]])
    labels = [table.fields(line)[0] for line in table.lines]
    above = [line for line in table.skipped if table.lines and line < table.lines[0]]
    heads = table.fields(max(above)) if above else []
    is_index = len(heads) > 2 and all(heads[1:3]) and is_numbering(labels)
    is_index = is_index and heads[0].lower() in ("", "row", "index", "y", "id", "unnamed: 0")
    are_names = len(labels) > 1 and not any(map(is_cell, labels[:3]))
    are_names = are_names and all(label[:1].isalnum() for label in labels)
    are_names = are_names and len(set(labels)) == len(labels) and not any(map(is_number, labels))
    return table._replace(margin=margin + (is_index or are_names))


def is_numbering(fields: list[str]) -> bool:
    return counts_up([*filter(None, fields)])


def _indent(fields: list[str]) -> int:
    return next((index for index, field in enumerate(fields) if field), 0)
