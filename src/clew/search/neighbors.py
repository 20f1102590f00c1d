"""`clew.problem`: a problem made from a function that gives a state's neighbours."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any

from clew.errors import InputError, Stopped
from clew.search import goals
from clew.search.checks import FIRST_MOVES, unchanged_by
from clew.search.edges import Edges, edges_from, target_of
from clew.search.goals import GoalTest
from clew.search.limits import Limits
from clew.search.state_types import is_immutable, is_like

# A state is of the user's own type, and so are the parameters of their functions.
Neighbors = Callable[[Any], Iterable[Any]]
Cost = Callable[[Any, Any], float]
Estimate = Callable[[Any], float]

SAMPLE_STATES, SAMPLE_MOVES = 1000, 100  # Looked at to learn the form of the states.
RECENT_STATES = 4096  # Whose costs are kept.


class NeighborProblem:
    """A problem in which a move is the state that it leads to. Checkpoints name its attributes."""

    def __init__(
        self,
        start: Hashable,
        neighbors: Neighbors,
        is_goal: GoalTest,
        cost: Cost | None,
        estimate: Estimate | None,
        goal_states: Iterable[Hashable] = (),
        is_graph: bool = False,
    ) -> None:
        self.start, self._neighbors, self.is_goal = start, neighbors, is_goal
        self.cost, self.estimate = cost, estimate
        self.goal_states, self.is_graph = frozenset(goal_states), is_graph

    def moves(self, state: Hashable) -> Iterable[Hashable]:
        return self.rules(Limits()).moves(state)

    def apply(self, state: Hashable, move: Hashable) -> Hashable:
        return target_of(move)

    def rules(self, limits: Limits) -> "NeighborRules":
        return NeighborRules(self, limits.timed(self._neighbors))


def problem(
    start: Hashable,
    neighbors: Neighbors,
    goal: object,
    *,
    cost: Cost | None = None,
    estimate: Estimate | None = None,
) -> NeighborProblem:
    """A problem from a function that gives a state's neighbours.

    Args:
        start: The first state. States must be hashable.
        neighbors: From a state, gives states, `(state, cost)` pairs or a mapping `{state:
            cost}`.
        goal: A state, a collection of states, or a test of a state.
        cost: From a state and the next, gives the cost of that move. By default it is 1.
        estimate: The heuristic: from a state, gives no more than the cost to a goal.

    Raises:
        InputError: `neighbors` is no function, or `goal` is an empty collection.

    Example:
        >>> import clew
        >>> clew.shortest_path(clew.problem(1, lambda n: (n + 1, 2 * n), 10)).path
        [1, 2, 4, 5, 10]
        >>> clew.shortest_path(clew.problem(1, lambda n: {n + 1: 1, 3 * n: 9}, 10)).cost
        9
    """
    if not callable(neighbors):
        raise InputError("neighbors must be a function; for a dict, use clew.graph_problem")
    states = [] if callable(goal) else goals.listed(goal, start)
    is_goal = goal if callable(goal) else goals.matching(states)
    return NeighborProblem(start, neighbors, is_goal, cost, estimate, states)


class CostsMet(InputError):
    """A search that counts moves has met one that does not cost 1."""


class NeighborRules:
    """A `NeighborProblem` as one search reads it.

    A tuple may be a state, a state with its cost, or several goals. The start and the states near
    it tell which.
    """

    def __init__(self, problem: NeighborProblem, neighbors: Neighbors) -> None:
        self._problem, self._neighbors = problem, neighbors
        self.start, self.apply, self.estimate = problem.start, problem.apply, problem.estimate
        self.cost = problem.cost if problem.cost or problem.is_graph else self.given_cost
        self.has_costs = False  # Whether `neighbors` has given any but 1, so far.
        self.refuses_costs = False
        self._recent: dict[Hashable, Edges] = {}
        self._pairs: bool | None = False if problem.is_graph else None
        self._may_be_pairs = False
        self._maybe_costs_first: Sequence[object] = ()
        self._checks_left = 0 if problem.is_graph or is_immutable(self.start) else FIRST_MOVES

    @cached_property
    def is_goal(self) -> GoalTest:
        problem = self._problem
        if len(problem.goal_states) == 1 and not problem.is_graph:
            [goal] = problem.goal_states
            if members := goals.members_meant(goal, self.start, lambda: self._sample):
                return goals.matching(members)
        return problem.is_goal

    def moves(self, state: Hashable) -> Edges:
        if self._checks_left:
            self._checks_left -= 1
            given = unchanged_by("neighbors", self._neighbors, state)
        else:
            given = self._neighbors(state)
        if self._pairs is None:
            given = given if isinstance(given, Mapping) else list(given)
            self._pairs = self._are_pairs(given)
        if not (self._pairs or hasattr(given, "items")) or self._problem.is_graph:
            return dict.fromkeys(given, 1)  # A neighbour given twice is one move.
        onward = given if isinstance(given, Mapping) else _cheapest_of(state, given)
        if self._problem.cost:
            return dict.fromkeys(onward, 1)
        edges = edges_from(state, {each: _as_edge(value) for each, value in onward.items()})
        self._keep(state, edges)
        return edges

    def starts_with_costs(self) -> bool:
        hash(self.start)  # Or the goal's test might fail first, with a less helpful error.
        if not self.is_goal(self.start):
            self.moves(self.start)
        return self.has_costs

    def given_cost(self, state: Hashable, move: Hashable) -> float:
        if not self.has_costs:
            return 1
        return (self._recent.get(state) or self.moves(state))[move]

    def _keep(self, state: Hashable, edges: Edges) -> None:
        self.has_costs = self.has_costs or any(cost != 1 for cost in edges.values())
        if self.has_costs and self.refuses_costs:
            raise CostsMet(
                "method bfs need not find this problem's cheapest path, as neighbors gives costs; "
                "leave the method out, or ask for any path"
            )
        if len(self._recent) >= RECENT_STATES:
            self._recent.clear()
        self._recent[state] = edges

    def _are_pairs(self, given: list[Hashable] | Mapping[Hashable, object]) -> bool | None:
        """Judged by the first neighbours that are not a mapping. None if these cannot tell."""
        items, start = [*islice(given, SAMPLE_MOVES)], self.start
        if isinstance(given, Mapping):
            values = [given[key] for key in items]
            if all(is_like(value, start) for value in values) and self._are_no_states(items):
                raise self._misfit(dict(zip(items, values, strict=True)))
            return None
        if not items:
            return None
        rows = [item for item in items if isinstance(item, tuple | list) and len(item) > 1]
        # A state that links to its parent holds the start, too.
        holds_states = len(rows) == len(items) and any(
            is_like(part, start) and part != start for row in rows for part in row
        )
        if not holds_states or any(is_like(row, start) for row in rows):
            return False
        self._may_be_pairs = all(_is_pair(row) and is_like(row[0], start) for row in rows)
        if not self._are_no_states(items):
            return False
        if not self._may_be_pairs:
            raise self._misfit(items[0])
        is_one_state = len({row[0] for row in rows}) == 1 < len({row[1] for row in rows})
        self._maybe_costs_first = rows * (is_one_state and isinstance(start, Real))
        return True

    def _are_no_states(self, items: list[Hashable]) -> bool:
        """Whether these are unlike the start, and taken as states would lead nowhere."""
        for item in items:
            if is_like(item, self.start):
                return False
            with suppress(Exception):  # The rules may raise anything on what is no state.
                hash(item)
                if self._problem.is_goal(item):
                    return False
            with suppress(Exception):
                hash(item)
                onward = islice(self._neighbors(item), SAMPLE_MOVES)
                if not all(self._is_garbled(each) for each in onward):
                    return False
        return bool(items)

    def _is_garbled(self, item: object) -> bool:
        """What rules such as `(2 * n, 1)` make of a pair: one that holds no state."""
        is_nested = isinstance(item, tuple) and _is_pair(item) and isinstance(item[0], tuple)
        return isinstance(item, tuple) and is_nested and not is_like(item[0], self.start)

    def _misfit(self, given: object) -> InputError:
        return InputError(
            f"neighbors gives {given!r:.60}, where a state is like {self.start!r:.60}; it must "
            "give states, (state, cost) pairs or a mapping {state: cost}"
        )

    @cached_property
    def _sample(self) -> list[Hashable]:
        """The states nearest to the start."""
        rules = NeighborRules(self._problem, self._neighbors)
        states, seen = [self.start], {self.start}
        for state in states:
            try:
                onward = [*map(target_of, rules.moves(state))]
            except (InputError, Stopped):
                raise
            except Exception:  # The search raises it too, if it comes this far.
                continue
            states += [each for each in dict.fromkeys(onward) if each not in seen]
            seen.update(onward)
            if len(states) >= SAMPLE_STATES:
                break
        return states

    def refuse_unproved_none(self) -> None:
        """After a search that found nothing: is that only because of how the problem is written?"""
        problem = self._problem
        if problem.is_graph:
            return
        if self._maybe_costs_first:
            raise self._misfit(self._maybe_costs_first)
        if self.is_goal is problem.is_goal:
            for goal in islice(problem.goal_states, SAMPLE_MOVES):
                goals.refuse_near_miss(goal, self.start, lambda: self._sample)
        for state in self._sample if self._may_be_pairs and not self._pairs else ():
            if isinstance(state, tuple) and _is_pair(state) and state[0] in problem.goal_states:
                raise InputError(
                    f"neighbors gives {state!r:.60}, which may be a state, or the goal with a "
                    "cost; give costs as a mapping {state: cost}"
                )


def _is_pair(item: tuple[object, ...] | list[object]) -> bool:
    return len(item) == 2 and isinstance(item[1], Real) and not isinstance(item[1], bool)


def _cheapest_of(state: Hashable, pairs: Iterable[object]) -> dict[Hashable, object]:
    costs: dict[Hashable, float] = {}
    for pair in _checked_pairs(state, pairs):
        costs[pair[0]] = min(pair[1], costs.get(pair[0], pair[1]))
    return dict(costs)


def _checked_pairs(state: Hashable, pairs: Iterable[object]) -> Iterator[tuple[Hashable, float]]:
    for pair in pairs:
        if not isinstance(pair, tuple | list) or not _is_pair(pair):
            raise InputError(
                f"neighbors gives (state, cost) pairs, but {pair!r:.60} for {state!r:.60}"
            )
        yield pair[0], pair[1]


def _as_edge(value: object) -> object:
    """In `{state: "north"}` the value only names the move. A number as text will be refused."""
    if isinstance(value, Mapping) or hasattr(value, "__float__"):
        return value
    with suppress(ValueError):
        if isinstance(value, str) and any(map(str.isdigit, value)):
            float(value)
            return value
    return 1
