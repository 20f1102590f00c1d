"""Making one maze from a seed and an index, which are all that it depends on."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clew.core.errors import InputError, one_of, whole_number
from clew.core.trace.events import EventLog
from clew.grid.model.directions import NORTH, SOUTH
from clew.grid.model.positions import position_of
from clew.grid.model.window import INSIDE
from clew.grid.runtime.trace_buffer import Events, Recorder
from clew.maze.generators import GENERATORS, wilson
from clew.maze.generators.events import EVENTS
from clew.maze.generators.loops import add_loops, most_loops
from clew.maze.generators.state import Carver, new_state
from clew.maze.maze import Maze, maze_of
from clew.maze.measure import MazeMeasurer
from clew.maze.walls import check_size
from clew.native.arrays import UInt8s, UInt32s
from clew.native.kernel import FOUND
from clew.native.rng import seeded

ENDS = ("corners", "farthest")
Carve = Callable[[Carver, UInt8s, UInt32s, Events], int]


class MazeSpec(NamedTuple):
    """What kind of maze to make."""

    rows: int
    cols: int
    method: str
    loops: int
    ends: str


def checked_spec(
    rows: object, cols: object, method: object, loops: object, ends: object
) -> MazeSpec:
    rows, cols = whole_number("rows", rows, 1), whole_number("cols", cols, 1)
    check_size(rows, cols)
    method, loops = one_of("method", method, GENERATORS), whole_number("loops", loops, 0)
    if method == "wilson" and max(rows, cols) > wilson.LONGEST_SIDE:
        raise InputError(
            f"method wilson takes time as the square of the longer side, which may be at most "
            f"{wilson.LONGEST_SIDE:,}; choose another method or size"
        )
    if loops > (most := most_loops(rows, cols)):
        raise InputError(
            f"each loop takes down a wall, and a maze of {rows} x {cols} cells has {most:,} to "
            f"spare, not {loops:,}; ask for fewer loops or a larger size"
        )
    return MazeSpec(rows, cols, method, loops, one_of("ends", ends, ENDS))


class RawMaze(NamedTuple):
    """A maze in brief, which may yet be turned down."""

    number: int  # Its index in the seed's sequence.
    passages: UInt8s
    start: int
    goal: int


class MazeBuilder:
    """The scratch memory for making mazes of one design, one after another."""

    def __init__(self, spec: MazeSpec) -> None:
        self.spec, self.method, self.loops = spec, spec.method, spec.loops
        self.cells, self.size = spec.rows * spec.cols, f"{spec.rows} x {spec.cols} cells"
        self.spare = most_loops(spec.rows, spec.cols)
        self._state = new_state(spec.rows, spec.cols)
        self._inside = self._state.marks.reshape(-1, self._state.width)[INSIDE]

    def __reduce__(self) -> tuple[object, ...]:
        return MazeBuilder, (self.spec,)

    @cached_property
    def _measurer(self) -> MazeMeasurer:
        return MazeMeasurer((self.spec.rows, self.spec.cols))

    def raw(self, seed: int, index: int, log: EventLog | None = None) -> RawMaze:
        rows, cols, method, loops, ends = self.spec
        state, rng = self._state, seeded(seed, index)
        passages = np.zeros(state.marks.size, np.uint8)
        self._inside.fill(0)
        self._carve(GENERATORS[method], (0, 0, 0), passages, rng, log)
        if loops:
            self._carve(add_loops, (0, loops, most_loops(rows, cols)), passages, rng, log)
        start, goal = state.width + 1, rows * state.width + cols
        if ends == "farthest":
            start, goal = self._measurer.farthest_apart(passages, start, is_perfect=not loops)
        else:
            passages[start] |= 1 << NORTH
            passages[goal] |= 1 << SOUTH
        return RawMaze(index, passages, start, goal)

    def difficulty(self, raw: RawMaze) -> int:
        self._measurer.bfs(raw.passages, raw.start)
        return self._measurer.difficulty(raw.goal)

    def finish(self, raw: RawMaze) -> Maze:
        passages = raw.passages.reshape(-1, self._state.width)
        width = self._state.width
        return maze_of(passages, position_of(raw.start, width), position_of(raw.goal, width))

    def _carve(
        self,
        carve: Carve,
        work: tuple[int, ...],
        passages: UInt8s,
        rng: UInt32s,
        log: EventLog | None,
    ) -> None:
        state = self._state
        recorder = None if log is None else Recorder(log, state.width, EVENTS)
        state.work[0], is_done = work, False
        while not is_done:
            buffer = recorder.buffer if recorder and not recorder.is_full else None
            is_done = carve(state, passages, rng, buffer) == FOUND
            if recorder:
                recorder.drain(state.progress)
