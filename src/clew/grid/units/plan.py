"""Paths for many units, of which no two collide."""

import math
from collections.abc import Callable
from contextlib import suppress
from numbers import Real

import numpy as np

from clew.core.errors import InputError, Stopped, whole_number
from clew.core.limits import CLOCK, MAX_BYTES, Limits
from clew.core.messages import counted
from clew.core.result import Result
from clew.core.status import Stats, Status
from clew.graph.crowd.distance_tables import IDLE, DistanceTables, Tables, measure
from clew.graph.crowd.lacam import Lacam
from clew.graph.crowd.lns import Lns, arrivals_of
from clew.graph.crowd.pibt import scratch_for
from clew.graph.crowd.roadmap import Roadmap, roadmap_of
from clew.grid.query.endpoints import cells_of
from clew.grid.query.grid_model import GridModel
from clew.native.arrays import Int32s, Ints, frozen
from clew.native.kernel import EXHAUSTED, PAUSED, SLICE
from clew.native.rng import seeded


class Plan(Result):
    """Made by `Grid.plan_together`. It is a `Result` with a path for each unit.

    `paths[unit, tick]` is a position. `arrivals` has the tick at which each unit last arrives,
    `cost` is their sum and `makespan` the latest. No plan costs less than `lower_bound`, the sum of
    the units' distances. Without a plan these are `None`, and `reason` says why there is none.

    Example:
        >>> import clew
        >>> plan = clew.Grid([[0, 0, 0]]).plan_together([(0, 0), (0, 1)], [(0, 1), (0, 2)])
        >>> plan.paths.tolist(), plan.cost, plan.makespan
        ([[[0, 0], [0, 1]], [[0, 1], [0, 2]]], 2, 1)
    """

    __slots__ = ("arrivals", "goals", "lower_bound", "makespan", "paths", "reason", "starts")

    def __init__(
        self,
        status: Status,
        stats: Stats,
        ends: tuple[Int32s, Int32s],
        paths: Int32s | None = None,
        arrivals: Ints | None = None,
        lower_bound: int | None = None,
        reason: str | None = None,
    ) -> None:
        super().__init__(status, stats, None if arrivals is None else int(arrivals.sum()))
        self.starts, self.goals = ends
        self.paths, self.arrivals, self.lower_bound = paths, arrivals, lower_bound
        self.makespan = None if paths is None else paths.shape[1] - 1
        self.reason = reason

    def __reduce__(self) -> tuple[object, ...]:
        outcome = self.paths, self.arrivals, self.lower_bound, self.reason
        return Plan, (self.status, self.stats, (self.starts, self.goals), *outcome)

    def __clew_json__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in Plan.__slots__}

    def __repr__(self) -> str:
        if self.paths is None:
            return f"<Plan {self.status}: {self.reason}>"
        units = counted(len(self.paths), "unit")
        return f"<Plan {self.status}: {units}, cost {self.cost}, makespan {self.makespan}>"


def roadmap_for(model: GridModel, limits: Limits) -> Roadmap:
    """A snapshot of a map, whose lock is held."""
    forward = model.edges(1, limits)
    links = model.cost_map.links
    is_two_way = all(
        (links.get((other, one), math.nan) < math.inf) if cost < math.inf
        else links.get((other, one)) == math.inf
        for (one, other), cost in links.items()
    )
    backward = forward if is_two_way else model.edges(1, limits, backward=True)
    return roadmap_of(model.lattice, forward, backward, limits)


def cells_of_units(model: GridModel, role: str, positions: object) -> Ints:
    return cells_of(model.any_tables(1), role, positions, label="for unit")


def require_apart(model: GridModel, role: str, cells: Ints, remedy: str = "") -> None:
    order = np.argsort(cells, kind="stable")
    for at in np.flatnonzero(np.diff(cells[order]) == 0)[:1].tolist():
        one, other = order[at : at + 2].tolist()
        raise InputError(
            f"units {one} and {other} have the same {role}, "
            f"{model.lattice.position(int(cells[one]))}; give each its own{remedy}"
        )


def require_as_many(starts: Ints, goals: Ints) -> None:
    if len(starts) != len(goals):
        raise InputError(
            f"there are {counted(len(starts), 'start')} and {counted(len(goals), 'goal')}; "
            "give each unit one of each"
        )


def first_order(tables: Tables, nodes: Int32s) -> tuple[Ints, Int32s]:
    """Each unit's distance, and the units in order of priority."""
    distances = np.zeros(len(nodes), np.int64)
    measure(tables, nodes, distances, np.zeros(len(nodes), np.bool_))
    return distances, np.argsort(-distances, kind="stable").astype(np.int32)


class Planner:
    """One call of `plan_together`. Another thread may ask for its `progress`."""

    def __init__(
        self,
        model: GridModel,
        starts: object,
        goals: object,
        improve: float,
        seed: int,
        limits: Limits,
    ) -> None:
        if isinstance(improve, bool) or not isinstance(improve, Real) or not 0 <= improve < 1e18:
            raise InputError(f"improve must be a number of seconds, 0 or more, not {improve!r}")
        self._model, self._limits = model, limits
        self._improve, self._seed = float(improve), whole_number("seed", seed, 0)
        self._given = starts, goals
        self._expanded = self._generated = 0
        self.progress: Callable[[], tuple[str, float | None]] = lambda: ("distances", None)

    def plan(self) -> Plan:
        model = self._model
        try:
            with model.reading():
                starts, goals = map(cells_of_units, [model] * 2, ("start", "goal"), self._given)
                require_as_many(starts, goals)
                require_apart(model, "start", starts)
                require_apart(model, "goal", goals, ", or let grid.crowd gather them round it")
                self._ends = model.lattice.positions(starts), model.lattice.positions(goals)
                roadmap = roadmap_for(model, self._limits)
            return self._plan(roadmap, starts.astype(np.int32), goals)
        except Stopped as stop:
            return Plan(Status.STOPPED, self._stats(), self._ends, reason=str(stop))

    def _plan(self, roadmap: Roadmap, starts: Int32s, goals: Ints) -> Plan:
        distances = DistanceTables(roadmap)
        tables = distances.aim(starts, goals, self._limits)
        for unit in np.flatnonzero(tables.target_of == IDLE)[:1].tolist():
            start, goal = (tuple(ends[unit].tolist()) for ends in self._ends)
            reason = f"unit {unit} has no way from {start} to {goal}"
            return Plan(Status.NONE, self._stats(), self._ends, reason=reason)
        bounds, order = first_order(tables, starts)
        if (paths := self._first_paths(roadmap, tables, starts, order)) is None:
            reason = "the units cannot get past one another"
            return Plan(Status.NONE, self._stats(), self._ends, reason=reason)
        lower_bound = int(bounds.sum()) if distances.is_exact else None
        if self._improve and len(starts):
            tables = distances.optimistic(tables)
            paths = self._shortened(roadmap, tables, paths, first_order(tables, starts)[0])
        del distances, tables  # The positions can use that memory.
        arrivals, positions = arrivals_of(paths), np.empty((*paths.shape, len(self._ends[0].T)), np.int32)
        for first in range(0, len(paths), step := max(16 * SLICE // paths.shape[1], 1)):
            some = positions[first : first + step]
            some[:] = self._model.lattice.positions(paths[first : first + step].ravel()).reshape(some.shape)
        outcome = frozen(positions), frozen(arrivals), lower_bound
        return Plan(Status.FOUND, self._stats(), self._ends, *outcome)

    def _first_paths(
        self, roadmap: Roadmap, tables: Tables, starts: Int32s, order: Int32s
    ) -> Int32s | None:
        units, limits = len(starts), self._limits
        scratch = scratch_for(roadmap, units, seeded(self._seed, 0))
        search = Lacam(roadmap, tables, scratch, starts, order)
        done = search.progress
        self.progress = lambda: (
            f"{units - done.least:,} of {counted(units, 'unit')} home",
            1 - done.least / max(units, 1),
        )
        outcome = search.run(0, MAX_BYTES)
        while outcome == PAUSED:
            limits.check(self._expanded)
            allowed = min(max(2 * SLICE // units, 1), limits.max_nodes - self._expanded)
            outcome = search.run(allowed, MAX_BYTES // 2)
            self._expanded, self._generated = int(done.expanded), int(done.stored)
        return None if outcome == EXHAUSTED else np.ascontiguousarray(search.configurations().T)

    def _shortened(self, roadmap: Roadmap, tables: Tables, paths: Int32s, bounds: Ints) -> Int32s:
        """A limit ends this early, and the plan so far is the answer."""
        began, limits, search, before = CLOCK.now(), self._limits, None, self._expanded
        with suppress(Stopped):
            search = Lns(roadmap, tables, paths, bounds, seeded(self._seed, 1), limits)
            done = search.progress
            self.progress = lambda: (
                f"shortening: cost {done.cost:,}",
                min((CLOCK.now() - began) / self._improve, 1),
            )
            is_optimal = False
            while not is_optimal and CLOCK.now() - began < self._improve:
                limits.check(self._expanded)
                is_optimal = search.run(limits.max_nodes - self._expanded)
                self._expanded = before + int(done.rounds)
        return search.paths() if search else paths

    def _stats(self) -> Stats:
        return Stats(self._expanded, self._generated, 0, self._limits.seconds())
