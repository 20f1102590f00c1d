"""A*, Dijkstra's algorithm and breadth-first search on any graph: one loop, in three orders.

With no targets it settles all that it can reach, which on the reversed graph gives a flow field.
With a turn cost it searches states of a node and a direction, `node << TURN_BITS | step`.

Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of Minimum Cost Paths",
1968.
Dijkstra, "A Note on Two Problems in Connexion with Graphs", 1959.
Dinitz, "Economical Algorithms for Finding Shortest Paths in a Network", 1978.
Moore, "The Shortest Path Through a Maze", 1959.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from clew.core.limits import Limits
from clew.core.status import Stats
from clew.core.trace.events import ENTER, EVENT, GOAL, REACH, Events
from clew.graph.adjacency import NO_STEP, Graph, Steps, kind_of, round_corners, slot_at, step_cost
from clew.graph.heuristic import Aim, Metric, estimate, take_aim
from clew.graph.workspace import (
    ARRIVAL_MASK,
    AT_SOURCE,
    BLOCKED,
    BY_PARENT,
    CLOSED,
    EXPANDED,
    GENERATED,
    LISTED,
    LOGGED,
    SEEDED,
    STATE,
    Meeting,
    Progress,
    Settled,
    Workspace,
)
from clew.native.arrays import Floats, Ints, Records, UInt16s, UInt32s
from clew.native.bits import as_int64, float_bits, highest_bit, lowest_bit, prefetch, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, SLICE, direct_call, helper, kernel
from clew.native.radix_heap import RadixHeap, clear, grown, has_room, pop, push, size
from clew.native.records import Array, doubled, records

# This puts a whole number in a float's lowest bits, which the open list sorts with least work.
WHOLE_BIAS = 2.0**52
DIAGONALS = 0b10101010  # Of a square's eight steps.
BUFFER_EVENTS = 2**15
NO_NODES: Ints = np.zeros(0, np.int64)
NO_EVENTS = np.zeros(0, EVENT)
NO_METRIC = records(Metric, 1)

# An event's `phrase` indexes these, and its `move` is a step, NO_STEP or AT_SOURCE.
STARTS, REACHES, IMPROVES, EXPANDS, ARRIVES = range(5)
PHRASES = (
    (REACH, "starts from {state}"),
    (REACH, "reaches {state} at cost {cost}"),
    (REACH, "finds a cheaper way to {state}, at cost {cost}"),
    (ENTER, "looks round from {state}"),
    (GOAL, "{state} is a goal, at cost {cost}"),
)


class Query(NamedTuple):
    """What a search looks for. Its arrays are contiguous."""

    sources: Ints  # Distinct states.
    targets: Ints = NO_NODES  # Sorted nodes.
    blocked: Ints = NO_NODES  # Nodes that are walls to this search alone.
    ceiling: float = math.inf  # No path may cost more.
    is_whole: bool = False  # Every cost is a whole number, which is quicker to sort.
    fifo: bool = False  # Breadth-first: states leave the open list in the order that they came.
    lists: bool = False  # Keep a list of all that is settled.
    # Costs this close may be settled in any order, which is quicker to sort. That is safe with no
    # heuristic and no target, if it is less than any edge costs.
    grain: float = 0.0


class Tree(NamedTuple):
    """A workspace's arrays, as kernels take them."""

    distances: Floats
    marks: UInt16s
    parents: UInt32s
    stamp: int


class Opposite(NamedTuple):
    """The other half of a bidirectional search. With a stamp of 0, there is none."""

    distances: Floats
    marks: UInt16s
    stamp: int
    meetings: Records[Meeting]


NO_OPPOSITE = Opposite(np.zeros(0), np.zeros(0, np.uint16), 0, records(Meeting, 1))


def turn_bits(steps: Steps) -> int:
    return (len(steps.lengths) - 1).bit_length()


class Search:
    """One search, which owns its workspace until its results have been read."""

    def __init__(
        self, graph: Graph, space: Workspace, query: Query, turn_cost: float | None = None
    ) -> None:
        space.restart()
        self._graph, self._space, self._query, self._turn_cost = graph, space, query, turn_cost
        self._tree = Tree(space.distances, space.marks, space.parents, space.stamp)
        self._metric: Records[Metric] = NO_METRIC
        self._aim = space.no_aim
        self._opposite = NO_OPPOSITE
        self.expanded = 0

    def guide(self, metric: Records[Metric], cheapest: float) -> None:
        """Make it A*, on a lattice where no step costs less than `cheapest` for its length."""
        self._metric, self._aim = metric, self._space.aim
        take_aim(metric, self._aim, cheapest, self._query.targets, self._graph.arcs.listed)

    def oppose(self, other: Workspace, meetings: Records[Meeting]) -> None:
        """Make it half of a bidirectional search, whose other half has begun in this workspace."""
        self._opposite = Opposite(other.distances, other.marks, other.stamp, meetings)

    def run(self, limits: Limits, record: Callable[[Events], None] | None = None) -> int | None:
        """The state in which it meets a target, if it does. `record` is given events in batches."""
        space, degree = self._space, self._graph.arcs.degree
        events = NO_EVENTS if record is None else np.zeros(BUFFER_EVENTS + degree, EVENT)
        while True:
            limits.check(self.expanded)
            outcome = self.advance(min(self.expanded + SLICE, limits.max_nodes), events)
            if record is not None:
                record(events[: space.counters[LOGGED]])
                space.counters[LOGGED] = 0
            if outcome < PAUSED:
                return space.counters.item(STATE) if outcome == FOUND else None

    def advance(self, stop_at: int, events: Events = NO_EVENTS) -> int:
        """One call of the kernel, up to so many expansions in all. It grows whatever fills up."""
        graph, space = self._graph, self._space
        outcome = _entry(_search, graph.exits.dtype, graph.costs.dtype)(
            *(graph, self._query, self._metric, self._aim, self._tree, self._opposite),
            *(space.open_list, space.progress, space.settled, events, stop_at, self._turn_cost),
        )
        self.expanded = space.counters.item(EXPANDED)
        if outcome == FULL:
            if space.counters[LISTED] == len(space.settled):
                space.settled = doubled(space.settled)
            waiting = space.open_list.buckets["count"][0] + graph.arcs.degree + ARRIVAL_MASK
            if 2 * waiting > len(space.open_list.entries):
                space.open_list = grown(space.open_list)
        return outcome

    @property
    def is_seeded(self) -> bool:
        query = self._query
        return self._space.counters.item(SEEDED) == len(query.blocked) + len(query.sources)

    def stats(self, limits: Limits) -> Stats:
        slot = self._space.counters.item
        return Stats(slot(EXPANDED), slot(GENERATED), 0, limits.seconds())

    def path(self, state: int, limits: Limits) -> Ints:
        """The states from a source to a settled one."""
        return self.states_back_from(state, limits)[::-1]

    def cost(self, state: int) -> float:
        return self._tree.distances.item(state)

    def settled(self) -> Array:
        """The `Settled` records of a query that lists, in their order. They are not a copy."""
        return self._space.settled[: self._space.counters.item(LISTED)]

    def states_back_from(self, state: int, limits: Limits) -> Ints:
        """The path from a settled state back to its source. Several threads may ask at once."""
        pieces, room = [], 1024
        while state >= 0:
            limits.check_time()
            piece = np.empty(room, np.int64)
            count, state = _read_back(self._graph.steps, self._tree, state, piece)
            pieces.append(piece[:count])
            room = min(4 * room, 64 * SLICE)
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)

    def parents(self, states: Ints) -> Ints:
        """Of each state that was reached. Any other, and a source, is its own."""
        parents = states.copy()
        _to_parents(self._graph.steps, self._tree, parents)
        return parents


@cache
def _entry(compiled: Callable[..., int], *_types: object) -> Callable[..., int]:
    return direct_call(compiled)


@kernel
def _search(
    graph: Graph,
    query: Query,
    metrics: Records[Metric],
    aims: Records[Aim],
    tree: Tree,
    opposite: Opposite,
    open_list: RadixHeap,
    counters: Records[Progress],
    settled: Records[Settled],
    events: Events,
    stop_at: int,
    turn_cost: float | None,
) -> int:
    """Search until a target is met, or no path within the ceiling is left."""
    distances, marks, parents, stamp = tree
    steps, arcs, metric, aim, progress = graph.steps, graph.arcs, metrics[0], aims[0], counters[0]
    bits = 0 if turn_cost is None else highest_bit(len(steps.lengths) - 1) + 1
    degree = ARRIVAL_MASK + arcs.degree
    bias = WHOLE_BIAS if query.is_whole or query.grain else 0.0
    scale = 1 / query.grain if query.grain else 1.0
    if progress.seeded == 0:
        clear(open_list)
    for node in query.blocked[progress.seeded : progress.seeded + 64 * SLICE]:
        for state in range(node << bits, node + 1 << bits):
            marks[state] = stamp | CLOSED | BLOCKED
        progress.seeded += 1
    if progress.seeded < len(query.blocked):
        return PAUSED
    for state in query.sources[progress.seeded - len(query.blocked) :]:
        if not (has_room(open_list, 1) and _can_log(events, progress, 1)):
            return FULL
        if marks[state] < stamp and graph.free[state >> bits]:
            distances[state], marks[state] = 0.0, stamp | AT_SOURCE
            push(open_list, 0, state)
            _log(events, progress, STARTS, state >> bits, state >> bits, AT_SOURCE, 0.0)
        progress.seeded += 1

    while size(open_list):
        if progress.expanded >= stop_at:
            return PAUSED
        if not (has_room(open_list, degree) and _can_log(events, progress, degree)):
            return FULL
        if progress.listed == len(settled):
            return FULL
        state = unsigned(pop(open_list))
        if marks[state] & CLOSED:
            continue
        marks[state] |= CLOSED
        progress.expanded += 1
        node, facing, so_far = unsigned(state >> bits), state & (1 << bits) - 1, distances[state]
        if opposite.stamp and _have_met(opposite, graph.backward, node, so_far, query.grain):
            return FOUND
        is_target = _is_among(node, query.targets)
        if query.lists or len(events):
            parent = _parent_of(steps, tree, state) >> bits
            if query.lists:
                entry = settled[progress.listed]
                entry.state, entry.parent, entry.cost = state, parent, so_far
                progress.listed += 1
            move = _step_between(steps, parent, node)
            _log(events, progress, EXPANDS, node, parent, move, so_far)
            if is_target:
                _log(events, progress, ARRIVES, node, parent, move, so_far)
        if is_target:
            progress.state = state
            return FOUND

        kind, slot = kind_of(steps, node), slot_at(arcs, node)
        open_steps = as_int64(graph.exits[node])
        if len(query.blocked) and len(steps.corners):
            open_steps = _past_blocked(steps, tree, node, kind, open_steps, bits)
        open_steps &= ~arcs.slots[slot].replaced

        # No processor can guess which steps give a better path, so that is found without branches.
        bound = math.inf if query.fifo else so_far
        if turn_cost is not None:
            better = open_steps  # Each is tested below, once its turn has been priced.
        elif len(steps.lengths) == 6:  # A fixed count is unrolled.
            better = open_steps & _improved(graph, tree, node, kind, bound, range(6))
        elif len(steps.lengths) == 8 and open_steps & DIAGONALS == 0:
            better = open_steps & _improved(graph, tree, node, kind, bound, range(0, 8, 2))
        else:
            every = range(len(steps.lengths))
            better = open_steps & _improved(graph, tree, node, kind, bound, every)

        number, last = arcs.slots[slot].first, arcs.slots[slot + 1].first
        while better or number < last:
            if better:
                arrival = step = lowest_bit(better)
                better &= better - 1
                neighbor = unsigned(node + steps.offsets[kind, step])
                price = step_cost(graph, node, neighbor, step)
            else:
                arc = arcs.listed[number]
                number += 1
                arrival, step, neighbor, price = BY_PARENT, arc.step, unsigned(arc.target), arc.cost
                if not graph.free[neighbor]:
                    continue
            child, cost = _turned(neighbor, step, facing, bits, turn_cost)
            distance = so_far + (cost + price)
            if not _improves(tree, child, bound + (cost + price)):  # Two edges may share ends.
                continue
            total = distance + estimate(metric, aim, neighbor)
            if total > query.ceiling:
                continue
            phrase = IMPROVES if marks[child] >= stamp else REACHES
            if turn_cost is not None or arrival == BY_PARENT:
                arrival, parents[child] = BY_PARENT, state
            distances[child], marks[child] = distance, stamp | arrival
            progress.generated += 1
            key = progress.generated if query.fifo else float_bits(total * scale + bias)
            push(open_list, key, child)
            prefetch(graph.exits, neighbor)
            prefetch(distances, 2 * child - state)  # The frontier is on its way there.
            prefetch(marks, 2 * child - state)
            prefetch(graph.costs, 2 * neighbor - node & graph.cost_mask)
            _log(events, progress, phrase, neighbor, node, step, distance)
    return EXHAUSTED


@helper
def _have_met(opposite: Opposite, backward: bool, node: int, so_far: float, grain: float) -> bool:
    """Note any path through a node that is being settled. Could no other still be cheaper?"""
    meeting = opposite.meetings[0]
    if opposite.marks[node] >= opposite.stamp and so_far + opposite.distances[node] < meeting.cost:
        meeting.cost, meeting.node = so_far + opposite.distances[node], node
    meeting.radii[as_int64(backward)] = so_far - grain
    return bool(meeting.radii[0] + meeting.radii[1] >= meeting.cost)


@helper
def _improved(graph: Graph, tree: Tree, node: int, kind: int, so_far: float, steps: range) -> int:
    """The steps that would give a neighbour a better path, if they are open: a bit for each."""
    better = 0
    for step in steps:
        neighbor = unsigned(node + graph.steps.offsets[kind, unsigned(step)])
        distance = so_far + step_cost(graph, node, neighbor, unsigned(step))
        better |= as_int64(_improves(tree, neighbor, distance)) << step
    return better


@helper
def _turned(
    neighbor: int, step: int, facing: int, bits: int, turn_cost: float | None
) -> tuple[int, float]:
    """The state after a move, and the cost of turning to make it. A portal keeps the heading."""
    if turn_cost is None:
        return neighbor, -0.0
    heading = facing if step == NO_STEP else step
    return unsigned(neighbor << bits | heading), turn_cost * (heading != facing)


@helper
def _improves(tree: Tree, state: int, distance: float) -> bool:
    mark = as_int64(tree.marks[state])
    is_cheaper = (mark < tree.stamp | CLOSED) & (distance < tree.distances[state])
    improves: bool = (mark < tree.stamp) | is_cheaper
    return improves


@helper
def _past_blocked(steps: Steps, tree: Tree, node: int, kind: int, exits: int, bits: int) -> int:
    """The exits that are left, as blocked nodes have corners like any wall."""
    shut = 0
    for step in range(len(steps.lengths)):
        mark = tree.marks[unsigned(node + steps.offsets[kind, step] << bits)]
        shut |= as_int64(mark == tree.stamp | CLOSED | BLOCKED) << step
    return round_corners(steps, exits & ~shut) if shut else exits


@helper
def _parent_of(steps: Steps, tree: Tree, state: int) -> int:
    arrival = as_int64(tree.marks[state]) & ARRIVAL_MASK
    if arrival >= BY_PARENT:
        return as_int64(tree.parents[state]) if arrival == BY_PARENT else state
    half = len(steps.lengths) >> 1
    back = arrival + half if arrival < half else arrival - half
    return state + as_int64(steps.offsets[kind_of(steps, state), back])


@helper
def _step_between(steps: Steps, parent: int, node: int) -> int:
    if parent == node:
        return AT_SOURCE
    kind = kind_of(steps, parent)
    for step in range(len(steps.lengths)):
        if parent + steps.offsets[kind, step] == node:
            return step
    return NO_STEP


@helper
def _is_among(node: int, nodes: Ints) -> bool:
    low, high = 0, len(nodes)
    if high == 1:
        return bool(nodes[0] == node)
    while low < high:
        middle = unsigned((low + high) >> 1)
        if nodes[middle] == node:
            return True
        low, high = (middle + 1, high) if nodes[middle] < node else (low, middle)
    return False


@helper
def _can_log(events: Events, progress: Progress, count: int) -> bool:
    return len(events) == 0 or progress.logged + count <= len(events)


@helper
def _log(
    events: Events, progress: Progress, phrase: int, node: int, parent: int, move: int, cost: float
) -> None:
    if len(events):
        event = events[progress.logged]
        event["phrase"], event["node"], event["parent"] = phrase, node, parent
        event["move"], event["cost"] = move, cost
        progress.logged += 1


@direct_call
@kernel
def _read_back(steps: Steps, tree: Tree, state: int, out: Ints) -> tuple[int, int]:
    """Returns how many states it wrote, and the next one or -1."""
    for count in range(len(out)):
        out[count], parent = state, _parent_of(steps, tree, state)
        if parent == state:
            return count + 1, -1
        state = parent
    return len(out), state


@direct_call
@kernel
def _to_parents(steps: Steps, tree: Tree, states: Ints) -> None:
    for index in range(len(states)):
        if tree.marks[states[index]] >= tree.stamp:
            states[index] = _parent_of(steps, tree, states[index])
