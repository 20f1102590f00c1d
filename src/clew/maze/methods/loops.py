"""Adding loops to a perfect maze, by taking down walls of which each is as likely as any other."""

from clew.grid.compass import EAST, SOUTH
from clew.grid.recording import can_log
from clew.maze.methods.site import BUDGET, LOOPS, OUTSIDE, Site, knock_through, neighbor_of
from clew.native.chance import below
from clew.native.kernel import FOUND, PAUSED, kernel, undispatched
from clew.native.records import Array


def most_loops(rows: int, cols: int) -> int:
    """As many as a perfect maze has walls inside its border."""
    return (rows - 1) * (cols - 1)


@undispatched
@kernel
def add_loops(site: Site, passages: Array, chance: Array, buffer: Array | None) -> int:
    """From `work.cell` on there are `work.listed` walls, of which `work.done` are to come down."""
    work = site.work[0]
    for cell in range(work.cell, work.cell + BUDGET):
        if work.done == 0:
            return FOUND
        if not can_log(buffer, site.progress):
            break
        work.cell += 1
        if site.marks[cell] == OUTSIDE:
            continue
        for heading in (EAST, SOUTH):
            is_inner = site.marks[neighbor_of(site, cell, heading)] != OUTSIDE
            if is_inner and not passages[cell] >> heading & 1:
                if below(chance, work.listed) < work.done:
                    knock_through(site, passages, cell, heading, buffer, LOOPS)
                    work.done -= 1
                work.listed -= 1
    return PAUSED
