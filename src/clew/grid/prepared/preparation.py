"""A prepared map: building its hierarchy, and asking that for routes."""

import math
from typing import NamedTuple

import numpy as np

from clew.core.limits import Limits
from clew.graph.adjacency import edges_of
from clew.graph.hierarchy.contraction import contract
from clew.graph.hierarchy.edge_lists import NO_CHANGES, NO_MIDDLE, Change, EdgeLists, lists_of
from clew.graph.hierarchy.hierarchy import with_table
from clew.graph.hierarchy.landmarks import Landmarks, landmarks_of
from clew.graph.hierarchy.tasks import BUDGET, Task, Threads, spans
from clew.grid.planners.jump_point_search import STRAIGHT
from clew.grid.prepared.network import (
    GAVE_UP,
    NO_ROOM,
    TWO_ZEROS,
    Network,
    Workspace,
    route_many,
)
from clew.grid.prepared.snapshot import Snapshot
from clew.grid.prepared.subgoals import (
    NO_NODE,
    Rays,
    find_subgoals,
    legs_between,
    spare_unpacking,
    straight_potentials,
    to_jump_points,
)
from clew.grid.runtime.query_record import QueryRecord
from clew.native.arrays import Int32s, Ints, Records
from clew.native.records import joined, records

MOST_IN_CORE = 2048
LEAST_GUIDED = 1e-100  # A cell's cost. A grain of a lower one could round to nothing.
MANY_TIES = 5  # Edges a node, from which landmarks repay their memory on a uniform map.
PER_CELL, PER_SUBGOAL = 1, 20  # Entries in the core's table.


class Base(NamedTuple):
    """The graph that is contracted."""

    cells: Ints  # Of its nodes.
    graph: EdgeLists
    rays: Rays | None  # If they are subgoals.


Answer = tuple[float, Int32s | None, int]  # The cost or inf, the path, and the nodes expanded.


class Preparation:
    """It answers for the map of its snapshot. Nothing in it changes, so grids may share it."""

    def __init__(
        self, snapshot: Snapshot, network: Network, landmarks: Landmarks | None, rays: Rays | None
    ) -> None:
        self.snapshot, self.network, self._aids = snapshot, network, (landmarks, rays)
        graph = snapshot.graph
        self._unit = graph.costs.item(0) if snapshot.has_subgoals else None
        # If it is undirected, a path has paid for half of its first cell and half of its last.
        is_halved = graph.cost_mask and not network.hierarchy.graph.directed
        self._costs = graph.costs if is_halved else None
        self._spaces: list[Workspace] = []

    def between(self, start: int, goal: int) -> Answer | None:
        """For two cells that were free. None if the hierarchy gives up."""
        space = self._take_space()
        ends, out, (queue, frontier, subgoals) = space.ends, space.out, space.searches
        ends[0], ends[1] = start, goal
        first, total, expanded = space.find_route(
            self.network, space.trail, ends, 1, TWO_ZEROS, out, len(out), queue, frontier, subgoals
        )
        path = out[first:].copy() if first >= 0 else None
        self._spaces.append(space)
        if first <= GAVE_UP:
            return self.among(np.array([start]), np.array([goal]))
        if self._unit is not None:
            total = total / STRAIGHT * self._unit if first >= 0 else total
        elif self._costs is not None:
            total += (self._costs.item(goal) - self._costs.item(start)) / 2
        return total, path, expanded

    def among(self, starts: Ints, goals: Ints, with_path: bool = True) -> Answer | None:
        """The same for the best pair of some starts and some goals."""
        if not (len(starts) and len(goals)):
            return math.inf, None, 0
        space, ends = self._take_space(), np.concatenate([starts, goals])
        offsets = np.zeros(len(ends)) if self._costs is None else self._costs[ends] / np.float64(2)
        offsets[: len(starts)] *= -1
        given = self.network, space.trail, ends, len(starts), offsets
        while True:
            room = len(space.out) * with_path
            first, total, expanded = space.find_route(*given, space.out, room, *space.searches)
            if first != NO_ROOM or not with_path:
                break
            space.out = np.empty((4 * len(space.out), space.out.shape[1]), np.int32)
        path = space.out[first:].copy() if first >= 0 else None
        self._spaces.append(space)
        if self._unit is not None and total < math.inf:
            total = total / STRAIGHT * self._unit
        return None if first == GAVE_UP else (total, path, expanded)

    def many(
        self,
        starts: Ints,
        goals: Ints,
        max_nodes: int,
        answers: Records[QueryRecord],
        block: int,
        out: Int32s,
        room: int,
    ) -> tuple[int, int, bool]:
        """Returns how many queries are done, the room left, and whether it gave up on the next."""
        space = self._take_space()
        given = self.network, space.trail, space.ends, starts, goals, max_nodes, answers
        done, room, outcome = route_many(*given, block, out, room, TWO_ZEROS, *space.searches)
        self._spaces.append(space)
        costs = answers["cost"][:done]
        if self._unit is not None:
            costs[:] = costs / STRAIGHT * self._unit
        elif self._costs is not None:
            last, first = self._costs[goals[:done]], self._costs[starts[:done]]
            costs[:] = costs + (last.astype(np.float64) - first) / 2
        if outcome == NO_ROOM and room < len(out):
            return done, 0, False  # An empty block may hold it.
        return done, room, outcome != 0

    def _take_space(self) -> Workspace:
        try:
            return self._spaces.pop()
        except IndexError:
            return Workspace(self.network, len(self.snapshot.lattice.shape), *self._aids)


def build(snapshot: Snapshot, threads: Threads) -> Task[Preparation]:
    base = yield from base_of(snapshot)
    cells, rays, task = base.cells, base.rays, contract(base.graph, threads)
    del base  # The task lets go of the graph as soon as it can.
    order, ranked = yield from task
    return (yield from assembled(snapshot, cells[order], ranked, rays))


def assembled(
    snapshot: Snapshot, cells: Ints, ranked: EdgeLists, rays: Rays | None
) -> Task[Preparation]:
    """From the cells in order of rank, and their edges to and from higher ones."""
    free, lattice = snapshot.graph.free, snapshot.lattice
    entries = PER_CELL * int(np.count_nonzero(free)) + (PER_SUBGOAL * len(cells) if rays else 0)
    hierarchy = yield from with_table(ranked, min(math.isqrt(entries), MOST_IN_CORE))
    places = _numbers(cells, len(free)), cells.astype(np.int32)
    network = Network(hierarchy, *places, lattice.shape[-2], lattice.steps.width)
    landmarks = None
    if rays is not None:
        longest_leg = 2.0 * STRAIGHT * max(lattice.shape)
        landmarks = yield from landmarks_of(ranked, straight_potentials(rays, cells), longest_leg)
        rays = yield from to_jump_points(rays, network.node_of)
        yield from spare_unpacking(rays, cells, ranked)
    elif len(ranked.edges) > MANY_TIES * len(cells):
        cost = snapshot.graph.costs.item(0)
        if not (ranked.directed or snapshot.graph.cost_mask) and cost >= LEAST_GUIDED:
            landmarks = yield from landmarks_of(ranked, [], cost)
    preparation = Preparation(snapshot, network, landmarks, rays)
    preparation.between(0, 0)  # So that the first query waits for neither compiler nor memory.
    return preparation


def base_of(snapshot: Snapshot) -> Task[Base]:
    graph, directed, rays = snapshot.graph, snapshot.is_directed, None
    if snapshot.has_subgoals:
        exits, diagonal = graph.exits.view(np.uint8), snapshot.lattice.diagonal
        cells, rays = yield from find_subgoals(exits, graph.steps.width, diagonal)
        edges = yield from legs_between(rays, cells, _numbers(cells, len(exits)))
    else:
        cells = np.flatnonzero(graph.free)
        edges = yield from _moves_between(snapshot, cells, directed)
    return Base(cells, (yield from lists_of(len(cells), edges, directed)), rays)


def _moves_between(snapshot: Snapshot, cells: Ints, directed: bool) -> Task[Records[Change]]:
    graph, node_of, parts = snapshot.graph, _numbers(cells, len(snapshot.graph.free)), [NO_CHANGES]
    for begin, end in spans(len(cells), BUDGET // 64):
        first, targets, costs = edges_of(graph, Limits(), cells[begin:end])
        sources = np.repeat(cells[begin:end], np.diff(first))
        if not directed:
            once = sources < targets
            sources, targets, costs = sources[once], targets[once], costs[once]
            costs = (costs + graph.costs[sources]) / 2 if graph.cost_mask else costs
        parts.append(edges := records(Change, len(costs)))
        edges["source"], edges["target"] = node_of[sources], node_of[targets]
        edges["middle"], edges["cost"] = NO_MIDDLE, costs
        yield None
    return joined(parts)


def _numbers(cells: Ints, count: int) -> Int32s:
    numbers = np.full(count, NO_NODE, np.int32)
    numbers[cells] = np.arange(len(cells))
    return numbers
