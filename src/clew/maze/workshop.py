"""Making one maze from a seed and a place, which are all that it depends on."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from clew.errors import InputError, one_of, whole_number
from clew.grid.compass import NORTH, SOUTH
from clew.grid.ends import position_of
from clew.grid.ground import INSIDE
from clew.grid.recording import Recorder
from clew.maze.maze import Maze
from clew.maze.methods import METHODS, wilson
from clew.maze.methods.loops import add_loops, most_loops
from clew.maze.methods.site import STORIES, new_site
from clew.maze.survey import Surveyor
from clew.maze.walls import check_size
from clew.native.chance import seeded
from clew.native.kernel import FOUND
from clew.native.records import Array
from clew.search.events import Log

ENDS = ("corners", "farthest")


class Design(NamedTuple):
    """What kind of maze to make."""

    rows: int
    cols: int
    method: str
    loops: int
    ends: str


def checked_design(rows: Any, cols: Any, method: Any, loops: Any, ends: Any) -> Design:
    rows, cols = whole_number("rows", rows, 1), whole_number("cols", cols, 1)
    check_size(rows, cols)
    method, loops = one_of("method", method, METHODS), whole_number("loops", loops, 0)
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
    return Design(rows, cols, method, loops, one_of("ends", ends, ENDS))


class Draft(NamedTuple):
    """A maze in brief, which may yet be turned down."""

    place: int
    passages: Array
    start: int
    goal: int


class Workshop:
    """The scratch memory for making mazes of one design, one after another."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self._site = new_site(design.rows, design.cols)
        self._inside = self._site.marks.reshape(-1, self._site.width)[INSIDE]

    def __reduce__(self) -> tuple[object, ...]:
        return Workshop, (self.design,)

    @cached_property
    def _surveyor(self) -> Surveyor:
        return Surveyor((self.design.rows, self.design.cols))

    def draft(self, seed: int, place: int, log: Log | None = None) -> Draft:
        rows, cols, method, loops, ends = self.design
        site, chance = self._site, seeded(seed, place)
        passages = np.zeros(site.marks.size, np.uint8)
        self._inside.fill(0)
        self._carve(METHODS[method], (0, 0, 0), passages, chance, log)
        if loops:
            self._carve(add_loops, (0, loops, most_loops(rows, cols)), passages, chance, log)
        start, goal = site.width + 1, rows * site.width + cols
        if ends == "farthest":
            start, goal = self._surveyor.farthest_apart(passages, start, is_perfect=not loops)
        else:
            passages[start] |= 1 << NORTH
            passages[goal] |= 1 << SOUTH
        return Draft(place, passages, start, goal)

    def difficulty(self, draft: Draft) -> int:
        self._surveyor.flood(draft.passages, draft.start)
        return self._surveyor.difficulty(draft.goal)

    def finish(self, draft: Draft) -> Maze:
        passages = draft.passages.reshape(-1, self._site.width)
        width = self._site.width
        return Maze._of(passages, position_of(draft.start, width), position_of(draft.goal, width))

    def _carve(
        self,
        carve: Callable[..., int],
        work: tuple[int, int, int],
        passages: Array,
        chance: Array,
        log: Log | None,
    ) -> None:
        site = self._site
        recorder = None if log is None else Recorder(log, site.width, stories=STORIES)
        site.work[0], is_done = work, False
        while not is_done:
            buffer = recorder.buffer if recorder and not recorder.is_full else None
            is_done = carve(site, passages, chance, buffer) == FOUND
            if recorder:
                recorder.drain(site.progress)
