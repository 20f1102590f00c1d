"""Tables of terrain costs, as a spreadsheet, pandas or `numpy.savetxt` writes them."""

from collections import Counter
from typing import Any

from clew.formats.fields import cell_of_field
from clew.formats.source import Source, skipped
from clew.formats.tables import nested, terrain
from clew.formats.tables.cells import EMPTY, MARK_COST, Cells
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
from clew.grid.grid import Grid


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
    cells = Cells(source, table, walls, start_mark, goal_mark)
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
