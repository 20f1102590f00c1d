"""Kruskal's algorithm: take the walls in random order, and remove each that parts two trees.

A wall is twice a cell's number for that on its east, and one more for that on its south.
`state.links[cell]` is another cell of the same tree, or at the tree's root minus its size.

Kruskal, "On the Shortest Spanning Subtree of a Graph and the Traveling Salesman Problem", 1956.
"""

from clew.grid.model.directions import EAST, SOUTH
from clew.grid.runtime.trace_buffer import Events, can_log
from clew.maze.generators.carving import log_event, neighbor_of, remove_wall
from clew.maze.generators.events import CARVES, SPARES
from clew.maze.generators.state import BUDGET, OUTSIDE, Carver
from clew.native.arrays import Int32s, UInt8s, UInt32s
from clew.native.bits import as_int64, prefetch, unsigned
from clew.native.kernel import FOUND, PAUSED, helper, kernel
from clew.native.rng import below

LOOK_AHEAD = 16  # Walls.


@kernel
def carve(state: Carver, passages: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """The walls of the cells before `work.cell` are `listed`, and the first of those `done`."""
    work, walls, links = state.work[0], state.cells, state.links
    if work.cell < len(state.marks):
        _shuffle_in(state, rng)
        return PAUSED
    for index in range(work.done, min(work.done + BUDGET, work.listed)):
        if not can_log(buffer, state.progress):
            break
        work.done += 1
        if index + LOOK_AHEAD < work.listed:
            _fetch_ahead(state, passages, index)
        cell, heading = _parted_by(walls[index])
        one, other = root_of(links, cell), root_of(links, neighbor_of(state, cell, heading))
        if one == other:
            log_event(state, buffer, SPARES, cell, heading)
        else:
            large, small = (one, other) if links[one] <= links[other] else (other, one)
            links[large] += links[small]
            links[small] = large
            remove_wall(state, passages, cell, heading, buffer, CARVES)
    return FOUND if work.done == work.listed else PAUSED


@helper
def _parted_by(wall: int) -> tuple[int, int]:
    """A cell, and the heading to the other."""
    return unsigned(wall >> 1), SOUTH if wall & 1 else EAST


@helper
def _fetch_ahead(state: Carver, passages: UInt8s, index: int) -> None:
    """In a large maze each link is far from the last. Fetch cells, and later what they link to."""
    cell, heading = _parted_by(state.cells[index + LOOK_AHEAD])
    for each in (cell, neighbor_of(state, cell, heading)):
        prefetch(state.links, each)
        prefetch(passages, each)
    cell, heading = _parted_by(state.cells[index + LOOK_AHEAD // 2])
    for each in (cell, neighbor_of(state, cell, heading)):
        prefetch(state.links, max(as_int64(state.links[each]), 0))


@helper
def _shuffle_in(state: Carver, rng: UInt32s) -> None:
    """Make some more cells a tree each, and put their walls at random places in the list."""
    work, walls = state.work[0], state.cells
    first, listed = as_int64(work.cell), unsigned(work.listed)
    work.cell = min(first + BUDGET, len(state.marks))
    for cell in range(first, work.cell):
        if state.marks[cell] == OUTSIDE:
            continue
        state.links[cell] = -1
        for side, heading in enumerate((EAST, SOUTH)):
            if state.marks[neighbor_of(state, cell, heading)] != OUTSIDE:
                place = below(rng, listed + 1)
                walls[listed] = walls[place]
                walls[place] = 2 * cell + side
                listed += 1
    work.listed = listed


@helper
def root_of(links: Int32s, cell: int) -> int:
    """The root of a cell's tree, to which the cell then links directly."""
    root = cell
    while links[root] >= 0:
        root = unsigned(links[root])
    if root != cell:
        links[cell] = root
    return root
