"""Prim's algorithm: grow one tree, each time by a random cell of its frontier."""

from clew.grid.compass import opposite
from clew.grid.recording import can_log
from clew.maze.methods.site import (
    BORDERS,
    BUDGET,
    CARVED,
    CARVES,
    WAITING,
    Site,
    any_cell,
    begin_at,
    headings_to,
    knock_through,
    neighbor_of,
    one_among,
    tell,
)
from clew.native.bits import unsigned, wide
from clew.native.chance import below
from clew.native.kernel import FOUND, PAUSED, kernel
from clew.native.records import Array


@kernel
def carve(site: Site, passages: Array, chance: Array, buffer: Array | None) -> int:
    """`site.cells[: work.listed]` is the frontier, but for the neighbours of `work.cell`."""
    work, frontier, marks = site.work[0], site.cells, site.marks
    cell = wide(work.cell) or begin_at(site, any_cell(site, chance), buffer)
    listed = unsigned(work.listed)
    for _ in range(BUDGET):
        if not can_log(buffer, site.progress):
            break
        for heading in range(0, 8, 2):
            neighbor = neighbor_of(site, cell, heading)
            is_new = wide(marks[neighbor] == 0)  # As arithmetic: no processor could guess it.
            frontier[listed] = neighbor
            marks[neighbor] |= is_new * WAITING
            listed += is_new
            if is_new:
                tell(site, buffer, BORDERS, cell, heading)
        if not listed:
            return FOUND
        pick = below(chance, listed)
        listed = unsigned(listed - 1)
        cell, frontier[pick] = unsigned(frontier[pick]), frontier[listed]
        headings, count = headings_to(site, cell, CARVED, CARVED)
        back = one_among(headings, count, chance)
        knock_through(site, passages, neighbor_of(site, cell, back), opposite(back), buffer, CARVES)
        marks[cell] = CARVED
    work.cell, work.listed = cell, listed
    return PAUSED
