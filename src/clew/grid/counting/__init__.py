"""Counting the paths of a 4-way map without listing them, by Knuth's Simpath.

`junctions` boils the map down to blocks, `sweeps` finds an order for each, and `frontier` counts.

Glossary
    pocket    A part of the map with one way in and no goal. No path enters it; a dead end is one.
    junction  An end, or a cell with three or four ways on once the pockets are gone.
    corridor  What joins two junctions. Its length does not matter to a count.
    block     The junctions from one that every path passes to the next. Their counts multiply.
    sweep     An order in which to settle a block's junctions, each with the corridors onward.
    frontier  The junctions that are not settled, but have a corridor from one that is.
    width     The size of the frontier. Each one more takes about three times the time and memory.
    piece     A stretch of path through settled corridors.
    state     How pieces meet the frontier. All ways to one state have the same ways to go on.
"""

from clew.errors import Stopped
from clew.grid.counting.frontier import count_along
from clew.grid.counting.junctions import blocks_between
from clew.grid.counting.sweeps import best_sweep
from clew.grid.terrain import Terrain
from clew.search.limits import Meter


def count_paths(terrain: Terrain, start: int, goals: list[int], meter: Meter) -> int:
    if start in goals:
        return 1
    count = 0
    try:
        if (blocks := blocks_between(terrain.chart(meter), start, goals, meter)) is None:
            return 0
        count = 1  # Each block has a way through, so this is always a lower bound.
        # Every block is planned first, so that one too wide is refused before any long work.
        for block, sweep in [(block, best_sweep(block, meter)) for block in blocks]:
            count *= count_along(block, sweep, meter)
    except Stopped as stop:
        stop.count, stop.stats = count, meter.stats()
        raise
    return count
