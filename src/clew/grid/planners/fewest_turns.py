"""Of all the shortest paths, one with the fewest turns.

A best-first search first closes every cell of every shortest path. A step is *tight* if it lies on
a shortest path to the cell that it enters, and any chain of tight steps is a shortest path. Fewest
turns means fewest straight legs, so a breadth-first search goes back from the goals, a whole leg of
tight steps at a time. A node's `closed` bits are the headings in which a leg has crossed it.
"""

from clew.grid.model.directions import NOWHERE, offset_of, step_cost
from clew.grid.runtime.progress import CELL, HEAD, SPAN, TAIL
from clew.grid.runtime.workspace import CLOSED, Node, SearchState
from clew.grid.tables.graph import Graph
from clew.native.arrays import Floats, Int32s, Ints, Records
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, PAUSED, SLICE, kernel

EVERY_HEADING = 0xFF


@kernel
def search(
    graph: Graph,
    costs: Floats | None,
    uniform: float,
    tie: float,
    state: SearchState,
    nodes: Records[Node],
    stamp: int,
    queue: Int32s,
    progress: Ints,
    start: int,
) -> int:
    """Find legs back to the start. At first, `queue[: progress[TAIL]]` holds the goals."""
    distances, marks, mark_stamp = state
    if progress[HEAD] == 0:
        for goal in queue[: progress[TAIL]]:
            node = nodes[goal]
            node.stamp, node.heading, node.span, node.closed = stamp, NOWHERE, 0, EVERY_HEADING

    budget = 4 * SLICE
    while nodes[start].stamp != stamp:
        if progress[HEAD] == progress[TAIL]:
            return EXHAUSTED
        if budget <= 0:
            return PAUSED
        corner = as_int64(queue[progress[HEAD]])
        progress[HEAD] += 1
        for heading in range(8):
            cell, span = corner, 0
            while graph.exits[cell] >> heading & 1:
                budget -= 1
                before = unsigned(cell + offset_of(heading, graph.width))
                if marks[before] < mark_stamp | CLOSED:
                    break
                distance = distances[before] + step_cost(costs, uniform, cell, heading)
                if distance > distances[cell] * (1 + tie):
                    break
                cell, span = before, span + 1
                node = nodes[cell]
                if node.stamp != stamp:
                    node.stamp, node.heading, node.span, node.closed = stamp, heading, span, 0
                    queue[progress[TAIL]] = cell
                    progress[TAIL] += 1
                if node.closed >> heading & 1:
                    break
                node.closed |= 1 << heading
    progress[CELL], progress[SPAN] = start, 0
    return FOUND
