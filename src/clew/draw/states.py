"""A few of the states along a solution, which may be too long to show or to hold whole."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clew.search.result import Result
from clew.search.rules import is_reversible
from clew.search.tracer import label_of

LONGEST_HELD = 200  # Moves. A snapshot of every step could take quadratic memory.


def spread(count: int, most: int) -> list[int]:
    """At most `most` of the numbers below `count`, evenly spaced, with the first and the last."""
    return [round(step) for step in np.linspace(0, count - 1, min(count, most)).tolist()]


def states_of(problem: Any, result: Result | None, steps: Sequence[int]) -> list[Any]:
    """The states after so many moves, in rising order. Without a path there is only the start."""
    if result is None or result.moves is None:
        return [problem.snapshot() if is_reversible(problem) else problem.start]
    if len(result.moves) <= LONGEST_HELD or not is_reversible(problem):
        return [result.path[step] for step in steps]
    states, done = [], 0
    try:
        for step in steps:
            for move in result.moves[done:step]:
                problem.do(move)
                done += 1
            states.append(problem.snapshot())
    finally:
        for move in reversed(result.moves[:done]):
            problem.undo(move)
    return states


def table_of(problem: Any, result: Result | None) -> list[str]:
    """Each move beside the state that it leads to."""
    moves = ["start", *map(label_of, (result.moves or []) if result is not None else [])]
    width, states = max(map(len, moves)), states_of(problem, result, range(len(moves)))
    return [
        f"{move:>{width}}  {label_of(state)}" for move, state in zip(moves, states, strict=True)
    ]
