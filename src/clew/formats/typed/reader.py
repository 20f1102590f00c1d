"""Typed mazes: a character or a CSV field for each cell, unless the walls lie between cells."""

import re

import numpy as np

from clew.errors import InputError
from clew.formats.source import Line, Source
from clew.formats.typed import thin_walls, underscores
from clew.formats.typed.gaps import border_gaps, use_gaps
from clew.formats.typed.lattice import BARS, DASHES, Lattice, find_lattice
from clew.formats.typed.rows import Rows, find_rows, unquoted
from clew.formats.typed.symbols import MARKS, TAB, Symbols, explaining, interpret, tally
from clew.grid.grid import Grid
from clew.grid.model.positions import Position
from clew.grid.model.to_text import ROUTE
from clew.grid.model.validate import check_size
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
    lines = unquoted([*source.lines()], named)
    lattice = _lattice(source, lines, named) if separator is None else None
    if lattice is None:
        rows = find_rows(source, lines, named, separator)
        if separator in ("none", "") or not (lattice := _lattice(source, rows.lines, named)):
            return _by_character(source, rows, named, diagonal, cut_corners)
    if diagonal or cut_corners:
        raise source.fault(
            "its walls lie between its cells, so it has no diagonal steps; to take each character "
            "for a cell, say --separator none (separator=)"
        )
    return thin_walls.read(source, lattice, named)


def _lattice(source: Source, lines: list[Line], named: Symbols) -> Lattice | None:
    if named.wall and not set(named.wall) & set(DASHES + BARS + "_"):
        return None  # Its lines are floor.
    marks = MARKS + named.start + named.goal
    if "_" in (named.wall or "_") and (found := underscores.find_lattice(source, lines, marks)):
        return found
    return find_lattice(source, lines, marks)


def _by_character(
    source: Source, rows: Rows, named: Symbols, diagonal: bool, cut_corners: bool
) -> Grid:
    if not named.wall:
        _refuse_drawings(source, rows)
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
    if not (starts and grid.goals) and use_gaps(grid, border_gaps(walls, rows.indent)):
        legend.append("a gap in the border is an end")
    if symbols.wall and len({len(line.text) for line in rows.lines}) > 1:
        legend.append("short rows end in floor")
    grid.legend = ", ".join(legend + rows.notes)
    return grid


def _refuse_drawings(source: Source, rows: Rows) -> None:
    """In these, a character is not a cell."""

    def shows(part: str) -> bool:
        return any(part in line.text for line in rows.lines)

    is_spread = shows(f"{ROUTE} {ROUTE}") and shows("██") and not shows(2 * ROUTE)
    if is_spread or (b" expanded in " in source.data[-400:] and not shows(".")):
        raise source.fault(
            "it is a drawing that clew solve printed, whose characters are not cells; solve the "
            "file that it was drawn from"
        )
    if shows("▀") and shows("▄"):
        raise source.fault(
            "its half blocks may draw two rows of cells on a line; give each row a line, or if "
            "each character is a cell, name them all with --wall (wall=)"
        )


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
            raise source.fault(TAB, number)
    with explaining(source, rows.lines):
        symbols = interpret(+counts, named)
    if not any(symbols) and len(rows.lines) == 1:
        raise source.fault("there is no maze in it")
    return symbols


def _walls(source: Source, rows: Rows, wall: str) -> Array:
    shape = len(rows.lines), max(len(line.text) for line in rows.lines)
    with source.blamed():
        check_size(*shape)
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
