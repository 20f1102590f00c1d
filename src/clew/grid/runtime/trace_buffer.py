"""Tracing a grid search: kernels fill a buffer with events, and Python moves them to the log."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from clew.core.trace.events import EVENT, NOTHING, EventLog
from clew.grid.model import directions
from clew.grid.runtime.progress import LOGGED
from clew.native.arrays import Ints
from clew.native.bits import as_int64
from clew.native.kernel import helper

BUFFER_EVENTS = 2**15
EVENTS_A_STEP = 32  # No kernel logs more between two looks at the room left.

Events = NDArray[np.void] | None  # None compiles a kernel's logging away.

# Moves that are no heading. Each names a layer of the picture.
SIGHT, LINE, TRACE, SHORTCUT = range(directions.NOWHERE + 1, directions.NOWHERE + 5)
LAYERS = ("sight", "line", "trace", "shortcut")


class EventTemplates(list[tuple[int, str]]):
    """The kinds and phrases of one algorithm's events. Its kernels log an index into this list."""

    def add(self, kind: int, phrase: str) -> int:
        self.append((kind, phrase))
        return len(self) - 1


class Recorder:
    """Owns the `buffer` that kernels log to."""

    def __init__(
        self, log: EventLog, width: int, templates: EventTemplates, cost_unit: float = 1.0
    ) -> None:
        self.buffer = np.zeros(BUFFER_EVENTS, EVENT)
        self._log = log
        self._width = width
        self._cost_unit = cost_unit
        self._kinds = np.array([kind for kind, _ in templates])
        self._phrases = log.numbers(phrase for _, phrase in templates)
        # Each table ends in NOTHING, so that is what NOWHERE becomes.
        self._moves = np.append(log.numbers(directions.WORDS), log.numbers(LAYERS))

    @property
    def is_full(self) -> bool:
        return self._log.truncated

    def record(self, progress: Ints, events: Iterable[tuple[int, int, int, int, float]]) -> None:
        """Log from Python. An event has the arguments of `log`, from `phrase` on."""
        waiting = iter(events)
        while batch := [*islice(waiting, BUFFER_EVENTS)]:
            self.buffer[["phrase", "node", "parent", "move", "cost"]][: len(batch)] = batch
            progress[LOGGED] = len(batch)
            self.drain(progress)

    def drain(self, progress: Ints) -> None:
        events = self.buffer[: progress[LOGGED]]
        events["kind"] = self._kinds[events["phrase"]]
        events["phrase"] = self._phrases[events["phrase"]]
        events["parent"][events["move"] == directions.NOWHERE] = NOTHING
        events["move"] = self._moves[events["move"]]
        events["cost"] *= self._cost_unit
        for name in ("node", "parent"):
            row, col = np.divmod(events[name], self._width)
            unpadded = (row - 1) * (self._width - 2) + col - 1
            events[name] = np.where(events[name] == NOTHING, NOTHING, unpadded)
        self._log.extend(events)
        progress[LOGGED] = 0


@helper
def can_log(buffer: Events, progress: Ints) -> bool:
    if buffer is None:
        return True
    return as_int64(progress[LOGGED]) + EVENTS_A_STEP <= len(buffer)


@helper
def log(
    buffer: Events, progress: Ints, phrase: int, cell: int, parent: int, heading: int, cost: float
) -> None:
    if buffer is not None:
        event = buffer[progress[LOGGED]]
        event["phrase"], event["node"], event["parent"] = phrase, cell, parent
        event["move"], event["cost"] = heading, cost
        progress[LOGGED] += 1
