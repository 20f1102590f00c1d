"""Choosing the order in which a block is swept, and refusing a block that is too wide.

Rooms are best swept by rows or columns. Winding passages need a sweep that follows them, for which
greedy ones are tried from several junctions, while trying is far cheaper than counting.
"""

import math
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.grid.counting.graph_reduction import NONE, Block
from clew.grid.counting.simpath import SLOTS
from clew.native.arrays import Int32s, Ints

MAX_WIDTH = 17
GROWTH = 3.0  # Of the number of states, for each junction on the frontier.
# The width added by a second corridor into a frontier junction, and by an endpoint behind it.
EXTRA_CORRIDOR, END = 0.25, 0.5
STATES_A_STEP = 30_000  # So many, by the estimate, take ten times as long as a greedy step.
GREEDY_STEPS = 60_000  # No more greedy sweeps are begun after so many steps.


class VertexOrder(NamedTuple):
    states: float  # A rough estimate, in all.
    width: int
    order: Ints


def best_order(block: Block, limits: Limits) -> Ints:
    rows, cols = block.positions.T
    tried: list[VertexOrder] = []
    for keys in ((cols, rows), (rows, cols)):
        tried += _both_ways(block, np.lexsort(keys), limits)
    best, steps = min(tried, key=_rank), 0
    for first, rng in _beginnings(block):
        if steps > GREEDY_STEPS or best.states < STATES_A_STEP * (steps + len(rows)):
            break
        order = _greedy(block, first, rng, limits)
        steps += len(order)
        if len(order) == len(rows):
            best = min(best, *_both_ways(block, np.array(order), limits), key=_rank)
    if best.width > MAX_WIDTH:
        (top, left), (bottom, right) = block.positions.min(axis=0), block.positions.max(axis=0)
        raise InputError(
            f"the map is too wide to count its paths: between ({top}, {left}) and ({bottom}, "
            f"{right}), the narrowest sweep found has {best.width:,} ways side by side. Each one "
            f"triples the work, and the limit is {MAX_WIDTH}; wall off a part of it, or list some "
            "paths instead"
        )
    return best.order


def _rank(order: VertexOrder) -> tuple[float, int]:
    return order.states, order.width


def _both_ways(block: Block, order: Ints, limits: Limits) -> Iterator[VertexOrder]:
    for each in (order, order[::-1]):
        limits.check_time()
        yield _measured(block, each)


def _measured(block: Block, order: Ints) -> VertexOrder:
    size = len(order)
    turns = np.full(size + 1, size, np.int32)  # The last is for NONE.
    turns[order] = np.arange(size)
    own, beside = turns[:size], turns[block.neighbors.T]

    def open_at_each_turn(opened: Int32s, closed: Int32s) -> Ints:
        return np.cumsum(np.bincount(opened, minlength=size) - np.bincount(closed, minlength=size))

    frontier = open_at_each_turn(np.minimum(beside.min(axis=0), own), own)
    corridors = open_at_each_turn(np.minimum(beside, own).ravel(), np.tile(own, 4))
    widths = np.add(frontier, EXTRA_CORRIDOR * (corridors - frontier), dtype=np.float64)
    width = int(widths.max())
    if width > MAX_WIDTH:
        return VertexOrder(math.inf, width, order)
    for end in (own[0], own[block.is_goal].min()):
        widths[end:] += END
    return VertexOrder((GROWTH**widths).sum(), width, order)


def _beginnings(block: Block) -> Iterator[tuple[int, Random]]:
    rng = Random(0)  # The same on every run, so that a map is always counted or always refused.
    yield 0, rng
    yield int(block.is_goal.argmax()), rng
    while True:
        yield int(rng.random() * len(block.neighbors)), rng


def _greedy(block: Block, first: int, rng: Random, limits: Limits) -> list[int]:
    """Always settle the junction that adds fewest to the frontier, and of those one that has
    waited long. The order is cut short if the frontier outgrows a state.
    """
    order: list[int] = []
    seen = {NONE, first}
    unseen_beside = {first: set(block.neighbors[first].tolist()) - seen}  # Keyed by the frontier.
    arrivals, patience = {first: 0.0}, 4 + 60 * rng.random()
    while 0 < len(unseen_beside) < SLOTS:
        limits.check_time()
        order.append(min(arrivals, key=lambda each: len(unseen_beside[each]) + arrivals[each]))
        del arrivals[order[-1]]
        fresh = unseen_beside.pop(order[-1])
        seen |= fresh
        for junction in sorted(fresh):
            neighbors = set(block.neighbors[junction].tolist())
            unseen_beside[junction] = neighbors - seen
            arrivals[junction] = len(order) / patience
            for neighbor in neighbors & unseen_beside.keys():
                unseen_beside[neighbor].discard(junction)
    return order
