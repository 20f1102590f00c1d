"""Of all the shortest paths, one with the fewest turns.

A best-first search first closes every cell of every shortest path. A step is *tight* if it lies on
a shortest path to the cell that it enters, and any chain of tight steps is a shortest path. Fewest
turns means fewest straight legs, so a breadth-first search goes back from the goals, a whole leg of
tight steps at a time. A node's `closed` bits are the headings in which a leg has crossed it.
"""

from clew.grid.best_first import Slate, step_cost
from clew.grid.compass import NOWHERE, offset_of
from clew.grid.terrain import Chart
from clew.grid.workspace import CELL, CLOSED, HEAD, SPAN, TAIL
from clew.native.bits import unsigned, wide
from clew.native.kernel import EXHAUSTED, FOUND, PAUSED, SLICE, kernel
from clew.native.records import Array

EVERY_HEADING = 0xFF


@kernel
def search(
    chart: Chart,
    costs: Array | None,
    uniform: float,
    tie: float,
    slate: Slate,
    nodes: Array,
    stamp: int,
    waiting: Array,
    progress: Array,
    start: int,
) -> int:
    """Find legs back to the start. At first, `waiting[: progress[TAIL]]` holds the goals."""
    distances, marks, mark_stamp = slate
    if progress[HEAD] == 0:
        for goal in waiting[: progress[TAIL]]:
            node = nodes[goal]
            node.stamp, node.heading, node.span, node.closed = stamp, NOWHERE, 0, EVERY_HEADING

    budget = 4 * SLICE
    while nodes[start].stamp != stamp:
        if progress[HEAD] == progress[TAIL]:
            return EXHAUSTED
        if budget <= 0:
            return PAUSED
        corner = wide(waiting[progress[HEAD]])
        progress[HEAD] += 1
        for heading in range(8):
            cell, span = corner, 0
            while chart.exits[cell] >> heading & 1:
                budget -= 1
                before = unsigned(cell + offset_of(heading, chart.width))
                if marks[before] < mark_stamp | CLOSED:
                    break
                distance = distances[before] + step_cost(costs, uniform, cell, heading)
                if distance > distances[cell] * (1 + tie):
                    break
                cell, span = before, span + 1
                node = nodes[cell]
                if node.stamp != stamp:
                    node.stamp, node.heading, node.span, node.closed = stamp, heading, span, 0
                    waiting[progress[TAIL]] = cell
                    progress[TAIL] += 1
                if node.closed >> heading & 1:
                    break
                node.closed |= 1 << heading
    progress[CELL], progress[SPAN] = start, 0
    return FOUND
