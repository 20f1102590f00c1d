"""Checking what a compiled search found against the same rules in Python.

The checks run on copies, so the user's object stays as it is whatever the rules do.
"""

from collections.abc import Mapping
from contextlib import closing, suppress
from copy import deepcopy

from clew.compiler.frontend.jit_methods import methods_of
from clew.compiler.frontend.number_types import NeedsPython
from clew.core.errors import InputError, Stopped
from clew.core.limits import Limits, Meter
from clew.search.algorithms.dfs import EVERY, PythonDfs
from clew.search.engine import Engine
from clew.search.problem.checks import FIRST_MOVES
from clew.search.problem.interfaces import (
    OPTIONAL_METHODS,
    Cursor,
    is_reversible,
    reversible_cursor,
)
from clew.search.problem.undo_check import UndoCheck


def copy_of(problem: object, values: Mapping[str, object]) -> object:
    """The problem's methods over a copy of these attributes, which is all that is compiled."""
    absent = [name for name in OPTIONAL_METHODS if getattr(problem, name, None) is None]
    members = methods_of(type(problem)) | dict.fromkeys(absent)
    rules = [method for name, method in members.items() if method and name != "scene"]
    if not any("snapshot" in rule.__code__.co_names for rule in rules):
        members["snapshot"] = lambda self: None  # It may read what is not copied.
    copy = type(type(problem).__name__, (), members | {"__module__": type(problem).__module__})()
    vars(copy).update(deepcopy(values))
    if not is_reversible(problem):
        vars(copy).setdefault("start", getattr(problem, "start", None))
    return copy


def cursor_of(copy: object) -> Cursor:
    if is_reversible(copy):
        return reversible_cursor(copy, Limits())
    return Engine(copy, Meter(), None).cursor


class Verifier:
    """Replays solutions, each from where it parts with the last."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._moves: list[int] = []
        self._costs: list[float] = [0]

    def cost_of(self, moves: list[int]) -> float:
        cursor, made, costs = self._cursor, self._moves, self._costs
        pairs = enumerate(zip(made, moves, strict=False))
        shared = next((at for at, (old, new) in pairs if old != new), min(len(made), len(moves)))
        while len(made) > shared:
            cursor.undo(made.pop())
            costs.pop()
        for move in moves[shared:]:
            if cursor.is_goal() or move not in cursor.moves():
                raise NeedsPython(f"in Python, move {len(made) + 1} of a solution is not legal")
            costs.append(costs[-1] + (cursor.cost(move) if cursor.cost else 1))
            cursor.do(move)
            made.append(move)
        if not cursor.is_goal():
            raise NeedsPython("in Python, a solution does not reach a goal")
        return costs[-1]


def checked_in_python(copy: object, nodes: int) -> UndoCheck | None:
    """The check of `undo`, after a search of the first nodes in Python."""
    check = UndoCheck(cursor_of(copy), copy)
    dfs = PythonDfs(EVERY, Meter(None, min(nodes, FIRST_MOVES // 2)), check.cursor, None)
    try:
        with suppress(Stopped), closing(dfs.goals()) as goals:
            for _ in goals:
                pass
    except InputError:
        raise
    except Exception:  # It went deeper than the real search did, where the rules need not work.
        return None
    check.replay()
    return check
