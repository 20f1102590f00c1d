"""Tracing a grid search: kernels fill a buffer with events, and Python moves them to the log."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from clew.grid import compass
from clew.grid.workspace import LOGGED
from clew.native.bits import wide
from clew.native.kernel import helper
from clew.native.records import Array
from clew.search import robot, tracer
from clew.search.events import DEDUCE, ENTER, EVENT, NOTHING, PRUNE, REACH, Log

BUFFER_EVENTS = 2**15
EVENTS_A_STEP = 32  # No kernel logs more between two looks at the room left.

# What a kernel says happened. Each is an index into STORIES.
STARTS, REACHES, IMPROVES, EXPANDS, JUMPS, ARRIVES = range(6)
SETS_OUT, MOVES, BLOCKED, MARKED, DEAD_END, BACKS_UP, ENDS = range(6, 13)
OPENS, SWEEPS, SIGHTS, SIGHTS_END, ATTAINS = range(13, 18)
GUESSES, ADVANCES, BUMPS, TRACES, MEETS, STRANDED, SKIRTS = range(18, 25)
ERASES, REVIEWS, STRAIGHTENS = range(25, 28)
STORIES = (
    (REACH, "starts from {state}"),
    (REACH, "reaches {state} at cost {cost}"),
    (REACH, "finds a cheaper way to {state}, at cost {cost}"),
    (ENTER, "looks round from {state}"),
    (REACH, "jumps {move} to {state}, at cost {cost}"),
    tracer.ARRIVES,
    tracer.STARTS,
    tracer.MOVES,
    robot.BLOCKED,
    robot.MARKED,
    tracer.DEAD_END,
    tracer.BACKS_UP,
    tracer.ENDS,
    (ENTER, "looks round from {state}"),
    (ENTER, "looks past the top-left corner of {state}"),
    (REACH, "sees the top-left corner of {state}, at cost {cost}"),
    (REACH, "sees {state}, at cost {cost}"),
    (ENTER, "goes straight to {state}"),
    (DEDUCE, "the straight line passes {state}"),
    (ENTER, "follows the line to {state}"),
    (PRUNE, "an obstacle forbids the step to {state}"),
    (DEDUCE, "traces the obstacle past {state}"),
    (DEDUCE, "the trace meets the line nearest the goal at {state}"),
    (DEDUCE, "the trace never meets the line again, so the goal is out of reach"),
    (ENTER, "goes the shorter way round, to {state}"),
    (ENTER, "is back at {state}, and erases the loop"),
    (ENTER, "looks for shortcuts from {state}"),
    (ENTER, "goes straight to {state}, at cost {cost}"),
)
# Moves that are no heading. Each names a layer of the picture.
SIGHT, LINE, TRACE, SHORTCUT = range(compass.NOWHERE + 1, compass.NOWHERE + 5)
LAYERS = ("sight", "line", "trace", "shortcut")


class Recorder:
    """Kernels take `buffer`, or None when nothing is traced, which compiles their logging away."""

    def __init__(
        self,
        log: Log,
        width: int,
        cost_unit: float = 1.0,
        stories: Sequence[tuple[int, str]] = STORIES,
    ) -> None:
        self.buffer = np.zeros(BUFFER_EVENTS, EVENT)
        self._log = log
        self._width = width
        self._cost_unit = cost_unit
        self._kinds = np.array([kind for kind, _ in stories])
        self._phrases = log.numbers(phrase for _, phrase in stories)
        # Each table ends in NOTHING, so that is what NOWHERE becomes.
        self._moves = np.append(log.numbers(compass.WORDS), log.numbers(LAYERS))

    @property
    def is_full(self) -> bool:
        return self._log.truncated

    def tell(self, progress: Array, events: Iterable[tuple[int, int, int, int, float]]) -> None:
        """Log from Python. An event has the arguments of `log`, from `story` on."""
        waiting = iter(events)
        while batch := [*islice(waiting, BUFFER_EVENTS)]:
            self.buffer[["phrase", "node", "parent", "move", "cost"]][: len(batch)] = batch
            progress[LOGGED] = len(batch)
            self.drain(progress)

    def drain(self, progress: Array) -> None:
        events = self.buffer[: progress[LOGGED]]
        events["kind"] = self._kinds[events["phrase"]]
        events["phrase"] = self._phrases[events["phrase"]]
        events["parent"][events["move"] == compass.NOWHERE] = NOTHING
        events["move"] = self._moves[events["move"]]
        events["cost"] *= self._cost_unit
        for name in ("node", "parent"):
            row, col = np.divmod(events[name], self._width)
            unpadded = (row - 1) * (self._width - 2) + col - 1
            events[name] = np.where(events[name] == NOTHING, NOTHING, unpadded)
        self._log.extend(events)
        progress[LOGGED] = 0


@helper
def can_log(buffer: Array | None, progress: Array) -> bool:
    if buffer is None:
        return True
    return wide(progress[LOGGED]) + EVENTS_A_STEP <= len(buffer)


@helper
def log(
    buffer: Array | None,
    progress: Array,
    story: int,
    cell: int,
    parent: int,
    heading: int,
    cost: float,
) -> None:
    if buffer is not None:
        event = buffer[progress[LOGGED]]
        event["phrase"], event["node"], event["parent"] = story, cell, parent
        event["move"], event["cost"] = heading, cost
        progress[LOGGED] += 1
