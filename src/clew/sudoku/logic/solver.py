"""Solving as a person does: by techniques, and where those run out, by a trial."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clew.core.errors import Stopped
from clew.core.limits import Limits, Meter
from clew.native.arrays import (
    Ints,
)
from clew.search.problem.interfaces import bits
from clew.sudoku.logic.candidates import Finding, PencilBoard
from clew.sudoku.logic.explanations import Explainer
from clew.sudoku.logic.narrowing import Narrower
from clew.sudoku.logic.techniques import (
    HIDDEN_SINGLE,
    HIDDEN_SUBSET,
    LOCKED,
    NAKED_SINGLE,
    NO_CANDIDATE,
    NO_PLACE,
    SOLVED,
    STUCK,
    SWORDFISH,
)
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.solvers.dispatch import solve_one

MAX_STEPS = 100_000  # A longer explanation explains nothing.
DEEPEST_TRIAL = 100  # Trials within trials.

# What a step does.
PLACES, RULES_OUT, SUPPOSES, FAILS, CONCLUDES = range(5)
_CONTRADICTIONS = (NO_CANDIDATE, NO_PLACE)

Choice = tuple[int, int]  # A cell and a digit.


class Step(NamedTuple):
    act: int
    technique: int  # STUCK for a trial or a choice.
    name: str
    text: str
    depth: int  # The trials that it stands in.
    choice: Choice | None = None  # What it places, supposes or concludes to be false.
    removed: Ints | None = None


class LogicSolver:
    def __init__(self, board: Puzzle, meter: Meter) -> None:
        self._meter, self._explainer = meter, Explainer(board.layout, board.symbols)
        self.position = PencilBoard(board.layout, board.clues)

    def steps(self) -> Iterator[Step]:
        """Up to the solution, or to the contradiction that shows there to be none."""
        if self.position.layout.variant.has_rules:
            return map(self._counted, self._variant_steps(self.position))
        return map(self._counted, self._steps(self.position, 0))

    def _steps(self, position: PencilBoard, depth: int) -> Iterator[Step]:
        while (finding := position.step()).technique != SOLVED:
            if finding.technique == STUCK:
                yield from self._when_stuck(position, depth)
                continue
            yield self._step_for(finding, depth)
            if finding.technique in _CONTRADICTIONS:
                return

    def _when_stuck(self, position: PencilBoard, depth: int) -> Iterator[Step]:
        """Within a trial, every candidate is false."""
        count, truth = 0, np.zeros_like(position.digits)
        if depth == 0:
            stats, truth = solve_one(position.layout, position.digits, 2, self._meter)
            self._meter.check(stats.nodes)
            count = stats.found
        cells = np.flatnonzero(position.candidates).tolist()
        cells.sort(key=lambda cell: int(position.candidates[cell]).bit_count())
        if count > 1:
            yield self._chosen(position, (cells[0], int(truth[cells[0]])))
            return
        suspects = [
            (cell, bit + 1)
            for cell in cells
            for bit in bits(int(position.candidates[cell]))
            if bit + 1 != truth[cell]
        ]
        yield from self._trial(position, self._quickest_to_fail(position, suspects), depth + 1)

    def _chosen(self, position: PencilBoard, choice: Choice) -> Step:
        position.place(*choice)
        text = f"no technique applies, and several solutions remain; in one, {self._is(choice)}"
        return Step(PLACES, STUCK, "choice", text, 0, choice)

    def _quickest_to_fail(self, position: PencilBoard, suspects: list[Choice]) -> Choice:
        """By singles, or else by all techniques. If none fails, the one that leads furthest."""
        for hardest in (NAKED_SINGLE, SWORDFISH):
            runs = {}
            for suspect in suspects:
                self._meter.check_time()
                runs[suspect] = position.branch().place(*suspect).run(hardest)
            if failing := [each for each in suspects if runs[each].ending in _CONTRADICTIONS]:
                return min(failing, key=lambda each: runs[each].steps)
        return max(suspects, key=lambda each: runs[each].steps)

    def _trial(self, position: PencilBoard, choice: Choice, depth: int) -> Iterator[Step]:
        if depth > DEEPEST_TRIAL:
            raise Stopped(f"the trials lie more than {DEEPEST_TRIAL} deep")
        lead = "this puzzle is extreme: no technique applies" if depth == 1 else "stuck again"
        yield Step(
            SUPPOSES, STUCK, "trial", f"{lead}, so suppose that {self._is(choice)}", depth, choice
        )
        branch = position.branch().place(*choice)
        if branch.branch().run(NAKED_SINGLE).ending in _CONTRADICTIONS:
            yield from (self._step_for(finding, depth) for finding in _needed_singles(branch))
        else:
            yield from self._steps(branch, depth)
        cell, digit = choice
        removed = np.zeros_like(position.candidates)
        removed[cell] = 1 << digit - 1
        position.candidates[cell] &= ~removed[cell]
        text = f"so {self._explainer.cell(cell)} cannot be {self._explainer.digit(digit)}"
        yield Step(CONCLUDES, STUCK, "trial", text, depth - 1, choice, removed)

    def _step_for(self, finding: Finding, depth: int) -> Step:
        technique, words = finding.technique, self._explainer.of(finding)
        if technique in _CONTRADICTIONS:
            return Step(FAILS, technique, *words, depth)
        if technique <= NAKED_SINGLE:
            return Step(PLACES, technique, *words, depth, _choice_of(finding))
        return Step(RULES_OUT, technique, *words, depth, None, finding.removed)

    def _counted(self, step: Step) -> Step:
        self._meter.admit(0)
        if self._meter.expanded > MAX_STEPS:
            raise Stopped(f"the explanation runs past {MAX_STEPS:,} steps")
        return step

    def _variant_steps(self, position: PencilBoard) -> Iterator[Step]:
        """A variant's own rules take their turn within each level. Trials know only regions, so
        where all else fails, the fast solver supplies a digit."""
        narrower = Narrower(position.layout, position.state)
        while True:
            for rank in (NAKED_SINGLE, LOCKED, HIDDEN_SUBSET, SWORDFISH):
                if (finding := position.step(rank)).technique == SOLVED:
                    return
                if finding.technique != STUCK:
                    step = self._step_for(finding, 0)
                    break
                if found := narrower.best_step(rank):
                    rule, technique, removed = found
                    text = f"{rule.text}, so {self._explainer.losses(removed)}"
                    step = Step(RULES_OUT, technique, rule.technique, text, 0, None, removed)
                    break
            else:
                step = self._searched(position)
            yield step
            if step.act == FAILS:
                return

    def _searched(self, position: PencilBoard) -> Step:
        stats, truth = solve_one(position.layout, position.digits, 2, Limits(self._meter.left()))
        self._meter.check_time()
        if not stats.found:
            return Step(FAILS, STUCK, "search", "no way to go on keeps every rule", 0)
        cells = np.flatnonzero(position.candidates).tolist()
        cell = min(cells, key=lambda each: int(position.candidates[each]).bit_count())
        choice = cell, int(truth[cell])
        if stats.found > 1:
            return self._chosen(position, choice)
        position.place(*choice)
        text = f"no technique applies; only if {self._is(choice)} can the board be finished"
        return Step(PLACES, STUCK, "search", text, 0, choice)

    def _is(self, choice: Choice) -> str:
        return f"{self._explainer.cell(choice[0])} is {self._explainer.digit(choice[1])}"


def _choice_of(finding: Finding) -> Choice:
    return int(finding.pattern.cell), int(finding.pattern.digits).bit_length()


def _needed_singles(position: PencilBoard) -> list[Finding]:
    """Those that lead to a contradiction, less each that it can do without."""
    ahead = position.branch()
    chain = [ahead.step()]
    while chain[-1].technique not in _CONTRADICTIONS:
        chain.append(ahead.step())
    for index in reversed(range(len(chain) - 1)):
        if _holds(position.branch(), shorter := chain[:index] + chain[index + 1 :]):
            chain = shorter
    return chain


def _holds(position: PencilBoard, chain: list[Finding]) -> bool:
    for finding in chain:
        (cell, digit), seen = _choice_of(finding), finding.pattern
        if finding.technique in (HIDDEN_SINGLE, NO_PLACE):
            house = position.layout.houses[seen.house]
            left = int(np.count_nonzero(position.candidates[house] & seen.digits))
        else:
            left = int(position.candidates[cell]).bit_count()
        if finding.technique in _CONTRADICTIONS:
            return left == 0
        if left != 1:
            break
        position.place(cell, digit)
    return False
