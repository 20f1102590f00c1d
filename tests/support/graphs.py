"""Random graphs as problems of every style. The rules keep to what can be compiled."""

import math

import networkx as nx
import numpy as np

NODES = 7


class Snapshots:
    def __init__(self, costs, goals, estimates):
        """`costs[a][b]` is the cost of an edge, or -1."""
        self.costs, self.goals, self.estimates = costs, goals, estimates
        self.start = 0

    def moves(self, node):
        for other in range(len(self.costs)):
            if self.costs[node][other] >= 0:
                yield other

    def apply(self, node, move):
        return move

    def is_goal(self, node):
        return self.goals[node]


class WeightedSnapshots(Snapshots):
    def cost(self, node, move):
        return self.costs[node][move]


class GuidedSnapshots(WeightedSnapshots):
    def estimate(self, node):
        return self.estimates[node]


class Unkeyed:
    """Reversible, with rules that prevent circles themselves."""

    def __init__(self, costs, goals, estimates):
        self.costs, self.goals, self.estimates = costs, goals, estimates
        self.trail = [0] * (len(costs) + 1)
        self.depth = 0

    def snapshot(self):
        return self.trail[self.depth]

    def allows(self, other):
        for step in range(self.depth + 1):  # noqa: SIM110 (Numba has no any() of a generator)
            if self.trail[step] == other:
                return False
        return True

    def moves(self):
        row = self.costs[self.snapshot()]
        return [other for other in range(len(row)) if row[other] >= 0 and self.allows(other)]

    def do(self, move):
        self.depth += 1
        self.trail[self.depth] = move

    def undo(self, move):
        self.trail[self.depth] = 0
        self.depth -= 1

    def is_goal(self):
        return self.goals[self.snapshot()]

    def cost(self, move):
        return self.costs[self.snapshot()][move]

    def estimate(self):
        return self.estimates[self.snapshot()]


class Keyed(Unkeyed):
    def allows(self, other):
        return True

    def key(self):
        return self.snapshot()


STYLES = [Snapshots, WeightedSnapshots, GuidedSnapshots, Unkeyed, Keyed]


def random_case(rng, style):
    """A problem, and its paths with their costs as networkx finds them, in depth-first order.

    Costs include zeros, and the estimate is never high but need not be consistent.
    """
    costs = np.where(
        rng.random((NODES, NODES)) < rng.uniform(0.15, 0.6), rng.integers(0, 4, (NODES, NODES)), -1
    )
    if style is Snapshots:
        costs[costs >= 0] = 1
    goals = {int(goal) for goal in rng.integers(rng.random() > 0.05, NODES, rng.integers(1, 3))}
    graph = nx.DiGraph()
    graph.add_nodes_from(range(NODES))
    edges = np.argwhere(costs >= 0).tolist()
    graph.add_weighted_edges_from((a, b, int(costs[a, b])) for a, b in edges if a not in goals)
    to_goal = nx.multi_source_dijkstra_path_length(graph.reverse(), goals)
    estimates = [int(rng.integers(min(to_goal.get(node, math.inf), 9) + 1)) for node in graph]
    problem = style(costs.tolist(), [node in goals for node in graph], estimates)
    paths = [[0]] if 0 in goals else sorted(nx.all_simple_paths(graph, 0, goals))
    return problem, [(path, nx.path_weight(graph, path, "weight")) for path in paths]


def routes(results):
    return [(result.path, result.cost) for result in results]
