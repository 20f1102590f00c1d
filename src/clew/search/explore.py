"""The maze robot, in a world that only the caller knows."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from clew.core.errors import InputError, Stopped
from clew.core.limits import Meter
from clew.core.result import Result
from clew.core.status import Status
from clew.core.trace.events import NOTHING, PRUNE
from clew.core.trace.trace import Trace, restart, trace_for
from clew.search import tracer
from clew.search.problem.interfaces import NO_MOVE
from clew.search.tracer import EventTemplate, Tracer

STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
OPPOSITE = {"N": "S", "E": "W", "S": "N", "W": "E"}
WORDS = {"N": "north", "E": "east", "S": "south", "W": "west"}

BLOCKED = EventTemplate(PRUNE, "{move} is blocked")
MARKED = EventTemplate(PRUNE, "{move} is marked")

Square = tuple[int, int]


def directions_in(order: str | Sequence[str], *allowed: Sequence[str]) -> list[str]:
    """The names in an order such as "NESW" or "N,NE,E", which must be one of the allowed sets."""
    text = order if isinstance(order, str) else ",".join(map(str, np.ravel(order)))
    names = re.findall(r"\w+", text.upper())
    names = [*names[0]] if len(names) == 1 else names
    if not any(sorted(names) == sorted(choice) for choice in allowed):
        examples = " or ".join(",".join(choice) for choice in allowed)
        raise InputError(
            f"order must name each direction once, as in {examples}, not {order!r:.60}"
        )
    return names


def explore(
    sense: Callable[[str], object],
    move: Callable[[str], object],
    at_goal: Callable[[], object],
    *,
    order: str = "NESW",
    timeout: float | None = None,
    max_nodes: int | None = None,
    max_states: int | None = None,
    trace: bool | Trace = False,
) -> Result:
    """Lead a robot to a goal through a maze of unknown size, by backtracking.

    The robot is left at the goal, or back at its start if there is none to reach. Positions in the
    result are `(row, col)`, with the start at `(0, 0)`.

    Args:
        sense: From "N", "E", "S" or "W", says whether that way is open.
        move: Takes the robot one square in such a direction.
        at_goal: Says whether it has arrived.
        order: The order in which to try the directions.
        timeout: The most seconds to search.
        max_nodes: The most states to expand.
        max_states: The most states to store. By default 5,000,000, or about 2 GB.
        trace: True, or a `Trace` to fill, to record every step.

    Raises:
        InputError: An argument is unfit.

    Example:
        >>> import clew
        >>> walked = []
        >>> clew.explore("E".__eq__, walked.append, lambda: len(walked) == 2).moves
        ['E', 'E']
    """
    for name, callback in (("sense", sense), ("move", move), ("at_goal", at_goal)):
        if not callable(callback):
            raise InputError(f"{name} must be a function, not {callback!r:.40}")
    meter, filled = Meter(timeout, max_nodes, max_states), trace_for(trace)
    directions = directions_in(order, [*STEPS])
    log = Tracer(restart(filled, "backtrack")) if filled else None
    robot = _Robot(sense, move, directions, meter, log)
    try:
        status = Status.FOUND if robot.search(at_goal) else Status.NONE
    except Stopped:
        status = Status.STOPPED
    walk = np.array(robot.walk)
    if status is not Status.FOUND:
        return Result(status, meter.stats(), trace=filled, walk=walk)
    path, moves = np.array(robot.path), robot.moves
    turns = [index for index in range(1, len(moves)) if moves[index] != moves[index - 1]]
    waypoints = path[sorted({0, *turns, len(moves)})]
    return Result(status, meter.stats(), len(moves), path, moves, waypoints, filled, walk)


class _Robot:
    """Unlike a puzzle's, its moves are real: it looks before it steps, and stays at the goal."""

    def __init__(
        self,
        sense: Callable[[str], object],
        move: Callable[[str], object],
        order: list[str],
        meter: Meter,
        tracer: Tracer | None,
    ) -> None:
        self._sense, self._move, self._order = sense, move, order
        self._meter, self._tracer = meter, tracer
        self.path: list[Square] = [(0, 0)]
        self.moves: list[str] = []
        self.walk = self.path.copy()
        self._marked = {*self.path}

    def search(self, at_goal: Callable[[], object]) -> bool:
        untried: list[Iterator[str]] = []
        self._log(tracer.STARTS)
        while True:
            self._meter.admit(len(self._marked))
            if at_goal():
                self._log(tracer.ARRIVES)
                return True
            untried.append(iter(self._order))
            while not self._advance(untried[-1]):
                self._log(tracer.DEAD_END if self.moves else tracer.ENDS)
                if not self.moves:
                    return False
                self._meter.check_time()
                untried.pop()
                self._back_up()

    def _advance(self, untried: Iterator[str]) -> bool:
        for direction in untried:  # noqa: SIM110 (any() would hide a callback's StopIteration)
            if self._try(direction):
                return True
        return False

    def _try(self, direction: str) -> bool:
        if self.moves and direction == OPPOSITE[self.moves[-1]]:
            return False
        (row, col), (rows, cols) = self.path[-1], STEPS[direction]
        square = row + rows, col + cols
        if square in self._marked or not self._sense(direction):
            self._log(MARKED if square in self._marked else BLOCKED, direction)
            return False
        self._move(direction)
        self._meter.generated += 1
        self._marked.add(square)
        self.path.append(square)
        self.moves.append(direction)
        self.walk.append(square)
        self._log(tracer.MOVES)
        return True

    def _back_up(self) -> None:
        self._move(OPPOSITE[self.moves.pop()])
        self._meter.backtracks += 1
        self.path.pop()
        self.walk.append(self.path[-1])

    def _log(self, template: EventTemplate, refused: str | None = None) -> None:
        if self._tracer:
            *before, here = (self._tracer.node(at, at.__str__) for at in self.path[-2:])
            if refused:
                self._tracer.log_event(template, NOTHING, here, WORDS[refused], len(self.moves))
            else:
                word = WORDS[self.moves[-1]] if self.moves else NO_MOVE
                self._tracer.log_event(
                    template, here, before[0] if before else NOTHING, word, len(self.moves)
                )
