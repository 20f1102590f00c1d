"""The generators of `clew.maze.generators` for any adjacency. Their sources are cited there.

Each kernel begins with every wall standing, every mark 0 and its `CarveProgress` zeroed, and
returns FOUND when it is done. Where it pauses never changes the maze. An *arc* is a side as one of
its two cells sees it.
"""

from typing import NamedTuple

import numpy as np

from clew.core.tiling import Tiling
from clew.grid.runtime.progress import SLOTS
from clew.grid.runtime.trace_buffer import Events, can_log, log
from clew.maze.generators.events import BEGINS, BORDERS, CARVES, LOOPS, RETREATS, SPARES, WANDERS
from clew.maze.generators.kruskal import root_of
from clew.maze.generators.state import BUDGET, CARVED, WAITING, CarveProgress
from clew.maze.generators.wilson import CARVING
from clew.native.arrays import Int32s, Ints, Records, UInt8s, UInt32s
from clew.native.bits import as_int64
from clew.native.kernel import FOUND, PAUSED, helper, kernel
from clew.native.records import records
from clew.native.rng import below

NONE = -1


class Carver(NamedTuple):
    first: Ints  # A cell's arcs are those from `first[cell]` to `first[cell + 1]`.
    targets: Ints  # Of each arc,
    sides: Ints  # and the side that it crosses.
    ends: Ints  # The two cells at each side.
    marks: UInt8s
    links: Int32s  # One for each cell.
    listed: Int32s  # Room for every cell, or every side.
    work: Records[CarveProgress]
    progress: Ints  # For the trace.


def new_carver(tiling: Tiling) -> Carver:
    ends, cells = np.ascontiguousarray(tiling.sides[: tiling.edges]), len(tiling)
    arcs = np.argsort(ends.ravel(), kind="stable")
    first = np.searchsorted(ends.ravel()[arcs], np.arange(cells + 1))
    links, listed = np.empty(cells, np.int32), np.empty(cells + tiling.edges, np.int32)
    scratch = np.zeros(cells, np.uint8), links, listed, records(CarveProgress, 1)
    targets = ends.ravel()[arcs ^ 1]
    return Carver(first, targets, arcs >> 1, ends, *scratch, np.zeros(SLOTS, np.int64))


@kernel
def backtracker(state: Carver, is_open: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """It stands on `work.cell`, and each cell links to the one that it was carved from."""
    work = state.work[0]
    if not work.done:
        work.cell, work.done = _begin_at(state, below(rng, len(state.marks)), buffer), 1
    for _ in range(BUDGET):
        if not can_log(buffer, state.progress):
            break
        cell = as_int64(work.cell)
        arc = _random_arc(state, cell, 0, rng)
        if arc != NONE:
            work.cell = ahead = as_int64(state.targets[arc])
            is_open[state.sides[arc]], state.marks[ahead], state.links[ahead] = 1, CARVED, cell
            _log(state, buffer, CARVES, cell, ahead)
        elif state.links[cell] == NONE:
            return FOUND
        else:
            work.cell = state.links[cell]
            _log(state, buffer, RETREATS, as_int64(work.cell), cell)
    return PAUSED


@kernel
def prim(state: Carver, is_open: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """`state.listed[: work.listed]` is the frontier, but for the neighbours of `work.cell`."""
    work, frontier = state.work[0], state.listed
    if not work.done:
        work.cell, work.done = _begin_at(state, below(rng, len(state.marks)), buffer), 1
    for _ in range(BUDGET):
        if not can_log(buffer, state.progress):
            break
        cell = as_int64(work.cell)
        for neighbor in state.targets[state.first[cell] : state.first[cell + 1]]:
            if state.marks[neighbor] == 0:
                state.marks[neighbor], frontier[work.listed] = WAITING, neighbor
                work.listed += 1
                _log(state, buffer, BORDERS, cell, neighbor)
        if not work.listed:
            return FOUND
        pick = below(rng, work.listed)
        work.listed -= 1
        work.cell = cell = as_int64(frontier[pick])
        frontier[pick] = frontier[work.listed]
        arc = _random_arc(state, cell, CARVED, rng)
        is_open[state.sides[arc]], state.marks[cell] = 1, CARVED
        _log(state, buffer, CARVES, state.targets[arc], cell)
    return PAUSED


@kernel
def kruskal(state: Carver, is_open: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """The sides of `state.listed` are shuffled as they are taken, and the first `work.done` are."""
    work, walls, links, count = state.work[0], state.listed, state.links, len(state.ends)
    if not work.listed:
        work.listed = 1
        links[:] = -1
        for side in range(count):
            walls[side] = side
    for index in range(work.done, min(work.done + BUDGET, count)):
        if not can_log(buffer, state.progress):
            break
        work.done += 1
        pick = index + below(rng, count - index)
        side, walls[pick] = walls[pick], walls[index]
        cell, neighbor = state.ends[side, 0], state.ends[side, 1]
        one, other = root_of(links, cell), root_of(links, neighbor)
        if one == other:
            _log(state, buffer, SPARES, cell, neighbor)
            continue
        large, small = (one, other) if links[one] <= links[other] else (other, one)
        links[large] += links[small]
        links[small] = large
        if not state.marks[cell]:
            _log(state, buffer, BEGINS, cell, cell)
        is_open[side], state.marks[cell], state.marks[neighbor] = 1, CARVED, CARVED
        _log(state, buffer, CARVES, cell, neighbor)
    return FOUND if work.done == count else PAUSED


@kernel
def wilson(state: Carver, is_open: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """The cells before `work.done` are carved. From that one a walk has come to `work.cell`, or
    with `work.listed` at CARVING the carving has. A cell links to the arc that it was last left by.
    """
    work, marks, first = state.work[0], state.marks, state.first
    if not marks[len(marks) // 2]:
        _begin_at(state, len(marks) // 2, buffer)
    for _ in range(BUDGET):
        if not can_log(buffer, state.progress):
            break
        cell = as_int64(work.cell)
        if marks[cell] == CARVED:
            if work.listed != CARVING:
                work.cell, work.listed = work.done, CARVING
            elif work.done + 1 < len(marks):
                work.done += 1
                work.cell, work.listed = work.done, 0
            else:
                return FOUND
        elif work.listed == CARVING:
            if cell == work.done:
                _log(state, buffer, BEGINS, cell, cell)
            work.cell = ahead = state.targets[state.links[cell]]
            is_open[state.sides[state.links[cell]]], marks[cell] = 1, CARVED
            _log(state, buffer, CARVES, cell, ahead)
        else:
            state.links[cell] = arc = first[cell] + below(rng, first[cell + 1] - first[cell])
            work.cell = ahead = state.targets[arc]
            if not marks[ahead]:
                _log(state, buffer, WANDERS, cell, ahead)
    return PAUSED


@kernel
def add_loops(state: Carver, is_open: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """From side `work.cell` on, `work.listed` walls stand, and `work.done` are to come down."""
    work = state.work[0]
    for side in range(work.cell, work.cell + BUDGET):
        if work.done == 0:
            return FOUND
        if not can_log(buffer, state.progress):
            break
        work.cell += 1
        if not is_open[side]:
            if below(rng, work.listed) < work.done:
                is_open[side] = 1
                work.done -= 1
                _log(state, buffer, LOOPS, state.ends[side, 0], state.ends[side, 1])
            work.listed -= 1
    return PAUSED


@helper
def _random_arc(state: Carver, cell: int, mark: int, rng: UInt32s) -> int:
    """One of those to a neighbour with this mark, or NONE."""
    count = 0
    for arc in range(state.first[cell], state.first[cell + 1]):
        count += as_int64(state.marks[state.targets[arc]] == mark)
    skipped = below(rng, count) if count else 0
    for arc in range(state.first[cell], state.first[cell + 1]):
        skipped -= as_int64(state.marks[state.targets[arc]] == mark)
        if skipped < 0:
            return arc
    return NONE


@helper
def _begin_at(state: Carver, cell: int, buffer: Events) -> int:
    state.marks[cell], state.links[cell] = CARVED, NONE
    _log(state, buffer, BEGINS, cell, cell)
    return cell


@helper
def _log(state: Carver, buffer: Events, event: int, parent: int, cell: int) -> None:
    log(buffer, state.progress, event, cell, parent, 0, 0.0)


GENERATORS = {"backtracker": backtracker, "kruskal": kruskal, "prim": prim, "wilson": wilson}
