"""The path of a reversible problem, worked out from its moves when it is first asked for."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from clew.errors import InputError
from clew.search.result import Result


def replay(problem: Any, result: Result) -> list[Any]:
    states, done = [problem.snapshot()], []
    try:
        for move in result.moves or ():
            problem.do(move)
            done.append(move)
            states.append(problem.snapshot())
    finally:
        for move in reversed(done):
            problem.undo(move)
    return states


def replay_from_here(problem: Any) -> Callable[[Result], list[Any]]:
    """A replay that refuses to begin from any state but the present one."""
    look = getattr(problem, "key", None) or problem.snapshot
    start = look()

    def checked(result: Result) -> list[Any]:
        now = look()
        # Snapshots that do not equal their own copies prove nothing.
        if not _are_equal(now, start) and _are_equal(now, look()):
            raise InputError("the problem has moved on since the search, so its path is lost")
        return replay(problem, result)

    return checked


def _are_equal(state: Any, other: Any) -> bool:
    try:
        return bool(state == other)
    except ValueError:  # They are arrays, or hold some.
        with np.printoptions(threshold=sys.maxsize):
            return repr(state) == repr(other)
