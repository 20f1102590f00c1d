"""The edges out of one node, as `{move: cost}`, from the forms that graphs give them in."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import partial

from clew.search.problem.interfaces import check_cost

Edges = dict[Hashable, float]


@dataclass(frozen=True)
class ParallelEdge:
    """A move is the node that it leads to, except along a second edge to the same node."""

    node: Hashable
    number: int

    def __str__(self) -> str:
        return str(self.node)


def target_of(move: Hashable) -> Hashable:
    return move.node if type(move) is ParallelEdge else move


def edges_from(
    node: Hashable,
    onward: Mapping[Hashable, object],
    weight: str | None = "weight",
    is_multigraph: bool | None = None,
) -> Edges:
    """Each value of `onward` is a cost, an edge's attributes, or parallel edges by their keys."""
    edges: Edges = {}
    for neighbor, value in onward.items():
        for number, edge in enumerate(parallels_in(value, weight, is_multigraph)):
            cost = edge.get(weight, 1) if isinstance(edge, Mapping) else edge
            edges[ParallelEdge(neighbor, number) if number else neighbor] = check_cost(
                1 if weight is None else cost, partial(_naming, node, neighbor)
            )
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
