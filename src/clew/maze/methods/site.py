"""What the carving kernels share: where they work, and how they tell of it.

Each is `carve(site, passages, chance, buffer)`. It begins with every wall standing, every mark 0
and its `Work` zeroed, and returns FOUND when it is done. Where it pauses never changes the maze.
"""

from typing import NamedTuple

import numpy as np

from clew.grid.compass import NOWHERE, offset_of, opposite
from clew.grid.recording import log
from clew.grid.workspace import SLOTS
from clew.native.bits import lowest_bit, unsigned, wide
from clew.native.chance import below
from clew.native.kernel import SLICE, helper
from clew.native.records import Array, records
from clew.search.events import BACK, DEDUCE, ENTER, PRUNE, REACH

BUDGET = 16 * SLICE

# A cell's mark:   | outside: 1 bit | waiting: 1 | carved: 1 | a heading: 4 |
CARVED = 0b10000
WAITING = 0b100000
OUTSIDE = 0b1000000  # The ring round the maze.

BEGINS, CARVES, RETREATS, BORDERS, WANDERS, SPARES, LEAVES, LOOPS = range(8)
STORIES = (
    (ENTER, "begins at {state}"),
    (ENTER, "carves {move} from {parent} to {state}"),
    (BACK, "has nowhere to carve from {state}, and backs up"),
    (REACH, "adds {state} to the frontier"),
    (DEDUCE, "wanders {move} to {state}"),
    (PRUNE, "keeps the wall {move} of {parent}, as its two sides are joined already"),
    (PRUNE, "keeps the wall {move} of {parent} by chance"),
    (ENTER, "makes a loop by carving {move} from {parent} to {state}"),
)


class Work:
    """How far a kernel has got. Each says what it keeps here."""

    cell: int
    done: int
    listed: int


class Site(NamedTuple):
    marks: Array
    cells: Array  # Two lists, each with room for two entries a cell. Untouched pages cost nothing.
    links: Array
    work: Array
    progress: Array  # For the trace.
    rows: int
    cols: int
    width: int  # Of the padded map.


def new_site(rows: int, cols: int) -> Site:
    marks = np.full((rows + 2) * (cols + 2), OUTSIDE, np.uint8)
    cells, links = np.empty((2, 2 * marks.size), np.int32)
    progress = np.zeros(SLOTS, np.int64)
    return Site(marks, cells, links, records(Work, 1), progress, rows, cols, cols + 2)


@helper
def neighbor_of(site: Site, cell: int, heading: int) -> int:
    return unsigned(cell + offset_of(heading, site.width))


@helper
def any_cell(site: Site, chance: Array) -> int:
    return (below(chance, site.rows) + 1) * site.width + below(chance, site.cols) + 1


@helper
def headings_to(site: Site, cell: int, mask: int, mark: int) -> tuple[int, int]:
    """The headings to the neighbours whose mark, under a mask, is this one; and their number."""
    headings = count = 0
    for heading in range(0, 8, 2):
        fits = wide(wide(site.marks[neighbor_of(site, cell, heading)]) & mask == mark)
        headings |= fits << heading
        count += fits
    return headings, count


@helper
def one_among(headings: int, count: int, chance: Array) -> int:
    """One of these headings, at random. It takes no branch that a processor would have to guess."""
    skipped = below(chance, count)
    for turn in range(3):
        headings &= headings - wide(turn < skipped)
    return lowest_bit(headings)


@helper
def knock_through(
    site: Site, passages: Array, cell: int, heading: int, buffer: Array | None, story: int
) -> int:
    """Take down a wall, and give the cell behind it."""
    neighbor = neighbor_of(site, cell, heading)
    if not passages[cell] | site.marks[cell] & CARVED:
        tell(site, buffer, BEGINS, cell, NOWHERE)
    passages[cell] |= 1 << heading
    passages[neighbor] |= 1 << opposite(heading)
    tell(site, buffer, story, cell, heading)
    return neighbor


@helper
def begin_at(site: Site, cell: int, buffer: Array | None) -> int:
    site.marks[cell] = CARVED | NOWHERE
    tell(site, buffer, BEGINS, cell, NOWHERE)
    return cell


@helper
def tell(site: Site, buffer: Array | None, story: int, cell: int, heading: int) -> None:
    """Log what happens to a cell's neighbour, or with NOWHERE to the cell itself."""
    log(buffer, site.progress, story, neighbor_of(site, cell, heading), cell, heading, 0.0)
