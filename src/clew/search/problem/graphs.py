"""Problems made from an explicit graph, and a problem's states as such a graph."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property, partial
from itertools import product

from clew.core.errors import InputError
from clew.core.limits import Meter
from clew.search.problem import goals
from clew.search.problem.edges import Edges, edges_from, parallels_in, target_of
from clew.search.problem.interfaces import Space, explaining_misuse
from clew.search.problem.keyed_space import Keyed
from clew.search.problem.neighbors import Estimate, NeighborProblem, StateT, starts_in

Graph = dict[Hashable, Edges]

MANY_EDGES = 200_000


def graph_problem(
    graph: object,
    start: StateT | list[StateT],
    goal: object = None,
    *,
    weight: str | None = "weight",
    estimate: Estimate | None = None,
) -> NeighborProblem[StateT]:
    """A problem from an explicit graph. Each of a multigraph's parallel edges is a move.

    Args:
        graph: A networkx graph, `{node: {neighbor: cost}}` or `{node: [neighbors]}`.
        start: A node, or a list of nodes.
        goal: A node, a collection of nodes, or a test of a node. `distances` needs none.
        weight: The attribute that holds an edge's cost. An edge without it costs 1, and with
            `None` they all do.
        estimate: The heuristic: from a node, gives no more than the cost to a goal.

    Raises:
        InputError: The start or a goal is no node, a cost is negative, or no edge has `weight`.

    Example:
        >>> import clew
        >>> roads = {"S": {"G": 9, "a": 2}, "a": {"G": 3}}
        >>> clew.shortest_path(clew.graph_problem(roads, "S", "G")).cost
        5
    """
    if callable(weight):
        raise InputError(
            "weight must name an attribute of the edges; "
            "to price them by a function, use clew.problem(..., cost=)"
        )
    with explaining_misuse():
        edges = _edges(graph, weight)
        starts = starts_in(start)
        is_test = callable(goal) and goal not in edges
        is_absent = goal is None and goal not in edges
        nodes = [] if is_test or is_absent else _nodes_in(goal, starts[0], edges)
        for role, node in [*product(["start"], starts), *product(["goal"], nodes)]:
            if node not in edges:
                raise InputError(f"the {role} {node!r:.60} is not a node of the graph")
    is_unit = all(cost == 1 for onward in edges.values() for cost in onward.values())
    cost = None if is_unit else partial(_cost_in, edges)
    is_goal = goal if is_test and callable(goal) else goals.matching(nodes)
    return NeighborProblem(
        start,
        edges.__getitem__,
        goals.never if is_absent else is_goal,
        cost,
        estimate,
        nodes,
        is_graph=True,
        predecessors=_Predecessors(edges),
    )


class _Predecessors:
    """The edges into each node, worked out when they are first asked for."""

    def __init__(self, edges: Graph) -> None:
        self.edges = edges

    def __call__(self, node: Hashable) -> list[Hashable]:
        return self._into[node]

    @cached_property
    def _into(self) -> dict[Hashable, list[Hashable]]:
        into: dict[Hashable, list[Hashable]] = {node: [] for node in self.edges}
        for node, onward in self.edges.items():
            for neighbor in filter(into.__contains__, onward):
                into[neighbor].append(node)
        return into


def large_graph_of(problem: object) -> Graph | None:
    """Its edges, if it was made from a graph with so many that machine code repays its loading."""
    if type(problem) is NeighborProblem and isinstance(problem.predecessors, _Predecessors):
        edges = problem.predecessors.edges
        return edges if sum(map(len, edges.values())) >= MANY_EDGES else None
    return None


def _nodes_in(goal: object, start: Hashable, edges: Graph) -> list[Hashable]:
    if isinstance(goal, tuple | frozenset) and goal not in edges and edges.keys() & goal:
        return [*goal]
    return goals.listed(goal, start)


def _cost_in(edges: dict[Hashable, Edges], node: Hashable, move: Hashable) -> float:
    return edges[node][move]


def _edges(graph: object, weight: str | None) -> dict[Hashable, Edges]:
    adjacency = getattr(graph, "adj", graph)
    if not isinstance(adjacency, Mapping):
        raise InputError(
            "a graph is a networkx graph or a dict {node: {neighbor: cost}}, "
            f"not {type(graph).__name__}"
        )
    is_multigraph = graph.is_multigraph() if hasattr(graph, "is_multigraph") else None
    is_name_known = weight in (None, "weight")
    edges: dict[Hashable, Edges] = {}
    for node, onward in adjacency.items():
        if isinstance(onward, Mapping):
            edges[node] = edges_from(node, onward, weight, is_multigraph)
            is_name_known = is_name_known or any(
                isinstance(edge, Mapping) and weight in edge
                for value in onward.values()
                for edge in parallels_in(value, weight, is_multigraph)
            )
        elif isinstance(onward, Iterable):
            edges[node] = dict.fromkeys(onward, 1)
            _refuse_pairs(node, edges[node], adjacency)
        else:
            raise InputError(f"the neighbours of {node!r:.60} must be a dict or a list")
    if not is_name_known and any(edges.values()):
        raise InputError(f"no edge has the attribute {weight!r:.60}; check the name in weight=")
    return {target_of(move): {} for onward in edges.values() for move in onward} | edges


def _refuse_pairs(
    node: Hashable, neighbors: Iterable[Hashable], nodes: Mapping[Hashable, object]
) -> None:
    """A list of (neighbor, cost) would be read as a list of nodes that lead nowhere."""
    for each in neighbors:
        if isinstance(each, tuple) and each and each not in nodes and each[0] in nodes:
            raise InputError(
                f"{each!r:.60}, listed under {node!r:.60}, is not a node; "
                "give costs as {node: {neighbor: cost}}"
            )


def graph_of(space: Space, meter: Meter, states: Iterable[Hashable] | None) -> Graph:
    """The states within reach, or else the given ones, with the cheapest move between each two."""
    queue = [*dict.fromkeys(space.starts if states is None else states)]
    graph: Graph = {space.snapshot(state): {} for state in queue}
    # Of the states that share a key, the first stands for all.
    first: dict[Hashable, Hashable] = {state: state for state in queue if isinstance(state, Keyed)}
    for state in queue:
        node = space.snapshot(state)
        if len(graph) >= meter.measure_at:
            meter.measure(node, len(graph))
        meter.admit(len(graph))
        onward = graph[node]
        for move in space.moves(state):
            cost = space.price(state, move)
            child = space.apply(state, move)
            if first:
                child = first.setdefault(child, child)
            meter.generated += 1
            node = space.snapshot(child)
            if node not in graph and states is None:
                graph[node] = {}
                queue.append(child)
            if node in graph:
                onward[node] = min(cost, onward.get(node, cost))
    return graph
