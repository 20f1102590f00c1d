"""One call of a verb on a problem: the choice of algorithm, and the making of results."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any

from clew.errors import InputError, Stopped, Tallying
from clew.search import deepening, graphs
from clew.search.best_first import BestFirst
from clew.search.breadth_first import breadth_first
from clew.search.depth_first import CHEAPEST, EVERY, ONE, PythonWalker, Walker
from clew.search.limits import Meter
from clew.search.methods import method_named
from clew.search.ranked_paths import ranked_paths
from clew.search.replay import replay_from_here
from clew.search.result import Result, Status, is_dearer, loosened
from clew.search.roaming import roaming
from clew.search.rules import (
    Cursor,
    Solution,
    Space,
    States,
    cursor_over,
    explaining_misuse,
    is_reversible,
    reversible_cursor,
    snapshot_space,
)
from clew.search.tied_paths import tied_paths
from clew.search.trace import Trace, restart
from clew.search.tracer import Tracer

METHODS = ("dfs", "bfs", "dijkstra", "astar", "iddfs", "idastar", "branch-and-bound")
DEEPENING_MEMORY = 2**20  # States that IDA* keeps, unless the user sets a cap. More are slower.


def is_optimal(problem: Any, method: str | None) -> bool:
    if method is None:
        return True
    method = method_named(method, METHODS)
    return method != "dfs" and (method != "bfs" or getattr(problem, "cost", None) is None)


class Engine:
    """Runs rules in Python. For compiled ones, a subclass replaces the three inner loops."""

    def __init__(self, problem: Any, meter: Meter, trace: Trace | None) -> None:
        self.problem, self.meter, self.trace = problem, meter, trace
        self.reversible = is_reversible(problem)
        self._tracer: Tracer | None = None

    def walker(self, task: int, guided: bool = False) -> Walker:
        return PythonWalker(task, self.meter, self.cursor, self._tracer, guided)

    def breadth_first(self) -> Solution | None:
        return breadth_first(self.space, self.meter, self._tracer)

    def best_first(self, guided: bool) -> Solution | None:
        return BestFirst(self.space, self.meter, self._tracer, guided).solution()

    @cached_property
    def cursor(self) -> Cursor:
        if self.reversible:
            return reversible_cursor(self.problem, self.meter)
        return cursor_over(self.space)

    @cached_property
    def space(self) -> Space:
        if self.reversible:
            return roaming(self.cursor)
        if type(self.problem) is graphs.NeighborProblem:
            return snapshot_space(self.problem._timed(self.meter), self.meter)
        return snapshot_space(self.problem, self.meter)

    @cached_property
    def _replay(self) -> States:
        """First read as a result is made, when the problem is back at its start."""
        return replay_from_here(self.problem)

    def one(self, method: str | None, shortest: bool) -> Result:
        method = self._best_method() if method is None else method_named(method, METHODS)
        if shortest and not is_optimal(self.problem, method):
            raise InputError(
                f"method {method} need not find this problem's cheapest path; "
                "leave the method out, or ask for any path"
            )
        try:
            with self._running(method):
                solution = self._solve(method)
        except Stopped:
            return Result(Status.STOPPED, self.meter.stats(), trace=self.trace)
        if solution is None:
            return Result(Status.NONE, self.meter.stats(), trace=self.trace)
        return self._result(solution)

    def all(self, method: str | None, cheapest_first: bool) -> Iterator[Result]:
        if cheapest_first and method is not None:
            raise InputError("cheapest_first sets the order itself; leave the method out")
        method = "cheapest-first" if cheapest_first else method_named(method or "dfs", METHODS[:2])

        def solutions() -> Iterator[Solution]:
            if method == "dfs":
                yield from self.walker(EVERY).solutions()
            else:
                yield from ranked_paths(self.space, self.meter, self._tracer, cheapest_first)

        return self._results(method, solutions())

    def all_shortest(self) -> Iterator[Result]:
        def solutions() -> Iterator[Solution]:
            if self.cursor.key:
                yield from tied_paths(self.space, self.meter, self._tracer)
            elif best := self._solve(self._best_method()):
                walker = self.walker(EVERY, guided=True)
                with closing(walker.solutions(loosened(best.cost))) as near:
                    yield from (each for each in near if not is_dearer(each.cost, best.cost))

        return self._results("all-shortest", solutions())

    def count(self) -> int:
        with self._running("dfs"):
            self.walker(EVERY).count()
        return self.meter.solutions

    def graph(self, states: Iterable[Any] | None) -> graphs.Graph:
        if states is not None and self.reversible:
            raise InputError("a reversible problem cannot be put in given states; leave states out")
        with self._running("bfs"):
            return graphs.graph_of(self.space, self.meter, states)

    def _best_method(self) -> str:
        guided = getattr(self.problem, "estimate", None) is not None
        if self.reversible:
            return "idastar" if guided else "iddfs"
        weighted = getattr(self.problem, "cost", None) is not None
        return "astar" if guided else "dijkstra" if weighted else "bfs"

    def _solve(self, method: str) -> Solution | None:
        if method == "dfs":
            with closing(self.walker(ONE).solutions()) as solutions:
                return next(solutions, None)
        if method == "bfs":
            return self.breadth_first()
        if method in ("dijkstra", "astar"):
            return self.best_first(guided=method == "astar")
        guided = method != "iddfs"
        walker = self.walker(CHEAPEST, guided)
        floor = self.cursor.estimate() if guided and self.cursor.estimate else 0
        if method == "branch-and-bound":
            return deepening.branch_and_bound(walker, floor=floor)
        # With no estimate to narrow it, a search that forgot would walk every path to every state.
        walker.keeps_all = method == "iddfs"
        if self.meter.has_default_cap:
            walker.capacity = DEEPENING_MEMORY
        walker.may_forget = self.cursor.cost is None
        return deepening.deepen(walker, floor, self._tracer)

    def _results(self, method: str, solutions: Any) -> Iterator[Result]:
        with self._running(method), closing(solutions):
            for solution in solutions:
                self.meter.solutions += 1
                self._rest()
                yield self._result(solution)

    def _result(self, solution: Solution) -> Result:
        moves, cost, path = solution
        path = self._replay if self.reversible else path
        return Result(Status.FOUND, self.meter.stats(), cost, path, moves, trace=self.trace)

    @contextmanager
    def _running(self, method: str) -> Iterator[None]:
        if self.trace:
            self._tracer = Tracer(restart(self.trace, method), self.problem)
        try:
            with Tallying(lambda: (self.meter.solutions, self.meter.stats())), explaining_misuse():
                yield
        finally:
            self._rest()

    def _rest(self) -> None:
        if "space" in self.__dict__:
            self.space.rest()


def has_own_engine(problem: Any) -> bool:
    """What is not plain Python brings an engine of its own, or else a refusal."""
    return hasattr(type(problem), "_clew_engine")


def engine_for(problem: Any, meter: Meter, trace: Trace | None) -> Engine:
    if has_own_engine(problem):
        engine: Engine = problem._clew_engine(meter, trace)
        return engine
    return Engine(problem, meter, trace)
