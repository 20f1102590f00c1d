"""Choosing the order in which a block is swept, and refusing a block that is too wide.

Rooms are best swept by rows or columns. Winding passages need a sweep that follows them, for which
greedy ones are tried from several junctions, while trying is far cheaper than counting.
"""

import math
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from clew.errors import InputError
from clew.grid.counting.frontier import SLOTS
from clew.grid.counting.junctions import NONE, Block
from clew.native.records import Array
from clew.search.limits import Limits

MAX_WIDTH = 17
GROWTH = 3.0  # Of the number of states, for each junction on the frontier.
# A second corridor into a junction of the frontier, and an end behind it, count as so much width.
EXTRA_CORRIDOR, END = 0.25, 0.5
STATES_A_STEP = 30_000  # So many, by the estimate, take ten times as long as a greedy step.
GREEDY_STEPS = 60_000  # No more greedy sweeps are begun after so many steps.


class Sweep(NamedTuple):
    states: float  # A rough estimate, in all.
    width: int
    order: Array


def best_sweep(block: Block, limits: Limits) -> Array:
    rows, cols = block.positions.T
    tried: list[Sweep] = []
    for keys in ((cols, rows), (rows, cols)):
        tried += _both_ways(block, np.lexsort(keys), limits)
    best, steps = min(tried, key=_rank), 0
    for first, chance in _beginnings(block):
        if steps > GREEDY_STEPS or best.states < STATES_A_STEP * (steps + len(rows)):
            break
        order = _greedy(block, first, chance, limits)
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


def _rank(sweep: Sweep) -> tuple[float, int]:
    return sweep.states, sweep.width


def _both_ways(block: Block, order: Array, limits: Limits) -> Iterator[Sweep]:
    for each in (order, order[::-1]):
        limits.check_time()
        yield _measured(block, each)


def _measured(block: Block, order: Array) -> Sweep:
    size = len(order)
    turns = np.full(size + 1, size, np.int32)  # The last is for NONE.
    turns[order] = np.arange(size)
    own, beside = turns[:size], turns[block.neighbors.T]

    def open_at_each_turn(opened: Array, closed: Array) -> Array:
        return np.cumsum(np.bincount(opened, minlength=size) - np.bincount(closed, minlength=size))

    frontier = open_at_each_turn(np.minimum(beside.min(axis=0), own), own)
    corridors = open_at_each_turn(np.minimum(beside, own).ravel(), np.tile(own, 4))
    widths = frontier + EXTRA_CORRIDOR * (corridors - frontier)
    width = int(widths.max())
    if width > MAX_WIDTH:
        return Sweep(math.inf, width, order)
    for end in (own[0], own[block.is_goal].min()):
        widths[end:] += END
    return Sweep((GROWTH**widths).sum(), width, order)


def _beginnings(block: Block) -> Iterator[tuple[int, Random]]:
    chance = Random(0)  # The same on every run, so that a map is always counted or always refused.
    yield 0, chance
    yield int(block.is_goal.argmax()), chance
    while True:
        yield int(chance.random() * len(block.neighbors)), chance


def _greedy(block: Block, first: int, chance: Random, limits: Limits) -> list[int]:
    """Always settle the junction that adds fewest to the frontier, and of those one that has
    waited long. The order is cut short if the frontier outgrows a state.
    """
    order: list[int] = []
    seen = {NONE, first}
    unseen_beside = {first: set(block.neighbors[first].tolist()) - seen}  # Keyed by the frontier.
    arrivals, patience = {first: 0.0}, 4 + 60 * chance.random()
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
