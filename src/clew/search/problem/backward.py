"""A problem's moves taken backwards, from its goals, by its `predecessors`."""

from collections.abc import Iterable

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.core.protocols import Cost, Move, State
from clew.search.problem import goals
from clew.search.problem.checks import FIRST_MOVES
from clew.search.problem.edges import target_of
from clew.search.problem.interfaces import Space, check_move_cost
from clew.search.problem.keyed_space import keyed
from clew.search.problem.neighbors import NeighborProblem, NeighborRules
from clew.search.problem.undo_check import is_close


def can_go_backward(problem: object) -> bool:
    is_given = isinstance(problem, NeighborProblem) and problem.predecessors and problem.goal_states
    return bool(is_given)


class BackwardRules:
    def __init__(self, problem: object, forward: NeighborRules | None, limits: Limits) -> None:
        if not (forward and isinstance(problem, NeighborProblem) and can_go_backward(problem)):
            raise InputError(
                "method bidirectional needs predecessors and goal states, not a test; give them "
                "as in clew.problem(start, neighbors, goal, predecessors=...)"
            )
        assert problem.predecessors
        self._problem, self._forward = problem, forward
        self._asked, self._has_assumed = 0, False
        ends = sorted(forward.goal_states, key=repr)  # A set's own order differs between runs.
        reverse = NeighborProblem(
            ends, problem.predecessors, goals.never, None, None, (), problem.is_graph, problem.key
        )
        self._rules = reverse.rules(limits)
        space = Space(ends, self._rules.moves, reverse.apply, goals.never, self._cost, None)
        self.space = keyed(space, problem.key) if problem.key else space

    def _cost(self, state: State, move: Move) -> Cost:
        """Of the move forwards. If `predecessors` gives no costs, `neighbors` may."""
        before = target_of(move)
        if cost := self._problem.cost:
            return check_move_cost(cost(before, state), before, state)
        if self._rules.gives_costs:
            return self._rules.edge_cost(state, move)
        self._asked += 1
        if self._forward.gives_costs or self._asked <= FIRST_MOVES:
            return self._forward.edge_cost(before, state)
        self._has_assumed = True
        return 1

    @property
    def was_misled(self) -> bool:
        """Whether it took moves to cost 1, and `neighbors` has since given costs."""
        return self._has_assumed and self._forward.gives_costs

    def check(self, forward: Space, steps: Iterable[tuple[State, State]]) -> None:
        """Refuse `predecessors` unless they mirror these moves, each from a state to the next."""
        for state, child in steps:
            ahead, back = (
                _cost_between(forward, state, child),
                _cost_between(self.space, child, state),
            )
            if ahead is None or back is None or not is_close(ahead, back):
                first, second = (f"{forward.snapshot(each)!r:.60}" for each in (state, child))
                raise InputError(
                    f"from {first} to {second}, neighbors gives {_named(ahead)}, but predecessors "
                    f"gives {_named(back)}; they must give the same moves, in opposite directions"
                )


def _cost_between(space: Space, state: State, other: State) -> Cost | None:
    moves = [move for move in space.moves(state) if space.apply(state, move) == other]
    return min((space.price(state, move) for move in moves), default=None)


def _named(cost: Cost | None) -> str:
    return "no move" if cost is None else f"a move of cost {cost}"
