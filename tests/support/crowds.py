"""The rules of a crowd, and a search of its joint states, with no code shared with clew."""

import heapq
import math
from itertools import pairwise, product

import numpy as np
from support.shapes import ShapedWorld


def world_of(*rows, **options):
    """From rows of text, with # for a wall."""
    return ShapedWorld([[math.inf if c == "#" else 1 for c in row] for row in rows], **options)


def cells(positions):
    return [*map(tuple, np.asarray(positions).tolist())]


class Rules:
    def __init__(self, world):
        self.world, self.graph = world, world.graph()

    def midpoint(self, here, there):
        """Twice the middle of a diagonal step, or None for any other move."""
        if not self.world.options.get("diagonal"):
            return None
        changes = [change for _, end, change in self.world.steps(here) if end == there]
        direct = tuple(b - a for a, b in zip(here, there, strict=True))
        change = direct if direct in changes else changes[0] if changes else ()
        if np.count_nonzero(change) < 2:
            return None
        return tuple((2 * np.array(here) + change) % (2 * np.array(self.world.costs.shape)))

    def fault(self, before, after):
        """What is wrong with a tick, if anything."""
        moves = [(a, b) for a, b in zip(before, after, strict=True) if a != b]
        if len({*after}) < len(after):
            return "two units share a cell"
        if not all(self.graph.has_edge(a, b) for a, b in moves):
            return "a unit takes no step of the map"
        if {*moves} & {(b, a) for a, b in moves}:
            return "two units swap"
        middles = [middle for move in moves if (middle := self.midpoint(*move))]
        return "two units cross" if len({*middles}) < len(middles) else None

    def check(self, plan, starts, goals):
        assert plan.status == "found"
        assert plan.paths.shape == (len(starts), plan.makespan + 1, self.world.costs.ndim)
        ticks = [*map(cells, plan.paths.swapaxes(0, 1))]
        assert (ticks[0], ticks[-1]) == (cells(starts), cells(goals))
        for tick, (before, after) in enumerate(pairwise(ticks)):
            assert self.fault(before, after) is None, tick
        arrivals = [
            max((tick + 1 for tick, now in enumerate(ticks) if now[unit] != goal), default=0)
            for unit, goal in enumerate(cells(goals))
        ]
        assert plan.arrivals.tolist() == arrivals
        assert (plan.cost, plan.makespan) == (sum(arrivals), max(arrivals, default=0))

    def least_cost(self, starts, goals):
        """By Dijkstra's algorithm. A unit on its goal may retire, and then costs nothing more."""
        goals, units = cells(goals), range(len(starts))
        queue, closed = [(0, tuple(cells(starts)), ())], set()
        while queue:
            cost, now, retired = heapq.heappop(queue)
            if len(retired) == len(goals):
                return cost
            if (now, retired) in closed:
                continue
            closed.add((now, retired))
            for unit in units:
                if unit not in retired and now[unit] == goals[unit]:
                    heapq.heappush(queue, (cost, now, tuple(sorted((*retired, unit)))))
            moves = ({at, *(() if i in retired else self.graph[at])} for i, at in enumerate(now))
            for after in product(*moves):
                if (after, retired) not in closed and not self.fault(now, after):
                    heapq.heappush(queue, (cost + len(goals) - len(retired), after, retired))
        return None


def scattered(rng, places, count):
    """So many different ones, or all if there are fewer."""
    places = sorted(places)
    return [places[index] for index in rng.permutation(len(places))[:count]]


def shuffled(rng, rules, starts, ticks):
    """Goals that can surely be reached: where random steps take the units."""
    now = [*starts]
    for unit in rng.integers(len(now), size=ticks * len(now)).tolist():
        for there in scattered(rng, {*rules.graph[now[unit]]} - {*now}, 1):
            now[unit] = there
    return now
