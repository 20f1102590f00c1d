"""All paths, cheapest or shortest first, by Lawler's form of Yen's algorithm, done lazily.

The paths not yet given are split into *branches*: those that follow an earlier path to some fork,
and there take none of the moves taken before. Giving a branch's best path splits the rest of that
branch at each later fork. A branch is searched only when it might hold the next path, and only for
so many nodes at a time, so that one without end does not hold up the others.

Once the first path is given, one backward search learns the cost from each state to a goal. That
ranks a branch by its first move alone, and leads the few that are searched straight to a goal.

Yen, "Finding the k shortest loopless paths in a network", 1971. Lawler, "A procedure for computing
the k best solutions to discrete optimization problems", 1972.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import accumulate, count
from typing import NamedTuple, cast

from clew.core.limits import Meter
from clew.core.protocols import Cost, Move, State
from clew.search.algorithms.astar import BestFirst, path_to
from clew.search.algorithms.cost_to_go import CostToGo
from clew.search.problem.interfaces import NO_MOVE, Solution, Space
from clew.search.tracer import ARRIVES, RETRACES, STARTS, UNRANKED, Tracer

FIRST_EFFORT = 2048  # Nodes. It is multiplied by 4 each time that it falls short.


class Choice(NamedTuple):
    """A move. Moves need not compare, so it is named by where it leads, and its turn among those
    that lead there."""

    name: tuple[State, int]
    move: Move
    child: State

    def __str__(self) -> str:
        return str(self.move)


class KnownPath(NamedTuple):
    states: list[State]
    choices: list[Choice]
    costs: list[Cost]  # Up to each state.
    places: dict[State, int]  # The index of each state.


class Branch(NamedTuple):
    way: KnownPath
    fork: int
    taken: frozenset[tuple[State, int]]
    effort: int = FIRST_EFFORT
    # Its best path from the fork on, once that is known.
    rest: tuple[list[State], list[Choice]] | None = None


def k_shortest_paths(
    space: Space, meter: Meter, tracer: Tracer | None, by_cost: bool
) -> Iterator[Solution]:
    ranked = space if by_cost else space.varied(cost=None, estimate=None)
    to_go = CostToGo(ranked, meter, tracer)
    serial = count()
    roots = [Branch(KnownPath([each], [], [0], {each: 0}), 0, frozenset()) for each in space.starts]
    # By the least that a path may cost; a known path goes before a branch that could only tie.
    waiting: list[tuple[Cost, bool, int, Branch]] = [
        (0, True, next(serial), each) for each in roots
    ]
    while waiting:
        meter.check_time()
        least, _, _, branch = heappop(waiting)
        if branch.rest is None:
            if found := _search(ranked, meter, tracer, branch, len(waiting)):
                heappush(waiting, (max(least, found[0]), not found[1].rest, next(serial), found[1]))
            continue
        way = _whole_way(ranked, branch, *branch.rest)
        solution = space.solution(way.states.copy(), [choice.move for choice in way.choices])
        if tracer:
            last = len(way.choices)
            _retrace(tracer, space, way, last + 1)
            tracer.log_state(space, ARRIVES, way.states[last], *_step(way, last), solution.cost)
        yield solution
        if space.keyed and way.choices:
            to_go.refresh()
            ranked = replace(ranked, estimate=to_go.estimate)
        for fork in range(branch.fork, len(way.choices)):
            meter.check_time()
            taken = branch.taken if fork == branch.fork else frozenset()
            split = Branch(way, fork, taken | {way.choices[fork].name})
            if (bound := _lower_bound(ranked, split)) < math.inf:
                heappush(waiting, (max(least, bound), True, next(serial), split))


def _choices(space: Space, branch: Branch, state: State) -> Iterator[Choice]:
    way, fork = branch.way, branch.fork
    twins: dict[State, int] = {}
    for move in space.moves(state):
        child = space.apply(state, move)
        end = child if space.keyed else None
        twins[end] = twins.get(end, 0) + 1
        is_taken = state is way.states[fork] and (end, twins[end]) in branch.taken
        if not is_taken and way.places.get(child, fork + 1) > fork:
            yield Choice((end, twins[end]), move, child)


def _lower_bound(space: Space, branch: Branch) -> Cost:
    state, cost = branch.way.states[branch.fork], branch.way.costs[branch.fork]
    bounds = (
        cost + space.price(state, move) + (space.estimate(child) if space.estimate else 0)
        for _, move, child in _choices(space, branch, state)
    )
    return min(bounds, default=math.inf)


def _search(
    space: Space, meter: Meter, tracer: Tracer | None, branch: Branch, stored: int
) -> tuple[Cost, Branch] | None:
    """The least that a branch's paths cost, and the branch as now known; None if it is empty."""
    way, fork = branch.way, branch.fork
    meter.allowance(stored)
    onward = space.varied(
        starts=[way.states[fork]],
        moves=lambda state: _choices(space, branch, state),
        apply=lambda state, choice: cast(Choice, choice).child,
        cost=lambda state, choice: space.price(state, cast(Choice, choice).move),
    )
    if tracer:
        _retrace(tracer, space, way, fork)
    search = BestFirst(onward, meter, tracer, guided=True, phrases=UNRANKED)
    expansions = search.expansions(way.costs[fork], _step(way, fork))
    for nodes, (node, is_goal) in enumerate(expansions):
        least, negated, *_ = node
        if is_goal:
            states, moves = path_to(node)
            return -negated, branch._replace(rest=(states, cast(list[Choice], moves)))
        if nodes >= branch.effort:
            return least, branch._replace(effort=4 * branch.effort)
    return None


def _retrace(tracer: Tracer, space: Space, way: KnownPath, length: int) -> None:
    for index in range(0 if tracer.is_full else length):
        template = RETRACES if index else STARTS
        tracer.log_state(space, template, way.states[index], *_step(way, index), way.costs[index])


def _step(way: KnownPath, index: int) -> tuple[State, Move]:
    return (way.states[index - 1], way.choices[index - 1]) if index else (None, NO_MOVE)


def _whole_way(
    space: Space, branch: Branch, states: list[State], choices: list[Choice]
) -> KnownPath:
    way, fork = branch.way, branch.fork
    prices = [space.price(state, each.move) for state, each in zip(states, choices, strict=False)]
    states = way.states[:fork] + states
    costs = [*way.costs[:fork], *accumulate(prices, initial=way.costs[fork])]
    places = {state: index for index, state in enumerate(states)}
    return KnownPath(states, way.choices[:fork] + choices, costs, places)
