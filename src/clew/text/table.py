"""The rows of a map, without the titles, headers and labels round them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from clew.core.errors import InputError
from clew.text import labels, numbers
from clew.text.fields import fields_of, is_cell
from clew.text.lines import SAMPLE, Line, LineError
from clew.text.titles import span_of_rows

CORNERS = ("", "row", "index", "y", "id", "unnamed: 0")  # What may head a column of labels.
_OR_COSTS = "or be costs; say --header or --no-header (header=)"


@dataclass
class Table:
    """The lines stay text until they are needed, as a list of fields takes far more memory."""

    lines: list[Line]  # Blank ones too, which in a maze may be floor.
    delimiter: str
    decimal_named: str | None = None
    skipped: list[Line] = field(default_factory=list)
    margin: int = 0  # Fields on the left that are labels.

    def fields(self, line: Line) -> list[str]:
        return fields_of(line.text, self.delimiter)[self.margin :]

    @property
    def rows(self) -> list[Line]:
        """The lines that are not blank."""
        return [line for line in self.lines if line.text.strip(f' \t"{self.delimiter}')]

    @cached_property
    def decimal(self) -> str:
        sample = (each for line in self.rows[:SAMPLE] for each in self.fields(line))
        return self.decimal_named or numbers.decimal_among([*sample], self.delimiter)

    def number(self, field: str, line: Line) -> float | None:
        try:
            return numbers.number_of(field, self.decimal if not field.isdigit() else "")
        except InputError as error:
            raise LineError(str(error), line.number) from None

    def symbol(self, field: str, line: Line) -> str:
        """A field as a maze's cell. Spreadsheets and NumPy write 1 as 1.0, 1,00 or 1e+00."""
        if len(field) > 1 and (number := self.number(field, line)) in range(10):
            return str(int(number or 0))
        return {"true": "1", "false": "0", "": " "}.get(field.lower(), field)

    def cells(self, line: Line) -> list[str]:
        return self.fields(line)[self.columns.start : self.columns.stop]

    @cached_property
    def columns(self) -> range:
        """Those within any empty margins."""
        rows = map(self.fields, self.rows)
        used = [(_indent(row), len(row) - _indent(row[::-1])) for row in rows] or [(0, 0)]
        return range(min(first for first, _ in used), max(stop for _, stop in used))


def table_of(
    lines: list[Line],
    delimiter: str,
    symbols: Collection[str],
    header: bool | None = None,
    decimal: str | None = None,
) -> Table:
    """`symbols` are the characters and words that may be cells."""
    table = Table(lines, delimiter, decimal)
    if not (filled := table.rows):
        raise InputError("it is empty")
    span = span_of_rows(filled, delimiter, symbols)
    above, below = filled[: span.start], filled[span.stop :]
    if not filled[span]:
        raise InputError("there is no maze, table of costs or Sudoku in it")
    top, bottom = above[-1].number if above else 0, below[0].number if below else len(lines) + 1
    table.lines = [line for line in lines if top < line.number < bottom]
    table.skipped = above + below
    _take_off_labels(table, above[-1] if above else None, header)
    if not table.rows:
        raise InputError("it holds nothing but labels")
    return table


def _take_off_labels(table: Table, title: Line | None, header: bool | None) -> None:
    top, *rest = rows = table.rows
    if not table.delimiter:
        if len(rows) > 2 and labels.counts_up([labels.label_of(text) for _, text in rows]):
            _cut_row_labels(table)
        return
    edge = min(_indent(table.fields(line)) for line in rows[:SAMPLE])
    first, width = table.fields(top)[edge:] or [""], len(table.fields(rows[-1])) - edge
    heads = table.fields(title)[edge:] if title else []
    column = [_field_of(table, line, edge) for line in rows]
    body = {each for line in rest[:SAMPLE] for each in table.fields(line)[edge + 1 :]}
    costs = [each for each in body - {"0", "1"} if each[-1:].isdigit()]
    is_plain = not any(map(str.isdigit, costs)) and header is None  # No cell is like a label.

    named = [*filter(None, first)]
    is_short = table.delimiter == " " and len(first) == width - 1
    is_cornered = is_short or first[0].lower() in CORNERS or not is_cell(first[0])
    has_corner = is_cornered and labels.counts_up(first if is_short else [*filter(None, first[1:])])
    has_corner = has_corner and (labels.counts_up(column[1:]) or _are_names(column[1:]))
    has_heads = sum(map(bool, heads)) >= max(len(named) - 1, 2)
    is_index = labels.counts_up(column)
    if has_corner and header is not False:
        is_index = True
        _drop(table, top)
    elif rest and not has_heads and labels.counts_up(named):
        is_sure = not named[0].isdigit() or (is_plain and len(named) > 2)
        if is_sure or _settled(header, named, top, "this line may number the columns"):
            _drop(table, top)
        is_index = False
    elif has_heads and not header:
        is_index &= sum(map(bool, heads)) < len(named) or heads[0].lower() in CORNERS
    elif is_index and len(column) > 2:
        is_sure = is_plain or not column[0].isdigit()
        is_index = is_sure or _settled(header, column, top, "the first column may number the rows")
    else:
        is_index = False
        if header is None and len(rest) > 1 and first == [str(len(rest)), "2"]:
            raise LineError(f"this line may give the size {_OR_COSTS}", top.number)
        if header:
            _drop(table, top)
    if (is_index or _are_names(column[len(rows) - len(table.rows) :])) and width > 1:
        if table.delimiter == " " and all(labels.label_of(text) for _, text in table.rows):
            _cut_row_labels(table)  # A blank cell is known only by its place in the line.
        else:
            table.margin = edge + 1


def _settled(header: bool | None, numbers: list[str], line: Line, doubt: str) -> bool:
    """Whether these are labels. A few costs may well be 1, 2 and 3."""
    if header is None and len(numbers) > (2 if numbers[0] == "0" else 4):
        raise LineError(f"{doubt} {_OR_COSTS}", line.number)
    return bool(header)


def _are_names(column: list[str]) -> bool:
    are_words = all(re.match(r"[^\W\d]", each) and not is_cell(each) for each in column)
    return are_words and len(set(column)) == len(column) > 1


def _drop(table: Table, top: Line) -> None:
    table.lines = [line for line in table.lines if line.number > top.number]
    table.skipped.append(top)


def _cut_row_labels(table: Table) -> None:
    texts = labels.without_labels([text for _, text in table.rows])
    table.lines = [Line(line.number, text) for line, text in zip(table.rows, texts, strict=True)]


def _field_of(table: Table, line: Line, index: int) -> str:
    fields = fields_of(line.text[: index + 200], table.delimiter)
    label = labels.label_of(line.text) if table.delimiter == " " else ""
    return label or "".join(fields[index : index + 1])


def _indent(fields: list[str]) -> int:
    return next((index for index, field in enumerate(fields) if field), 0)
