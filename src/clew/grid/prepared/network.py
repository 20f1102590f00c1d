"""From cells to a route: joining them to the hierarchy, and writing out the positions."""

import math
from typing import NamedTuple

import numpy as np

from clew.graph.hierarchy import guided, upward
from clew.graph.hierarchy.hierarchy import Hierarchy
from clew.graph.hierarchy.landmarks import Landmarks
from clew.graph.hierarchy.paths import (
    SEED,
    SPARE_VISITS,
    TOO_LONG,
    Trail,
    new_trail,
    note,
    seed_of,
    unpack,
    without_loops,
)
from clew.grid.prepared.subgoals import (
    NO_NODE,
    Rays,
    Sighting,
    is_leg_open,
    jump_points_from,
    leg_length,
    leg_of,
    sightings_for,
)
from clew.grid.runtime.query_record import UNREACHABLE, QueryRecord
from clew.native.arrays import Floats, Int32s, Ints, Records
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import SLICE, direct_call, helper, kernel

NO_ROUTE, GAVE_UP, NO_ROOM = -1, -2, -3  # In place of where a path begins.
FIRST_ROOM = 2**14  # Positions.
TWO_ZEROS = np.zeros(2)


class Network(NamedTuple):
    hierarchy: Hierarchy
    node_of: Int32s  # For each cell, or NO_NODE.
    cell_of: Int32s
    rows: int  # Of one level.
    width: int


class Subgoals(NamedTuple):
    """What more a search needs if the nodes are subgoals, and not all the free cells."""

    rays: Rays
    found: Records[Sighting]


class Workspace:
    def __init__(
        self, network: Network, axes: int, landmarks: Landmarks | None, rays: Rays | None
    ) -> None:
        self.trail = new_trail(network.hierarchy)
        # Numba compiles no branch for one of these that is None.
        self.searches = (
            upward.new_queue(network.hierarchy) if landmarks is None else None,
            None if landmarks is None else guided.new_frontier(landmarks),
            None if rays is None else Subgoals(rays, sightings_for(rays)),
        )
        self.find_route = direct_call(route)  # For those types.
        self.ends = np.zeros(2, np.int64)
        self.out = np.empty((FIRST_ROOM, axes), np.int32)


@kernel
def route(
    network: Network,
    trail: Trail,
    ends: Ints,
    split: int,
    offsets: Floats,
    out: Int32s,
    room: int,
    queue: upward.Queue | None,
    frontier: guided.Frontier | None,
    subgoals: Subgoals | None,
) -> tuple[int, float, int]:
    """Put in `out[first:room]` the best path from one of `ends[:split]` to one of the rest.

    Among cells, each end adds its offset to the cost. Returns `first`, the cost and the number of
    nodes expanded. With no room at all, it finds only the cost.
    """
    if subgoals is not None and frontier is not None:
        return _by_subgoals(network, subgoals, frontier, trail, ends, split, out, room)
    hierarchy, seeds = network.hierarchy, 0
    for end in range(len(ends)):
        node = as_int64(network.node_of[unsigned(ends[end])])
        if node == NO_NODE:  # A wall that has been opened, but joins nothing.
            return GAVE_UP, math.inf, 0
        seeds = note(trail, seeds, node, SEED - end, offsets[end])
    cost, up, down, expanded = math.inf, 0, 0, guided.OVERFLOWED
    if queue is not None:
        cost, up, down, expanded = upward.search(hierarchy, queue, trail, split, seeds)
    if frontier is not None:
        cost, up, down, expanded = guided.search(hierarchy, frontier, trail, split, seeds)
    if expanded == guided.OVERFLOWED:
        return GAVE_UP, cost, 0
    if cost == math.inf or not room:
        return NO_ROUTE if cost == math.inf else NO_ROOM, cost, expanded
    count = unpack(hierarchy, trail, up, down)
    if count == TOO_LONG:
        return GAVE_UP, cost, expanded
    if queue is not None and hierarchy.may_loop:
        count = without_loops(trail.path[:count], queue.parents)
    return _write_cells(network, trail.path[:count], out, room), cost, expanded


@helper
def _by_subgoals(
    network: Network,
    subgoals: Subgoals,
    frontier: guided.Frontier,
    trail: Trail,
    ends: Ints,
    split: int,
    out: Int32s,
    room: int,
) -> tuple[int, float, int]:
    rays, found = subgoals
    best, start, goal = math.inf, 0, 0
    for one in ends[:split]:
        for other in ends[split:]:
            if leg_length(rays, one, other) < best and is_leg_open(rays, one, other):
                best, start, goal = float(leg_length(rays, one, other)), one, other
    count = expanded = 0
    if best == math.inf or len(ends) > 2:
        starts = _seed(network, subgoals, trail, ends, 0, split, 0)
        seeds = _seed(network, subgoals, trail, ends, split, len(ends), starts)
        if seeds + len(found) > SPARE_VISITS:
            return GAVE_UP, best, 0
        cost, up, down, expanded = guided.search(network.hierarchy, frontier, trail, starts, seeds)
        if cost < best:
            best, start, goal = cost, ends[seed_of(trail, up)], ends[seed_of(trail, down)]
            count = unpack(network.hierarchy, trail, up, down) if room else 0
        # A goal's rays may have passed one of the start's seeds, which the search then misses.
        for index in range(starts):
            seed = trail.visits[index]
            cell = as_int64(network.cell_of[seed.node])
            for other in ends[split:]:
                cost = seed.cost + leg_length(rays, other, cell)
                if cost < best and is_leg_open(rays, other, cell):
                    best, start, goal = cost, ends[seed_of(trail, index)], other
                    trail.path[0], count = seed.node, 1
    if count == TOO_LONG or expanded == guided.OVERFLOWED:
        return GAVE_UP, best, 0
    if best == math.inf:
        return NO_ROUTE, best, expanded
    first = _write_legs(network, rays.diagonal, trail.path[:count], start, goal, out, room)
    return first, best, expanded


@kernel
def _seed(
    network: Network,
    subgoals: Subgoals,
    trail: Trail,
    ends: Ints,
    first: int,
    stop: int,
    seeds: int,
) -> int:
    """Add to so many seeds those of `ends[first:stop]`, while there is room."""
    rays, found, node_of = subgoals.rays, subgoals.found, network.node_of
    for end in range(first, stop):
        if seeds + len(found) > SPARE_VISITS:
            break
        found[0].cell, found[0].length, count = ends[end], 0, 1
        if node_of[unsigned(ends[end])] == NO_NODE:
            count = jump_points_from(rays, node_of, ends[end], found)
        for index in range(count):
            node = as_int64(node_of[unsigned(found[index].cell)])
            if node != NO_NODE:
                seeds = note(trail, seeds, node, SEED - end, float(found[index].length))
    return seeds


@helper
def _place(cell: int, width: int) -> tuple[int, int]:
    line = as_int64(np.uint32(cell) // np.uint32(width))
    return line - 1, as_int64(cell) - line * width - 1


@helper
def _write_cells(network: Network, nodes: Int32s, out: Int32s, room: int) -> int:
    first, axes = room - len(nodes), out.shape[1]
    if first < 0:
        return NO_ROOM
    for index in range(len(nodes)):
        position = out[unsigned(first + index)]
        line, col = _place(network.cell_of[unsigned(nodes[index])], network.width)
        if axes == 3:
            position[0], line = divmod(line, network.rows)
        position[unsigned(axes - 2)], position[unsigned(axes - 1)] = line, col
    return first


@helper
def _write_legs(
    network: Network, diagonal: bool, nodes: Int32s, start: int, goal: int, out: Int32s, room: int
) -> int:
    """From the goal back. Each leg is known to be open from its later end, except the first."""
    row, col = _place(goal, network.width)
    for index in range(len(nodes) - 1, -2, -1):
        cell = as_int64(network.cell_of[unsigned(nodes[index])]) if index >= 0 else start
        to_row, to_col = _place(cell, network.width)
        steps, down, right, more, more_down, more_right = leg_of(
            diagonal, to_row - row, to_col - col
        )
        if steps + more >= room:
            return NO_ROOM
        if index < 0:
            steps, down, right, more, more_down, more_right = (
                more, more_down, more_right, steps, down, right
            )  # fmt: skip
        room = _write_line(out, room, row, col, steps, down, right)
        row, col = row + steps * down, col + steps * right
        room = _write_line(out, room, row, col, more, more_down, more_right)
        row, col = to_row, to_col
    return _write_line(out, room, row, col, 1, 0, 0)


@helper
def _write_line(
    out: Int32s, room: int, row: int, col: int, steps: int, down: int, right: int
) -> int:
    for _ in range(steps):
        room = unsigned(room - 1)
        out[room, 0], out[room, 1] = row, col
        row, col = row + down, col + right
    return room


@kernel
def route_many(
    network: Network,
    trail: Trail,
    ends: Ints,
    starts: Ints,
    goals: Ints,
    max_nodes: int,
    answers: Records[QueryRecord],
    block: int,
    out: Int32s,
    room: int,
    offsets: Floats,
    queue: upward.Queue | None,
    frontier: guided.Frontier | None,
    subgoals: Subgoals | None,
) -> tuple[int, int, int]:
    """Returns how many queries are done, the room left, and 0 or why it did not do the next."""
    budget = 4 * SLICE
    for query in range(len(starts)):
        if budget <= 0:
            return query, room, 0
        ends[0], ends[1] = starts[query], goals[query]
        first, cost, expanded = route(
            network, trail, ends, 1, offsets, out, room, queue, frontier, subgoals
        )
        if expanded > max_nodes:
            return query, room, GAVE_UP
        answer = answers[query]
        if first == NO_ROUTE:
            answer.block = UNREACHABLE
        elif first < 0:
            return query, room, first
        else:
            answer.block, answer.first, answer.stop, answer.cost = block, first, room, cost
            room = first
        answer.expanded = answer.generated = expanded
        budget -= expanded + 16
    return len(starts), room, 0
