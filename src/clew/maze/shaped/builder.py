"""Making one shaped maze from a seed and an index, which are all that it depends on."""

import numpy as np

from clew.core.errors import InputError, one_of, whole_number
from clew.core.methods import names_for
from clew.core.tiling import Tiling
from clew.core.trace.events import EVENT, EventLog
from clew.grid.runtime.progress import LOGGED
from clew.grid.runtime.trace_buffer import BUFFER_EVENTS
from clew.maze.builder import ENDS, RawMaze
from clew.maze.generators.events import EVENTS
from clew.maze.shaped import measure
from clew.maze.shaped.carving import GENERATORS, add_loops, new_carver
from clew.maze.shaped.events import record
from clew.maze.shaped.maze import ShapedMaze
from clew.native.kernel import FOUND
from clew.native.rng import seeded

LONGEST_WILSON_SIDE = 4096  # A walk along a strip takes time as the square of its length.


class ShapedBuilder:
    """The scratch memory for making mazes of one design, one after another."""

    def __init__(self, tiling: Tiling, method: object, loops: object, ends: object) -> None:
        self.tiling, self.cells, self.size = tiling, len(tiling), tiling.size
        self.method = one_of("method", method, names_for("maze"))
        self.loops, self._ends = whole_number("loops", loops, 0), one_of("ends", ends, ENDS)
        self.spare = tiling.edges - len(tiling) + 1  # The walls inside a perfect maze.
        if self.method not in GENERATORS:
            raise InputError(
                f"method {method} needs whole rows of squares; with a shape or a mask, choose "
                f"one of {', '.join(GENERATORS)}"
            )
        if method == "wilson" and max(tiling.rows, tiling.cols) > LONGEST_WILSON_SIDE:
            raise InputError(
                "method wilson takes time as the square of the longer side, which may be at most "
                f"{LONGEST_WILSON_SIDE:,} in a shaped maze; choose another method or size"
            )
        if self.loops > self.spare:
            raise InputError(
                f"each loop takes down a wall, and this maze of {self.size} has {self.spare:,} to "
                f"spare, not {self.loops:,}; ask for fewer loops or a larger size"
            )
        self._state = new_carver(tiling)
        self._start, self._goal, self._gaps = _corners(tiling)

    def __reduce__(self) -> tuple[object, ...]:
        return ShapedBuilder, (self.tiling, self.method, self.loops, self._ends)

    def raw(self, seed: int, index: int, log: EventLog | None = None) -> RawMaze:
        state, rng = self._state, seeded(seed, index)
        is_open = np.zeros(len(self.tiling.sides), np.uint8)
        buffer = None if log is None else np.zeros(BUFFER_EVENTS, EVENT)
        state.marks.fill(0)
        stages = (GENERATORS[self.method], (0, 0, 0)), (add_loops, (0, self.loops, self.spare))
        for carve, work in stages[: 1 + bool(self.loops)]:
            state.work[0], is_done = work, False
            while not is_done:
                is_done = carve(state, is_open, rng, buffer) == FOUND
                if log is not None and buffer is not None:
                    record(log, self.tiling, EVENTS, buffer[: state.progress[LOGGED]])
                    state.progress[LOGGED], buffer = 0, None if log.truncated else buffer
        if self._ends == "farthest":
            graph = measure.graph_of(self.tiling, is_open.view(np.bool_))
            start, goal = measure.diameter(graph, is_perfect=not self.loops)
            return RawMaze(index, is_open, start, goal)
        is_open[self._gaps] = 1
        return RawMaze(index, is_open, self._start, self._goal)

    def difficulty(self, raw: RawMaze) -> int:
        graph = measure.graph_of(self.tiling, raw.passages.view(np.bool_))
        return measure.difficulty(graph, raw.start, [raw.goal]) or 0

    def finish(self, raw: RawMaze) -> ShapedMaze:
        maze = ShapedMaze(self.tiling, raw.passages.view(np.bool_))
        maze.start, maze.goals = self.tiling.positions[raw.start], self.tiling.positions[[raw.goal]]
        return maze


def _corners(tiling: Tiling) -> tuple[int, int, list[int]]:
    """The start, the goal and their gaps: from the top left of the border to its bottom right, or
    from the top of a round maze to its centre.
    """
    border = np.arange(tiling.edges, len(tiling.sides))
    if tiling.shape == "round" and tiling.is_whole:
        return tiling.sides.item(border[0], 0), 0, [border.item(0)]
    pieces, sides = tiling.strokes(border)
    # Of a corner's two sides the level one wins. Rounding settles ties alike on every machine.
    along = (pieces.mean(axis=1) @ (1.25, 1)).round(6)
    gaps = sides[[along.argmin(), along.argmax()]].tolist()
    start, goal = tiling.sides[gaps, 0].tolist()
    return start, goal, gaps
