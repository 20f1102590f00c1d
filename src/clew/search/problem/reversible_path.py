"""The path of a reversible problem, worked out from its moves when it is first asked for."""

import sys
from collections.abc import Callable, Sequence

import numpy as np

from clew.core.errors import InputError
from clew.core.result import Result
from clew.search.problem.checks import image_of
from clew.search.problem.interfaces import Cursor
from clew.search.problem.undo_check import has_changed, is_close, not_restored

SNAPSHOTS_CHECKED = 8


def replay(cursor: Cursor, moves: Sequence[object], is_second: bool = False) -> list[object]:
    """The snapshots along some moves. A few are checked for changing along with the problem."""
    states, done, images = [cursor.snapshot()], [], {}
    start = image_of(states[0])
    stride = len(moves) // SNAPSHOTS_CHECKED + 1
    try:
        for move in moves:
            cursor.do(move)
            done.append(move)
            states.append(cursor.snapshot())
            if (len(moves) - len(done)) % stride == 0:
                images[len(done)] = image_of(states[-1])
    finally:
        for move in reversed(done):
            cursor.undo(move)
    if any(image_of(states[step]) != image for step, image in images.items()):
        raise InputError(
            "snapshot() gives something that later moves change; "
            "return a copy, such as tuple(self.items)"
        )
    # A stale slot is written over on the way, but what piles up gives another end each time.
    if not is_second and has_changed(cursor, "snapshot", start):
        ends = (image_of(each[-1]) for each in (states, replay(cursor, moves, is_second=True)))
        if not is_close(*ends):
            raise not_restored("snapshot()", "once a path is undone")
    return states


def replay_from_here(cursor: Cursor) -> Callable[[Result], list[object]]:
    """A replay that refuses to begin from any state but the present one."""
    look = cursor.key or cursor.snapshot
    start = look()

    def checked(result: Result) -> list[object]:
        now = look()
        # Snapshots that do not equal their own copies prove nothing.
        if not _are_equal(now, start) and _are_equal(now, look()):
            raise InputError("the problem has moved on since the search, so its path is lost")
        return replay(cursor, result.moves or ())

    return checked


def _are_equal(state: object, other: object) -> bool:
    try:
        return bool(state == other)
    except ValueError:  # They are arrays, or hold some.
        with np.printoptions(threshold=sys.maxsize):
            return repr(state) == repr(other)
