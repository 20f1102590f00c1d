"""Dijkstra's algorithm and A*: one loop, which its caller steps through.

Dijkstra, "A note on two problems in connexion with graphs", 1959. Hart, Nilsson and Raphael, "A
formal basis for the heuristic determination of minimum cost paths", 1968.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from heapq import heappop, heappush
from math import inf, nextafter
from typing import Final, TypeAlias

from clew.core.limits import Meter
from clew.core.protocols import Cost, Move, State
from clew.core.result import costs_more, with_tolerance
from clew.search.problem.goals import never
from clew.search.problem.interfaces import NO_MOVE, Solution, Space, check_move_cost
from clew.search.tracer import FORWARD, Phrases, Tracer

# The end of a path: the least that a solution through it can cost, its own cost negated, a serial
# number, its last state, the node before and the move between. A plain tuple is the quickest to
# make and to compare.
Node: TypeAlias = tuple[Cost, Cost, int, State, "Node | None", Move]
NEGATED_COST: Final = 1
SERIAL: Final = 2
STATE: Final = 3
PARENT: Final = 4
MOVE: Final = 5


class BestFirst:
    """A state is expanded again if a cheaper path turns up, so an estimate need only never be high.

    Ties go to the state that is further along, then to the older. States are never compared.
    """

    def __init__(
        self,
        space: Space,
        meter: Meter,
        tracer: Tracer | None,
        guided: bool,
        phrases: Phrases = FORWARD,
    ) -> None:
        self._phrases = phrases
        self._space, self._meter, self._tracer = space, meter, tracer
        self._estimate = space.estimate if guided else None
        self.best: dict[State, Node] = {}  # The cheapest path known to each state.
        self.on_reach: Callable[[Node], None] | None = None  # Told of each that is added.
        self.ceiling: Cost = inf  # A path that must cost this much is not taken further.

    def cost_to(self, state: State) -> Cost:
        return -self.best[state][NEGATED_COST]

    def solution(self) -> Solution | None:
        for node, _ in self.expansions(goals_only=True):
            return self._space.solution(*path_to(node))
        return None

    def expansions(
        self, cost: Cost = 0, origin: tuple[State, Move] | None = None, goals_only: bool = False
    ) -> Iterator[tuple[Node, object]]:
        """Each node as it is taken, before it is expanded, and whether it is at a goal.

        A search that goes on from an earlier path has that path's cost, and its last step as
        `origin`.
        """
        space, meter, tracer, estimate = self._space, self._meter, self._tracer, self._estimate
        successors, price_of = space.shortcuts.successors, space.shortcuts.cost or space.cost
        moves, apply = (successors, None) if successors else (space.moves, space.apply)
        best, is_goal_at, on_reach, ceiling = self.best, space.is_goal, self.on_reach, self.ceiling
        frontier: list[Node] = [
            (cost, -cost, number - len(space.starts), start, None, NO_MOVE)
            for number, start in enumerate(space.starts)
        ]
        best.update((node[STATE], node) for node in frontier)
        stop_at, room, is_timed, serial = 0, 0, meter.deadline < inf, 0
        beaten: set[int] = set()  # By serial number, which is quicker to look up than a state.
        while frontier:
            _, negated, number, state, _, _ = node = heappop(frontier)
            if number in beaten:
                beaten.remove(number)
                continue
            if is_timed or meter.expanded >= stop_at or len(best) > room:
                if len(best) >= meter.measure_at:
                    meter.measure(state, len(best))
                room = min(meter.max_states, meter.measure_at)
                stop_at = meter.allowance(len(best))
            meter.expanded += 1
            is_goal = is_goal_at(state)
            if tracer:
                self._log_entry(tracer, node, is_goal, origin)
            if is_goal or not goals_only:
                yield node, is_goal
            if is_goal:
                continue
            before = serial
            for move in moves(state):
                price = price_of(state, move) if price_of else 1
                kind = type(price)
                if not ((kind is int and price >= 0) or (kind is float and 0.0 <= price < inf)):
                    price = check_move_cost(price, state, move)
                child = apply(state, move) if apply else move
                serial += 1
                known, total = best.get(child), negated - price
                if known is None or total > known[NEGATED_COST]:
                    least = estimate(child) - total if estimate else -total
                    best[child] = reached = least, total, serial, child, node, move
                    if known:
                        beaten.add(known[SERIAL])
                    if least < ceiling:
                        heappush(frontier, reached)
                    if on_reach:
                        on_reach(reached)
                    if tracer:
                        template = self._phrases.improves if known else self._phrases.reaches
                        tracer.log_state(space, template, child, state, move, -total)
            meter.generated += serial - before

    def _log_entry(
        self, tracer: Tracer, node: Node, is_goal: object, origin: tuple[State, Move] | None
    ) -> None:
        _, negated, _, state, parent, move = node
        step = (parent[STATE], move) if parent else origin or (None, NO_MOVE)
        first = self._phrases.starts if step[1] is NO_MOVE else self._phrases.expands
        for template in (first, self._phrases.arrives) if is_goal else (first,):
            tracer.log_state(self._space, template, state, *step, -negated)


def path_to(node: Node) -> tuple[list[State], list[Move]]:
    """The states and the moves from the start."""
    states, moves = [node[STATE]], []
    while parent := node[PARENT]:
        states.append(parent[STATE])
        moves.append(node[MOVE])
        node = parent
    return states[::-1], moves[::-1]


def distances(
    space: Space, meter: Meter, tracer: Tracer | None, max_cost: Cost
) -> dict[State, Cost]:
    """The least cost of each state, up to a cost that rounding may just exceed."""
    search = BestFirst(replace(space, is_goal=never), meter, tracer, guided=False)
    if max_cost < inf:
        search.ceiling = nextafter(with_tolerance(max_cost), inf)
    costs: dict[State, Cost] = {}
    for node, _ in search.expansions():
        cost = 0 - node[NEGATED_COST]
        if cost <= max_cost or not costs_more(cost, max_cost, len(path_to(node)[0])):
            costs.setdefault(space.snapshot(node[STATE]), cost)
    return costs
