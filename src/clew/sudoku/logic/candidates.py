"""A board with its pencil marks, on which techniques are tried."""

from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np

from clew.native.bits import as_int64
from clew.native.kernel import kernel
from clew.native.records import Array, records
from clew.sudoku.layout import Layout
from clew.sudoku.logic.techniques import (
    HIDDEN_SINGLE,
    HIDDEN_SUBSET,
    LOCKED,
    NAKED_SINGLE,
    STUCK,
    SWORDFISH,
    CandidateArrays,
    Pattern,
    find_step,
    place,
    take_step,
)

# The hardest technique of each level.
LEVELS = {
    "easy": NAKED_SINGLE,
    "medium": LOCKED,
    "hard": HIDDEN_SUBSET,
    "expert": SWORDFISH,
    "extreme": STUCK,
}
NO_CELL = -1


class Finding(NamedTuple):
    technique: int
    pattern: Any  # A `Pattern` record.
    removed: Array


class TechniqueOutcome(NamedTuple):
    """How far techniques went."""

    ending: int  # SOLVED, STUCK or a contradiction.
    hardest: int
    steps: int


class PencilBoard:
    def __init__(self, layout: Layout, digits: Array) -> None:
        self.layout = layout
        self._desk = CandidateArrays(
            digits=digits.copy(),
            candidates=np.empty(len(digits), np.int64),
            houses=layout.houses,
            peers=layout.peers,
            sees=layout.sees,
            patterns=records(Pattern, 1),
            removed=np.zeros(len(digits), np.int64),
            sets=np.zeros(2 * layout.side, np.int64),
        )
        _pencil_in(self._desk)

    @property
    def digits(self) -> Array:
        return self._desk.digits

    @property
    def candidates(self) -> Array:
        return self._desk.candidates

    def branch(self) -> Self:
        other = copy(self)
        other._desk = self._desk._replace(
            digits=self.digits.copy(), candidates=self.candidates.copy()
        )
        return other

    def place(self, cell: int, digit: int) -> Self:
        self.digits[cell], self.candidates[cell] = digit, 0
        self.candidates[self.layout.peers[cell]] &= ~(1 << digit - 1)
        return self

    def step(self, hardest: int = SWORDFISH) -> Finding:
        """Take the easiest step, if there is one."""
        ending, technique, steps = _run(self._desk, hardest, 1, NO_CELL)
        pattern, removed = self._desk.patterns.copy()[0], self._desk.removed.copy()
        return Finding(technique if steps else ending, pattern, removed)

    def run(self, hardest: int = SWORDFISH, until: int = NO_CELL) -> TechniqueOutcome:
        """Take steps while there are any, or until one cell is solved."""
        return TechniqueOutcome(
            *_run(self._desk, hardest, self.digits.size * self.layout.side, until)
        )


def level_of(technique: int) -> str:
    return next(level for level, hardest in LEVELS.items() if technique <= hardest)


def level_needed(layout: Layout, clues: Array) -> str:
    """That of a puzzle with one solution. The order of steps cannot change it: a technique is
    used only where all easier ones fail, and no step spoils another."""
    run = PencilBoard(layout, clues).run()
    return level_of(max(run.ending, run.hardest))


@kernel
def _pencil_in(desk: CandidateArrays) -> None:
    for cell in range(len(desk.digits)):
        desk.candidates[cell] = (1 << desk.houses.shape[1]) - 1
    for cell in range(len(desk.digits)):
        if desk.digits[cell]:
            place(desk, cell, 1 << as_int64(desk.digits[cell]) - 1)


@kernel
def _run(desk: CandidateArrays, hardest: int, most_steps: int, until: int) -> tuple[int, int, int]:
    technique = used = steps = 0
    while steps < most_steps and (until == NO_CELL or desk.digits[until] == 0):
        technique = find_step(desk, hardest)
        if not HIDDEN_SINGLE <= technique < STUCK:
            break
        take_step(desk, technique)
        used, steps = max(used, technique), steps + 1
    return technique, used, steps
