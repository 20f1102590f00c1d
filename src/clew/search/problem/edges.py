"""The edges out of one node, as `{move: cost}`, from the forms that graphs give them in."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from clew.search.problem.interfaces import check_cost

Edges = dict[Hashable, float]


@dataclass(frozen=True)
class ParallelEdge:
    """A move is the node that it leads to. Of several edges to one node, that is the cheapest."""

    node: Hashable
    number: int

    def __str__(self) -> str:
        return str(self.node)


def target_of(move: Hashable) -> Hashable:
    return move.node if type(move) is ParallelEdge else move


def are_plain_costs(costs: Iterable[object]) -> bool:
    """Whether they need neither reading nor checking."""
    for cost in costs:
        if not ((type(cost) is int or type(cost) is float) and 0 <= cost < math.inf):
            return False
    return True


def edges_from(
    node: Hashable,
    onward: Mapping[Hashable, object],
    weight: str | None = "weight",
    is_multigraph: bool | None = None,
) -> Edges:
    """Each value of `onward` is a cost, an edge's attributes, or parallel edges by their keys."""
    edges: Edges = {}
    for neighbor, value in onward.items():
        costs = []
        for edge in parallels_in(value, weight, is_multigraph):
            cost = edge.get(weight, 1) if isinstance(edge, Mapping) else edge
            costs.append(
                check_cost(1 if weight is None else cost, partial(_naming, node, neighbor))
            )
        cheapest = min(range(len(costs)), key=costs.__getitem__, default=0)
        for number, cost in enumerate(costs):
            edges[neighbor if number == cheapest else ParallelEdge(neighbor, number)] = cost
    return edges


def parallels_in(value: object, weight: str | None, is_multigraph: bool | None) -> list[object]:
    """A bare dict does not say whether it is from a multigraph, so its nesting must."""
    if not isinstance(value, Mapping) or is_multigraph is False:
        return [value]
    is_parallel = is_multigraph or (
        bool(value)
        and all(
            isinstance(edge, Mapping)
            and (type(key) is int or not edge or {weight, "weight"} & {*edge})
            for key, edge in value.items()
        )
    )
    return [*value.values()] if is_parallel else [value]


def _naming(node: Hashable, neighbor: Hashable) -> str:
    return f"the edge from {node!r:.60} to {neighbor!r:.60}"
