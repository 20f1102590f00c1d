"""Counting the paths of a 4-way map without listing them, by Knuth's Simpath.

`graph_reduction` cuts the map into blocks, `vertex_order` orders each, and `simpath` counts.

Notation
    pocket    A part of the map with one way in and no goal. No path enters it; a dead end is one.
    junction  An endpoint, or a cell with three or four ways on once the pockets are gone.
    corridor  What joins two junctions. Its length does not matter to a count.
    block     The junctions from one that every path passes to the next. Their counts multiply.
    sweep     An order in which to settle a block's junctions, each with the corridors onward.
    frontier  The junctions that are not settled, but have a corridor from one that is.
    width     The size of the frontier. Each one more takes about three times the time and memory.
    piece     A stretch of path through settled corridors.
    state     How pieces meet the frontier. All ways to one state have the same ways to go on.
"""

from clew.core.errors import Stopped
from clew.core.limits import Meter
from clew.grid.counting.graph_reduction import blocks_between
from clew.grid.counting.simpath import count_along
from clew.grid.counting.vertex_order import best_order
from clew.grid.tables.move_tables import MoveTables


def count_paths(tables: MoveTables, start: int, goals: list[int], meter: Meter) -> int:
    if start in goals:
        return 1
    count = 0
    try:
        if (blocks := blocks_between(tables.graph(meter), start, goals, meter)) is None:
            return 0
        count = 1  # Each block has a way through, so this is always a lower bound.
        # Every block is planned first, so that one too wide is refused before any long work.
        for block, order in [(block, best_order(block, meter)) for block in blocks]:
            count *= count_along(block, order, meter)
    except Stopped as stop:
        stop.count, stop.stats = count, meter.stats()
        raise
    return count
