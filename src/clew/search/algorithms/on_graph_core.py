"""A large, explicit graph, with its nodes numbered so that the graph core can search it."""

from collections.abc import Hashable, Iterable
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np

from clew.core.limits import Meter
from clew.core.protocols import Cost
from clew.graph.adjacency import graph_of_arcs
from clew.graph.best_first import Query, Search
from clew.graph.workspace import Workspace
from clew.native.arrays import Ints
from clew.search.problem.edges import target_of
from clew.search.problem.graphs import Graph

EXACT_SUM = 2**52  # Floats add whole numbers up to this as Python's integers do.


class NumberedGraph:
    def __init__(self, edges: Graph, costs: list[Cost], kinds: set[type]) -> None:
        self._nodes, self._is_whole = [*edges], float not in kinds
        self._numbers = {node: number for number, node in enumerate(edges)}
        sources = np.repeat(np.arange(len(edges)), [*map(len, edges.values())])
        targets = self._numbered(map(target_of, chain.from_iterable(edges.values())))
        self._graph = graph_of_arcs(len(edges), sources, targets, np.array(costs, np.float64))

    def path(
        self, starts: Iterable[Hashable], goals: Iterable[Hashable], fifo: bool, meter: Meter
    ) -> list[Hashable] | None:
        """The nodes of a cheapest path, or with `fifo` of one with the fewest moves."""
        sources, targets = (np.unique(self._numbered(nodes)) for nodes in (starts, goals))
        search, goal = self._run(Query(sources, targets, is_whole=self._is_whole, fifo=fifo), meter)
        if goal is None:
            return None
        return [self._nodes[number] for number in search.path(goal, meter).tolist()]

    def distances(self, starts: Iterable[Hashable], meter: Meter) -> dict[Hashable, Cost]:
        query = Query(np.unique(self._numbered(starts)), is_whole=self._is_whole, lists=True)
        settled = self._run(query, meter)[0].settled()
        costs = settled["cost"].astype(np.int64 if self._is_whole else np.float64)
        nodes = map(self._nodes.__getitem__, settled["state"].tolist())
        return dict(zip(nodes, costs.tolist(), strict=True))

    def _numbered(self, nodes: Iterable[Hashable]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, nodes), np.int64)

    def _run(self, query: Query, meter: Meter) -> tuple[Search, int | None]:
        search = Search(self._graph, Workspace(len(self._nodes)), query)
        try:
            return search, search.run(meter)
        finally:
            meter.expanded, meter.generated, *_ = search.stats(meter)


_NUMBERED: WeakKeyDictionary[object, NumberedGraph | None] = WeakKeyDictionary()


def numbered(problem: object, edges: Graph) -> NumberedGraph | None:
    """Kept for as long as the problem is. None if floats would not add its costs as Python does."""
    if problem not in _NUMBERED:
        costs = [cost for onward in edges.values() for cost in onward.values()]
        kinds = {*map(type, costs)}
        is_plain = kinds <= {int, float} and max(costs) * len(edges) < EXACT_SUM
        _NUMBERED[problem] = NumberedGraph(edges, costs, kinds) if is_plain else None
    return _NUMBERED[problem]
