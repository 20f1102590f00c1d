"""`clew.problem`: a problem made from a function that gives a state's neighbours."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any, Generic, TypeVar

from clew.core.errors import InputError, Stopped
from clew.core.limits import Limits
from clew.core.user_code import attributes_of
from clew.search.problem import goals
from clew.search.problem.checks import FIRST_MOVES, unchanged_by
from clew.search.problem.edges import Edges, edges_from, target_of
from clew.search.problem.goals import GoalTest
from clew.search.problem.state_types import is_immutable, is_like

StateT = TypeVar("StateT", bound=Hashable)

# A state is of the user's own type, and so are the parameters of their functions.
Neighbors = Callable[[Any], Iterable[Any]]
Cost = Callable[[Any, Any], float]
Estimate = Callable[[Any], float]

SAMPLE_STATES, SAMPLE_MOVES = 1000, 100  # Looked at to learn the form of the states.
RECENT_STATES = 4096  # Whose costs are kept.


class NeighborProblem(Generic[StateT]):
    """A problem in which a move is the state that it leads to. Checkpoints name its attributes."""

    def __init__(
        self,
        start: StateT,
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

    def apply(self, state: Hashable, move: Hashable) -> StateT:
        return target_of(move)  # type: ignore[return-value]

    def rules(self, limits: Limits) -> "NeighborRules":
        return NeighborRules(self, limits.timed(self._neighbors))


def problem(
    start: StateT,
    neighbors: Neighbors,
    goal: object,
    *,
    cost: Cost | None = None,
    estimate: Estimate | None = None,
) -> NeighborProblem[StateT]:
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

    def __init__(self, problem: NeighborProblem[Any], neighbors: Neighbors) -> None:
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
        onward = given if isinstance(given, Mapping) else _as_multigraph(state, given)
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
        if isinstance(given, Mapping) or not given:
            return None
        items, start = given[:SAMPLE_MOVES], self.start
        pairs = [item for item in items if isinstance(item, tuple | list) and _is_pair(item)]
        firsts = [pair[0] for pair in pairs]
        # A state that links to its parent holds the start, too.
        if len(pairs) < len(items) or all(first == start for first in firsts):
            return False
        # An empty start shows nothing of what states hold.
        model = firsts[0] if start == () and isinstance(firsts[0], tuple) else start
        if any(is_like(pair, model) for pair in pairs):
            return False
        self._may_be_pairs = all(is_like(first, model) for first in firsts) or (
            not isinstance(start, tuple) and any(map(self._leads_on, firsts))
        )
        if not self._may_be_pairs or any(self._is_state(pair, model) for pair in pairs):
            return False
        if isinstance(start, int) and {*map(type, firsts)} == {float}:  # The cost comes first.
            raise self._misfit(items[0])
        is_one_state = len({*firsts}) == 1 < len({pair[1] for pair in pairs})
        self._maybe_costs_first = pairs * (is_one_state and isinstance(start, Real))
        return True

    def _is_state(self, pair: Sequence[Hashable], model: Hashable) -> bool:
        """Whether the rules make sense of a pair as it is. A goal's test may pass it by chance."""
        with suppress(Exception):  # The rules may raise anything on what is no state.
            if pair in self._problem.goal_states:
                return True
            return not all(_is_garbled(each, model) for each in self._first_neighbors(pair))
        return False

    def _first_neighbors(self, state: object) -> list[Hashable]:
        return [*islice(self._neighbors(state), SAMPLE_MOVES)]

    def _leads_on(self, value: Hashable) -> bool:
        with suppress(Exception):
            return value in self._problem.goal_states or bool(self._first_neighbors(value))
        return False

    def _refuse_wrapped_states(self) -> None:
        """Refuse neighbours of the start that all lead nowhere, but hold something that does."""
        given = self._neighbors(self.start)
        items = [*islice(given, SAMPLE_MOVES)]
        if any(map(self._leads_on, items)):
            return
        for item in items:
            parts = [] if is_like(item, self.start) else _parts_of(item)
            if isinstance(given, Mapping) and not (
                isinstance(given[item], Real) and is_like(item, self.start)
            ):
                parts, item = [given[item]], {item: given[item]}
            if any(
                is_like(part, self.start) and part != self.start and self._leads_on(part)
                for part in parts
            ):
                raise self._misfit(item)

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
        if not self._pairs:
            self._refuse_wrapped_states()
        if self._maybe_costs_first:
            raise self._misfit(self._maybe_costs_first)
        if self.is_goal is problem.is_goal:
            near = [*map(target_of, islice(self.moves(self.start), SAMPLE_MOVES))]
            for goal in islice(problem.goal_states, SAMPLE_MOVES):
                goals.refuse_near_miss(goal, self.start, near, lambda: self._sample)
        for state in self._sample if self._may_be_pairs and not self._pairs else ():
            if isinstance(state, tuple) and _is_pair(state) and state[0] in problem.goal_states:
                raise InputError(
                    f"neighbors gives {state!r:.60}, which may be a state, or the goal with a "
                    "cost; give costs as a mapping {state: cost}"
                )


def _is_pair(item: Sequence[object]) -> bool:
    return len(item) == 2 and isinstance(item[1], Real | Decimal) and not isinstance(item[1], bool)


def _is_garbled(item: object, model: Hashable) -> bool:
    """What rules such as `(2 * n, 1)` make of a pair: one that holds no state."""
    if not isinstance(item, tuple) or not _is_pair(item):
        return False
    return isinstance(item[0], tuple) and not is_like(item[0], model)


def _parts_of(item: object) -> list[object]:
    return [*item] if isinstance(item, tuple) else [*attributes_of(item).values()]


def _as_multigraph(state: Hashable, pairs: Iterable[object]) -> dict[Hashable, object]:
    """Two costs for one neighbour are two edges."""
    costs: dict[Hashable, dict[float, None]] = defaultdict(dict)
    for neighbor, cost in _checked_pairs(state, pairs):
        costs[neighbor][cost] = None
    return {
        neighbor: {key: {"weight": cost} for key, cost in enumerate(each)}
        for neighbor, each in costs.items()
    }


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
