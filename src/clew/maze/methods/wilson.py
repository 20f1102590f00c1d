"""Wilson's algorithm, by which every perfect maze is equally likely.

From each cell that is not yet carved, wander at random until the tree is met. A cell's mark keeps
only the heading by which it was last left, which erases the walk's loops. Then carve that way.
"""

from clew.grid.compass import offset_of
from clew.grid.recording import can_log
from clew.grid.workspace import HEADING_MASK
from clew.maze.methods.site import (
    BUDGET,
    CARVED,
    CARVES,
    OUTSIDE,
    WANDERS,
    Site,
    begin_at,
    knock_through,
    tell,
)
from clew.native.bits import unsigned, wide
from clew.native.chance import next_word
from clew.native.kernel import FOUND, PAUSED, helper, kernel
from clew.native.records import Array

LONGEST_SIDE = 2**16  # A walk along a strip takes time as the square of its length.
CARVING = -1


@kernel
def carve(site: Site, passages: Array, chance: Array, buffer: Array | None) -> int:
    """The cells before `work.done` are carved. From that one a walk has come to `work.cell`, or
    else, with `work.listed` at CARVING, the carving has.
    """
    work, marks = site.work[0], site.marks
    if work.done == 0:  # From the middle, the first walks are shortest.
        begin_at(site, (site.rows // 2 + 1) * site.width + site.cols // 2 + 1, buffer)
    for _ in range(BUDGET):
        if not can_log(buffer, site.progress):
            break
        cell = unsigned(work.cell)
        if not marks[cell] & (CARVED | OUTSIDE):
            if work.listed == CARVING:
                heading = wide(marks[cell]) & HEADING_MASK
                work.cell = knock_through(site, passages, cell, heading, buffer, CARVES)
                marks[cell] = CARVED
            else:
                work.cell = _wander(site, cell, next_word(chance), buffer)
        elif work.listed != CARVING:
            work.cell, work.listed = work.done, CARVING
        elif work.done + 1 < len(marks):
            work.done += 1
            work.cell, work.listed = work.done, 0
        else:
            return FOUND
    return PAUSED


@helper
def _wander(site: Site, cell: int, word: int, buffer: Array | None) -> int:
    """Take a step for each two bits of a word, or as many as it takes to meet the tree."""
    for _ in range(16):
        heading, word = (word & 3) << 1, word >> 2
        ahead = unsigned(cell + offset_of(heading, site.width))
        if site.marks[ahead] & OUTSIDE:
            continue
        site.marks[cell] = heading
        if site.marks[ahead] & CARVED:
            return ahead
        tell(site, buffer, WANDERS, cell, heading)
        cell = ahead
    return cell
