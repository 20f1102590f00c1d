"""Reducing a map to the biconnected components (blocks) that its paths run through.

A depth-first walk from the start lists the cells, and finds the pockets and the blocks from each
cell's `low` (Hopcroft and Tarjan). It never walks on from a goal, as a path ends there.

Hopcroft and Tarjan, "Algorithm 447: Efficient Algorithms for Graph Manipulation", 1973.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, NamedTuple

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.grid.model.directions import offset_of
from clew.grid.tables.graph import Graph
from clew.native.arrays import Bools, Int32s, Ints, Records
from clew.native.bits import as_int64, bit_count, lowest_bit, unsigned
from clew.native.kernel import FOUND, FULL, PAUSED, SLICE, helper, kernel
from clew.native.records import records

MAX_CELLS = 2**25  # In the list at once.
MAX_JUNCTIONS = 500_000
BUDGET = 8 * SLICE
NONE = -1
UNSEEN, IN_POCKET, UNSEEN_GOAL = 0, -1, -2  # Any other cell has its number in the list, from 1.


class Block(NamedTuple):
    """Its paths go from junction 0 to the first goal that they meet."""

    neighbors: Int32s  # For each junction, the far ends of up to four corridors, and then NONE.
    positions: Ints
    is_goal: Bools


class DfsCell:
    """A cell. Those that the walk came to through it follow it in the list, up to `stop`."""

    cell: Annotated[int, np.int32]
    parent: Annotated[int, np.int32]
    stop: Annotated[int, np.int32]
    low: Annotated[int, np.int32]  # The least number beside it or any of those.
    junction: Annotated[int, np.int32]  # Its own, or that at which its corridor begins.
    block: Annotated[int, np.int32]
    untried: Annotated[int, np.uint8]  # Exits.
    is_goal: Annotated[bool, np.bool_]


class Junction:
    cell: int
    block: int
    corridors: int
    is_goal: bool


class Progress:
    at: int
    listed: int
    first_door: int  # The least and the greatest number of a cell that leads into a goal.
    last_door: int
    junctions: int


def blocks_between(
    graph: Graph, start: int, goals: list[int], limits: Limits
) -> Iterator[Block] | None:
    """The blocks that have more than one corridor, or None if no goal can be reached."""
    numbers = np.zeros(graph.exits.size, np.int32)
    numbers[goals], numbers[start] = UNSEEN_GOAL, 1
    cells = records(DfsCell, min(graph.exits.size, 1 + MAX_CELLS))
    cells[1].cell, cells[1].untried = start, graph.exits[start]
    progress = records(Progress, 1)
    progress[0].at, progress[0].listed, progress[0].first_door = 1, 2, len(cells)
    while (outcome := _walk(graph, numbers, cells, progress)) == PAUSED:
        limits.check_time()
    if outcome == FULL:
        raise _too_large(f"{MAX_CELLS:,} cells")
    if not progress[0].last_door:
        return None

    junctions = records(Junction, min(progress[0].listed, MAX_JUNCTIONS))
    neighbors = np.full((len(junctions), 4), NONE, np.int32)
    progress[0].at = 1
    while (outcome := _contract(graph, numbers, cells, progress, junctions, neighbors)) == PAUSED:
        limits.check_time()
    if outcome == FULL:
        raise _too_large(f"{MAX_JUNCTIONS:,} junctions")
    return _split(junctions[: progress[0].junctions], neighbors, graph.width, limits)


def _too_large(limit: str) -> InputError:
    return InputError(
        f"the map is too wide or too long to count its paths: they may run through more than "
        f"{limit}; wall off a part of it, or list some paths instead"
    )


def _split(
    junctions: Records[Junction], neighbors: Int32s, width: int, limits: Limits
) -> Iterator[Block]:
    blocks = junctions["block"]
    by_block = 1 + np.argsort(blocks[1:], kind="stable")
    bounds = np.flatnonzero(np.diff(blocks[by_block], prepend=NONE, append=NONE)).tolist()
    renumbered = np.full(len(junctions) + 1, NONE, np.int32)  # The last is for NONE itself.
    for first, stop in pairwise(bounds):
        limits.check_time()
        entrance = neighbors[by_block[first], 0]  # The walk came from there.
        if stop - first == 1 and np.count_nonzero(neighbors[by_block[first]] == entrance) == 1:
            continue
        members = np.append(entrance, by_block[first:stop])
        renumbered[members] = np.arange(len(members))
        inside = renumbered[neighbors[members]]
        renumbered[members] = NONE
        is_goal = junctions["is_goal"][members] != 0
        if stop < len(by_block):
            is_goal = members == neighbors[by_block[stop], 0]
        positions = np.stack(np.divmod(junctions["cell"][members], width), axis=1) - 1
        yield Block(-np.sort(-inside), positions, is_goal)


@kernel
def _walk(
    graph: Graph, numbers: Int32s, cells: Records[DfsCell], progress: Records[Progress]
) -> int:
    """List the cells that are in no pocket. A pocket is the tail of the list when it is found."""
    walk = progress[0]
    for _ in range(BUDGET):
        at = unsigned(walk.at)
        here = cells[at]
        if here.untried:
            ahead = unsigned(here.cell + offset_of(lowest_bit(here.untried), graph.width))
            here.untried &= here.untried - 1
            number = as_int64(numbers[ahead])
            if number == IN_POCKET:
                continue
            if number <= UNSEEN:
                if walk.listed == len(cells):
                    return FULL
                new = cells[walk.listed]
                new.cell, new.parent, new.low, new.stop = ahead, at, at, 0
                new.untried, new.is_goal = graph.exits[ahead], number == UNSEEN_GOAL
                numbers[ahead] = number = walk.listed
                walk.listed += 1
                walk.at = at if new.is_goal else number
            here.low = min(here.low, number)
            if cells[number].is_goal:
                walk.first_door, walk.last_door = min(walk.first_door, at), max(walk.last_door, at)
        elif at == 1:
            return FOUND
        elif here.low >= here.parent and walk.last_door < at and walk.listed > at:
            walk.listed -= 1
            numbers[cells[walk.listed].cell] = IN_POCKET
        else:
            here.stop, walk.at = walk.listed, here.parent
            cells[here.parent].low = min(cells[here.parent].low, here.low)
    return PAUSED


@kernel
def _contract(
    graph: Graph,
    numbers: Int32s,
    cells: Records[DfsCell],
    progress: Records[Progress],
    junctions: Records[Junction],
    neighbors: Int32s,
) -> int:
    """Go down the list, and join each cell to those beside it that come earlier."""
    walk = progress[0]
    for at in range(walk.at, min(walk.at + BUDGET, walk.listed)):
        walk.at += 1
        here = cells[at]
        parent = cells[here.parent]
        holds_every_door = at <= walk.first_door and walk.last_door < here.stop
        here.block = parent.block + as_int64(holds_every_door and here.low >= here.parent)
        here.junction = parent.junction
        ways = _ways_on(graph, numbers, here.cell)
        if at == 1 or here.is_goal or bit_count(ways) > 2:
            if walk.junctions == len(junctions):
                return FULL
            here.junction, new = walk.junctions, junctions[walk.junctions]
            new.cell, new.block, new.is_goal = here.cell, here.block, here.is_goal
            walk.junctions += 1
            if at > 1:
                _join(junctions, neighbors, here.junction, parent.junction)
        while ways:
            number = as_int64(numbers[here.cell + offset_of(lowest_bit(ways), graph.width)])
            ways &= ways - 1
            other = cells[number]
            if number < at and number != here.parent and not (here.is_goal and other.is_goal):
                _join(junctions, neighbors, here.junction, other.junction)
    return FOUND if walk.at == walk.listed else PAUSED


@helper
def _ways_on(graph: Graph, numbers: Int32s, cell: int) -> int:
    """A cell's exits to listed cells."""
    ways = 0
    for heading in range(0, 8, 2):
        ways |= as_int64(numbers[cell + offset_of(heading, graph.width)] > 0) << heading
    return ways & as_int64(graph.exits[cell])


@helper
def _join(junctions: Records[Junction], neighbors: Int32s, one: int, other: int) -> None:
    for near, far in ((one, other), (other, one)):
        neighbors[near, junctions[near].corridors] = far
        junctions[near].corridors += 1
