"""The states along a problem's solution, which may be too many to show or to hold at once."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Any

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.core.result import Result
from clew.core.scene import content_of
from clew.search.problem.interfaces import is_reversible
from clew.search.problem.neighbors import NeighborProblem
from clew.search.tracer import label_of, scene_of

MOST_SHAPES = 200_000  # In the states that are shown of one solution.
LETTERS_A_SHAPE = 50  # So much of a label is as much work as a shape.


def moves_of(result: Result | None) -> list[Any]:
    return (result.moves or []) if result is not None else []


def moves_are_states(problem: object) -> bool:
    """Asked of its `apply`, which a compiled problem hands on to the one that it wraps."""
    return isinstance(getattr(getattr(problem, "apply", None), "__self__", None), NeighborProblem)


def spread(count: int, most: int) -> list[int]:
    """At most `most` of the numbers below `count`, evenly spaced, with the first and the last."""
    return [round(step) for step in np.linspace(0, count - 1, min(count, most)).tolist()]


def steps_to_show(problem: Any, result: Result | None, most: int) -> list[int]:
    """Up to `most` numbers of moves, and fewer if the states are large, judging by the last."""
    length = len(moves_of(result))
    [last] = states_of(problem, result, [length])
    scene = scene_of(problem, last)
    size = (
        1 + len(label_of(last)) // LETTERS_A_SHAPE + (len(content_of(scene).shapes) if scene else 0)
    )
    return spread(length + 1, min(most, max(MOST_SHAPES // size, 2)))


def states_of(problem: Any, result: Result | None, steps: Iterable[int]) -> list[Any]:
    """The states after so many moves, in rising order. Without a path there is only the start."""
    return [*_states(problem, result, steps)]


def table_of(problem: Any, result: Result | None) -> Iterator[str]:
    """Each move beside the state that it leads to. A move that is that state gets its number."""
    played = moves_of(result)
    names = range(1, len(played) + 1) if moves_are_states(problem) else played
    moves = ["start", *map(label_of, names)]
    width = max(map(len, moves))
    with closing(_states(problem, result, range(len(moves)))) as states:
        for move, state in zip(moves, states, strict=True):
            yield f"{move:>{width}}  {label_of(state)}"


def check_solves(result: Result, problem: Any) -> None:
    """Refuse the solution of some other problem, or of this one from another state."""
    if result.moves is None:
        return
    if is_reversible(problem):
        fits = _plays_to_goal(problem, result.moves)
    else:
        rules = problem.rules(Limits()) if moves_are_states(problem) else problem
        is_from_start = any(_is_same(result.path[0], start) for start in starts_of(problem))
        has_goal = getattr(problem, "has_goal", True)
        fits = is_from_start and (not has_goal or bool(rules.is_goal(result.path[-1])))
    if not fits:
        raise InputError(
            f"{result!r} does not lead from this problem's start to its goal; search it again"
        )


def starts_of(problem: Any) -> list[Any]:
    return problem.starts if moves_are_states(problem) else [problem.start]


def _states(
    problem: Any, result: Result | None, steps: Iterable[int]
) -> Generator[Any, None, None]:
    """A reversible problem is back at its start once this is exhausted or closed."""
    moves, done = moves_of(result), 0
    if not is_reversible(problem):
        path = result.path if result else starts_of(problem)
        yield from (path[step] for step in steps)
        return
    try:
        for step in steps:
            for move in moves[done:step]:
                problem.do(move)
                done += 1
            yield problem.snapshot()
    finally:
        for move in reversed(moves[:done]):
            problem.undo(move)


def _plays_to_goal(problem: Any, moves: list[Any]) -> bool:
    done = 0
    try:
        for move in moves:
            if not any(_is_same(move, legal) for legal in problem.moves()):
                return False
            problem.do(move)
            done += 1
        return bool(problem.is_goal())
    finally:
        for move in reversed(moves[:done]):
            problem.undo(move)


def _is_same(one: Any, other: Any) -> bool:
    """Objects that are made anew each time, and define no equality, pass if they are of a kind."""
    equality: object = type(one).__eq__
    if type(one) is type(other) and equality is object.__eq__:
        return True
    try:
        return (one == other) is True or label_of(one) == label_of(other)
    except ValueError:  # They hold arrays.
        return label_of(one) == label_of(other)
