"""Mazes typed with a character, or a CSV field, for each cell."""

import re
from itertools import groupby

import numpy as np

from clew.errors import InputError
from clew.formats.source import Source
from clew.formats.symbols import Symbols, Unclear, interpret, tally
from clew.formats.typed_rows import Rows, find_rows
from clew.grid.ends import Position
from clew.grid.grid import Grid
from clew.grid.ground import check_size
from clew.native.records import Array


def read(
    source: Source,
    wall: str | None = None,
    start_mark: str | None = None,
    goal_mark: str | None = None,
    separator: str | None = None,
    diagonal: bool = False,
    cut_corners: bool = False,
) -> Grid:
    named = _named(wall, start_mark, goal_mark)
    rows = find_rows(source, named, separator)
    _refuse_thin_walls(source, rows)
    symbols = _interpret(source, rows, named)
    walls = _walls(source, rows, symbols.wall)
    grid = Grid(walls, diagonal=diagonal, cut_corners=cut_corners)
    starts, grid.goals = _find(rows, symbols.start), _find(rows, symbols.goal)
    if len(starts) > 1:
        raise source.fault(
            f"there is a second start {symbols.start[0]!r}; a file holds one maze with one start",
            rows.lines[starts[1][0]].number,
        )
    grid.start = starts[0] if starts else None
    legend = [f"{role} {used!r}" for role, used in symbols._asdict().items() if used]
    if named.wall and (floor := set(tally(rows.lines)) - set("".join(symbols))):
        legend.append(f"floor {''.join(sorted(floor))!r:.40}")
    if not (starts and grid.goals) and _use_gaps(grid, _border_gaps(walls, rows.indent)):
        legend.append("a gap in the border is an end")
    if symbols.wall and len({len(line.text) for line in rows.lines}) > 1:
        legend.append("short rows end in floor")
    grid.legend = ", ".join(legend + rows.notes)
    return grid


def _named(wall: str | None, start: str | None, goal: str | None) -> Symbols:
    if wall is not None and not (isinstance(wall, str) and wall):
        raise InputError(f"wall must be the characters that walls are drawn with, not {wall!r}")
    for name, mark in (("start_mark", start), ("goal_mark", goal)):
        if mark is not None and not (isinstance(mark, str) and len(mark) == 1 and mark.strip()):
            raise InputError(f"{name} must be one visible character, not {mark!r}")
    named = Symbols(wall or "", start or "", goal or "")
    if len(set("".join(named))) < len(set(named.wall)) + len(named.start + named.goal):
        raise InputError("the wall, the start and the goal each need a character of their own")
    return named


def _interpret(source: Source, rows: Rows, named: Symbols) -> Symbols:
    counts = tally(rows.lines)
    counts[" "] -= rows.indent * sum(bool(line.text) for line in rows.lines)
    for number, text in rows.lines if counts["\t"] else []:
        if "\t" in text:
            raise source.fault("a tab has no known width; replace the tabs with spaces", number)
    try:
        symbols = interpret(+counts, named)
    except Unclear as error:
        number = next(line.number for line in rows.lines if error.symbol in line.text)
        raise source.fault(str(error), number) from None
    except InputError as error:
        raise source.fault(str(error)) from None
    if not any(symbols) and len(rows.lines) == 1:
        raise source.fault("there is no maze in it")
    return symbols


def _refuse_thin_walls(source: Source, rows: Rows) -> None:
    """Read a character a cell, such a maze would give twice the moves or more."""
    texts = [line.text for line in rows.lines]
    posts, cells = "".join(texts[2:-1:2]), "".join(texts[1::2])
    if (
        len(texts) >= 5
        and re.search("[-+─━═]", posts)
        and re.search("[|│┃║]", cells)
        and not re.search("[-+─━═]", cells)
    ):
        raise source.fault("its walls lie between the cells, and clew needs a character a cell")


def _walls(source: Source, rows: Rows, wall: str) -> Array:
    shape = len(rows.lines), max(len(line.text) for line in rows.lines)
    try:
        check_size(*shape)
    except InputError as error:
        raise source.fault(str(error)) from None
    walls = np.full(shape, " " in wall)
    is_wall = np.zeros(0x110000, np.bool_)
    is_wall[[ord(symbol) for symbol in wall]] = True
    for row, (_, text) in enumerate(rows.lines):
        walls[row, : len(text)] = is_wall[np.frombuffer(text.encode("utf-32-le"), np.uint32)]
    walls[:, : rows.indent] = True
    return walls


def _find(rows: Rows, marks: str) -> list[Position]:
    if not marks:
        return []
    pattern = re.compile(f"[{re.escape(marks)}]")
    return [
        (row, mark.start())
        for row, line in enumerate(rows.lines)
        for mark in pattern.finditer(line.text)
    ]


def _border_gaps(walls: Array, indent: int) -> list[list[Position]]:
    """The cells of each opening in the outer wall."""
    bottom, right = walls.shape[0] - 1, walls.shape[1] - 1
    if bottom < 2 or right - indent < 2:
        return []
    border = [
        *((0, col) for col in range(indent, right)),
        *((row, right) for row in range(bottom)),
        *((bottom, col) for col in range(right, indent, -1)),
        *((row, indent) for row in range(bottom, 0, -1)),
    ]
    solid = next((index for index, cell in enumerate(border) if walls[cell]), 0)
    gaps = [
        [*cells]
        for is_wall, cells in groupby(border[solid:] + border[:solid], walls.__getitem__)
        if not is_wall
    ]
    if sum(map(len, gaps)) > len(border) / 2:
        return []  # There is no outer wall to speak of.
    return gaps


def _use_gaps(grid: Grid, gaps: list[list[Position]]) -> bool:
    """Put the missing ends in the middle of the gaps, if there are just enough of those."""
    marked = {grid.start, *grid.goals}
    ends = sorted(gap[len(gap) // 2] for gap in gaps if marked.isdisjoint(gap))
    if len(ends) != (grid.start is None) + (not grid.goals):
        return False
    grid.start = grid.start or ends[0]
    grid.goals = grid.goals or ends[-1:]
    return True
