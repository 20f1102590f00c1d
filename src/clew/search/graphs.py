"""Problems made from a function or an explicit graph, and a problem's states as such a graph."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from clew.errors import InputError
from clew.search.limits import Limits, Meter
from clew.search.rules import Space, check_cost, explaining_misuse

Graph = dict[Any, dict[Any, Any]]


class NeighborProblem:
    """A problem in which a move is the state that it leads to."""

    def __init__(
        self,
        start: Any,
        neighbors: Callable[[Any], Iterable[Any]],
        is_goal: Callable[[Any], Any],
        cost: Callable[[Any, Any], Any] | None,
        estimate: Callable[[Any], Any] | None,
    ) -> None:
        self.start, self._neighbors, self.is_goal = start, neighbors, is_goal
        self.cost, self.estimate = cost, estimate

    def moves(self, state: Any) -> Iterable[Any]:
        return dict.fromkeys(self._neighbors(state))  # A neighbour given twice is one move.

    def apply(self, state: Any, move: Any) -> Any:
        return move

    def _timed(self, limits: Limits) -> "NeighborProblem":
        """`moves` reads all the neighbours at once, so it is they that must keep the limit."""
        neighbors = limits.timed(self._neighbors)
        return NeighborProblem(self.start, neighbors, self.is_goal, self.cost, self.estimate)


def problem(
    start: Any,
    neighbors: Callable[[Any], Iterable[Any]],
    goal: Any,
    *,
    cost: Callable[[Any, Any], Any] | None = None,
    estimate: Callable[[Any], Any] | None = None,
) -> NeighborProblem:
    """A problem from a function that yields a state's neighbours.

    `goal` is a state, a list of states or a test.

    >>> import clew
    >>> clew.shortest_path(problem(1, lambda n: (n + 1, 2 * n), 10)).path
    [1, 2, 4, 5, 10]
    """
    if not callable(neighbors):
        raise InputError("neighbors must be a function; for a dict, use clew.graph_problem")
    is_goal = goal if callable(goal) else _test_for(_listed(goal, start))
    return NeighborProblem(start, neighbors, is_goal, cost, estimate)


def graph_problem(
    graph: Any,
    start: Any,
    goal: Any,
    *,
    weight: str | None = "weight",
    estimate: Callable[[Any], Any] | None = None,
) -> NeighborProblem:
    """A problem from a networkx graph, `{node: {neighbor: cost}}` or `{node: [neighbors]}`.

    `goal` is a node, a list of nodes or a test. `weight` names the attribute that holds an edge's
    cost; an edge without it costs 1, and with `None` they all do. A name that no edge has is
    refused.
    """
    if callable(weight):
        raise InputError(
            "weight must name an attribute of the edges; "
            "to price them by a function, use clew.problem(..., cost=)"
        )
    with explaining_misuse():
        edges = _edges(graph, weight)
        is_test = callable(goal) and goal not in edges
        goals = [] if is_test else _listed(goal, start)
        for role, node in [("start", start), *(("goal", each) for each in goals)]:
            if node not in edges:
                raise InputError(f"the {role} {node!r:.60} is not a node of the graph")
    is_unit = all(cost == 1 for onward in edges.values() for cost in onward.values())
    cost = None if is_unit else partial(_cost_in, edges)
    is_goal = goal if is_test else _test_for(goals)
    return NeighborProblem(start, edges.__getitem__, is_goal, cost, estimate)


def _listed(goal: Any, start: Any) -> list[Any]:
    """A list, a set, a range or an iterator is several states, unless the start is one too."""
    if isinstance(goal, type(start)) or not isinstance(goal, list | set | range | Iterator):
        return [goal]
    goals = [*goal]
    if not goals:
        raise InputError("the list of goals is empty; give at least one")
    if _is_compound(start) and not any(map(_is_compound, goals)):
        # One state, typed in the wrong brackets, would equal none and pass for "no path".
        kind = type(start).__name__
        raise InputError(f"the goal {goals!r:.60} is no list of states; is a {kind} meant?")
    return goals


def _is_compound(state: Any) -> bool:
    return isinstance(state, tuple | frozenset)


def _test_for(goals: list[Any]) -> Any:
    with explaining_misuse():
        distinct = frozenset(goals)
    return partial(_equals, *distinct) if len(distinct) == 1 else distinct.__contains__


def _equals(goal: Any, state: Any) -> Any:
    return state == goal


def _cost_in(edges: Graph, node: Any, neighbor: Any) -> Any:
    return edges[node][neighbor]


def _edges(graph: Any, weight: str | None) -> Graph:
    adjacency = getattr(graph, "adj", graph)
    if not isinstance(adjacency, Mapping):
        raise InputError(
            "a graph is a networkx graph or a dict {node: {neighbor: cost}}, "
            f"not {type(graph).__name__}"
        )
    has_parallels = adjacency is not graph and graph.is_multigraph()
    is_name_known = weight in (None, "weight")

    def cost_of(edge: Any, node: Any, neighbor: Any) -> Any:
        nonlocal is_name_known
        is_name_known = is_name_known or (isinstance(edge, Mapping) and weight in edge)
        cost = 1 if weight is None else edge.get(weight, 1) if isinstance(edge, Mapping) else edge
        return check_cost(cost, lambda: f"the edge from {node!r:.60} to {neighbor!r:.60}")

    edges: Graph = {}
    for node, onward in adjacency.items():
        if not isinstance(onward, Iterable):
            raise InputError(f"the neighbours of {node!r:.60} must be a dict or a list")
        pairs: Any = (
            onward.items() if isinstance(onward, Mapping) else ((each, 1) for each in onward)
        )
        edges[node] = {
            neighbor: min(
                cost_of(each, node, neighbor)
                for each in (edge.values() if has_parallels else [edge])
            )
            for neighbor, edge in pairs
        }
        if not isinstance(onward, Mapping):
            _refuse_pairs(node, edges[node], adjacency)
    if not is_name_known and any(edges.values()):
        raise InputError(f"no edge has the attribute {weight!r:.60}; check the name in weight=")
    return {neighbor: {} for onward in edges.values() for neighbor in onward} | edges


def _refuse_pairs(node: Any, neighbors: Iterable[Any], nodes: Mapping[Any, Any]) -> None:
    """A list of (neighbor, cost) would be read as a list of nodes that lead nowhere."""
    for each in neighbors:
        if isinstance(each, tuple) and each and each not in nodes and each[0] in nodes:
            raise InputError(
                f"{each!r:.60}, listed under {node!r:.60}, is not a node; "
                "give costs as {node: {neighbor: cost}}"
            )


def graph_of(space: Space, meter: Meter, states: Iterable[Any] | None) -> Graph:
    """The states within reach, or else the given ones, with the cheapest move between each two."""
    queue = [space.start] if states is None else [*dict.fromkeys(states)]
    graph: Graph = {space.snapshot(state): {} for state in queue}
    for state in queue:
        node = space.snapshot(state)
        if len(graph) >= meter.weigh_at:
            meter.weigh(node, len(graph))
        meter.admit(len(graph))
        onward = graph[node]
        for move in space.moves(state):
            cost = space.price(state, move)
            child = space.apply(state, move)
            meter.generated += 1
            node = space.snapshot(child)
            if node not in graph and states is None:
                graph[node] = {}
                queue.append(child)
            if node in graph:
                onward[node] = min(cost, onward.get(node, cost))
    return graph
