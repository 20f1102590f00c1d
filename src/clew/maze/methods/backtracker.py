"""The recursive backtracker: carve on at random, and back up at a dead end.

It needs neither recursion nor a stack, as each cell's mark holds the heading that led to it.
"""

from clew.grid.compass import NOWHERE, opposite
from clew.grid.recording import can_log
from clew.grid.workspace import HEADING_MASK
from clew.maze.methods.site import (
    BUDGET,
    CARVED,
    CARVES,
    OUTSIDE,
    RETREATS,
    Site,
    any_cell,
    begin_at,
    headings_to,
    knock_through,
    neighbor_of,
    one_among,
    tell,
)
from clew.native.bits import wide
from clew.native.kernel import FOUND, PAUSED, kernel
from clew.native.records import Array


@kernel
def carve(site: Site, passages: Array, chance: Array, buffer: Array | None) -> int:
    """`work.cell` is where it stands."""
    work = site.work[0]
    cell = wide(work.cell) or begin_at(site, any_cell(site, chance), buffer)
    for _ in range(BUDGET):
        if not can_log(buffer, site.progress):
            break
        headings, count = headings_to(site, cell, CARVED | OUTSIDE, 0)
        if count:
            heading = one_among(headings, count, chance)
            cell = knock_through(site, passages, cell, heading, buffer, CARVES)
            site.marks[cell] = CARVED | heading
            continue
        arrival = wide(site.marks[cell]) & HEADING_MASK
        if arrival == NOWHERE:
            return FOUND
        cell = neighbor_of(site, cell, opposite(arrival))
        tell(site, buffer, RETREATS, cell, arrival)
    work.cell = cell
    return PAUSED
