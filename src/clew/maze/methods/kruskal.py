"""Kruskal's algorithm: take the walls in random order, and remove each that parts two trees.

A wall is twice a cell's number for that on its east, and one more for that on its south.
`site.links[cell]` is another cell of the same tree, or at the tree's root minus its size.
"""

from clew.grid.compass import EAST, SOUTH
from clew.grid.recording import can_log
from clew.maze.methods.site import (
    BUDGET,
    CARVES,
    OUTSIDE,
    SPARES,
    Site,
    knock_through,
    neighbor_of,
    tell,
)
from clew.native.bits import prefetch, unsigned, wide
from clew.native.chance import below
from clew.native.kernel import FOUND, PAUSED, helper, kernel
from clew.native.records import Array

LOOK_AHEAD = 16  # Walls.


@kernel
def carve(site: Site, passages: Array, chance: Array, buffer: Array | None) -> int:
    """The walls of the cells before `work.cell` are `listed`, and the first of those `done`."""
    work, walls, links = site.work[0], site.cells, site.links
    if work.cell < len(site.marks):
        _shuffle_in(site, chance)
        return PAUSED
    for index in range(work.done, min(work.done + BUDGET, work.listed)):
        if not can_log(buffer, site.progress):
            break
        work.done += 1
        if index + LOOK_AHEAD < work.listed:
            _fetch_ahead(site, passages, index)
        cell, heading = _parted_by(walls[index])
        one, other = _root(links, cell), _root(links, neighbor_of(site, cell, heading))
        if one == other:
            tell(site, buffer, SPARES, cell, heading)
        else:
            large, small = (one, other) if links[one] <= links[other] else (other, one)
            links[large] += links[small]
            links[small] = large
            knock_through(site, passages, cell, heading, buffer, CARVES)
    return FOUND if work.done == work.listed else PAUSED


@helper
def _parted_by(wall: int) -> tuple[int, int]:
    """A cell, and the heading to the other."""
    return unsigned(wall >> 1), SOUTH if wall & 1 else EAST


@helper
def _fetch_ahead(site: Site, passages: Array, index: int) -> None:
    """In a large maze each link is far from the last. Fetch cells, and later what they link to."""
    cell, heading = _parted_by(site.cells[index + LOOK_AHEAD])
    for each in (cell, neighbor_of(site, cell, heading)):
        prefetch(site.links, each)
        prefetch(passages, each)
    cell, heading = _parted_by(site.cells[index + LOOK_AHEAD // 2])
    for each in (cell, neighbor_of(site, cell, heading)):
        prefetch(site.links, max(wide(site.links[each]), 0))


@helper
def _shuffle_in(site: Site, chance: Array) -> None:
    """Make some more cells a tree each, and put their walls at random places in the list."""
    work, walls = site.work[0], site.cells
    first, listed = wide(work.cell), unsigned(work.listed)
    work.cell = min(first + BUDGET, len(site.marks))
    for cell in range(first, work.cell):
        if site.marks[cell] == OUTSIDE:
            continue
        site.links[cell] = -1
        for side, heading in enumerate((EAST, SOUTH)):
            if site.marks[neighbor_of(site, cell, heading)] != OUTSIDE:
                place = below(chance, listed + 1)
                walls[listed] = walls[place]
                walls[place] = 2 * cell + side
                listed += 1
    work.listed = listed


@helper
def _root(links: Array, cell: int) -> int:
    """The root of a cell's tree, to which the cell then links directly."""
    root = cell
    while links[root] >= 0:
        root = unsigned(links[root])
    if root != cell:
        links[cell] = root
    return root
