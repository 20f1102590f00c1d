"""Precomputed jump distances for jump point search, as in JPS+.

Of all the shortest paths that differ only in the order of their steps, the search follows one:
that which takes its *sweeping* steps first. Diagonals sweep; without diagonals, north and south
do. A sweep branches to both sides at every cell. Any other heading is a *ray*, which runs straight
on. Either turns off its course only where a wall kept the cell behind from turning there already,
and such a cell is a *jump point*.

`jumps[cell, heading // 2]` is the number of steps along a ray to its next jump point, or, where
there is none, minus the number of steps that fit before a wall. Sweeps have no entries: theirs
would depend on a whole quarter of the map, and so make an edit slow.

Harabor and Grastien, "Improving Jump Point Search", 2014.
"""

from functools import cache

import numpy as np

from clew.grid.model.directions import NORTH, NOWHERE, SOUTH
from clew.grid.tables.graph import Graph
from clew.native.arrays import UInt8s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import direct_call, helper, kernel

LONGEST = 32767  # A longer ray is cut by a dummy jump point.
ALL_EXITS = 0xFF


def rays(diagonal: bool) -> range:
    return range(0, 8, 2) if diagonal else range(2, 8, 4)


@cache
def successor_table(diagonal: bool) -> UInt8s:
    """`[heading, exits of the cell behind]` gives the headings worth taking next, a bit each."""
    notch = 1 if diagonal else 2
    table = np.full((NOWHERE + 1, 256), ALL_EXITS, np.uint8)
    behind = np.arange(256)
    for heading in range(8):
        successors = np.full(256, 1 << heading)
        sweeps = heading % 2 if diagonal else heading in (NORTH, SOUTH)
        for side in (-1, 1):
            slant = 1 << (heading + side * notch) % 8
            square = 1 << (heading + side * 2) % 8
            successors |= np.where(behind & slant, slant if sweeps else 0, slant | square)
        table[heading] = successors
    return table


@helper
def _jump(graph: Graph, cell: int, heading: int, offset: int) -> int:
    """A cell's entry, given that of the cell ahead."""
    exits, jumps, successors, _, _ = graph
    here = as_int64(exits[cell])
    ahead = unsigned(cell + offset)
    beyond = as_int64(jumps[ahead, heading >> 1])
    steps = min(beyond + 1, LONGEST) if beyond > 0 else beyond - 1
    if steps < -LONGEST:
        steps = LONGEST
    if as_int64(successors[heading, here]) & as_int64(exits[ahead]) & ~(1 << heading):
        steps = 1
    return steps if here >> heading & 1 else 0


@kernel
def fill(graph: Graph, heading: int, offset: int, first: int, stop: int) -> None:
    """Work out a range of cells' entries. Those of the cells ahead of the range are ready."""
    heading = unsigned(heading)
    for index in range(stop - first):
        cell = unsigned(first + index if offset < 0 else stop - 1 - index)
        graph.jumps[cell, heading >> 1] = _jump(graph, cell, heading, offset)


@kernel
def repair_lines(
    graph: Graph, heading: int, offset: int, corner: int, across: int, lines: int, length: int
) -> None:
    """Repair the entries of parallel lines after the exits changed in a rectangle.

    The rectangle starts at `corner`, on its side that faces `heading`, and has so many `lines` of
    some `length`, each `across` from the last. Behind it a line is repaired until it agrees.
    """
    for line in range(lines):
        cell = corner + line * across
        steps = 0
        while True:
            entry = _jump(graph, cell, heading, offset)
            if steps >= length and entry == graph.jumps[cell, heading >> 1]:
                break
            graph.jumps[cell, heading >> 1] = entry
            cell -= offset
            steps += 1


repair = direct_call(repair_lines)  # From Python.
