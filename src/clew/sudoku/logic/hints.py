"""The solver's steps as a hint, or as the events of a trace."""

from typing import NamedTuple

from clew.core.limits import Meter
from clew.core.scene import Scene
from clew.core.trace.events import BACK, DEDUCE, ENTER, GOAL, NOTHING, PRUNE
from clew.core.trace.trace import Trace, restart
from clew.search.tracer import EventTemplate, Tracer
from clew.sudoku import render
from clew.sudoku.logic.candidates import level_of
from clew.sudoku.logic.solver import CONCLUDES, FAILS, PLACES, SUPPOSES, LogicSolver, Step
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.symbols import digits_in, line_of


class Hint(NamedTuple):
    """The next digit that can be written, with all the reasoning that leads to it."""

    cell: tuple[int, int]
    digit: int
    technique: str  # The hardest that it takes.
    level: str  # That of this technique.
    text: str  # A sentence a line, indented within a trial.

    def __str__(self) -> str:
        return self.text


def next_hint(board: Puzzle, meter: Meter) -> Hint | None:
    steps = []
    for step in LogicSolver(board, meter).steps():
        steps.append(step)
        if step.act == PLACES and step.depth == 0 and step.choice:
            cell, digit = step.choice
            hardest = max(steps, key=lambda each: each.technique)
            text = "\n".join(f"{_indent(each)}{_capitalized(_sentence(each))}." for each in steps)
            level = level_of(hardest.technique)
            return Hint(divmod(cell, board.layout.side), digit, hardest.name, level, text)
    return None


def _sentence(step: Step) -> str:
    return step.text if step.act in (SUPPOSES, CONCLUDES) else f"{step.name}: {step.text}"


def _indent(step: Step) -> str:
    return "  " * (step.depth - (step.act == SUPPOSES))


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:]


class LogicTracer:
    """A written digit enters a new state, and a trial backs out of all those that it wrote."""

    def __init__(self, board: Puzzle, trace: Trace) -> None:
        self._board, self._digits = board, board.clues.copy()
        self._tracer = Tracer(restart(trace, "logic"), self)
        self._path: list[tuple[int, int]] = []  # The node, and the cell that was filled for it.
        self._trials: list[int] = []  # The path's length as each began.
        self._latest: dict[str, int | None] = {}
        self._enter(None, "starts with the clues", "")

    def log(self, step: Step) -> None:
        if step.act == SUPPOSES:
            self._trials.append(len(self._path))
        if step.act == CONCLUDES:
            self._back_to(self._trials.pop())
        if step.act in (PLACES, SUPPOSES):
            self._enter(step.choice, _sentence(step), step.name)
        else:
            event = EventTemplate(PRUNE if step.act == FAILS else DEDUCE, _sentence(step))
            self._tracer.log_event(
                event, NOTHING, self._path[-1][0], step.name, len(self._path) - 1
            )

    def finish(self) -> None:
        event = EventTemplate(GOAL, "the board is full")
        self._tracer.log_event(event, self._path[-1][0], cost=len(self._path) - 1)

    def scene(self, state: str) -> Scene:
        return render.scene(self._board, digits_in(state), self._latest[state])

    def _enter(self, choice: tuple[int, int] | None, phrase: str, name: str) -> None:
        cell = NOTHING
        if choice:
            cell, self._digits[choice[0]] = choice
        state = line_of(self._digits.tolist())
        self._latest[state] = choice and cell
        node = self._tracer.node(object(), lambda: state)
        if self._path:
            self._tracer.log_event(
                EventTemplate(ENTER, phrase), node, self._path[-1][0], name, len(self._path)
            )
        else:
            self._tracer.log_event(EventTemplate(ENTER, phrase), node)
        self._path.append((node, cell))

    def _back_to(self, length: int) -> None:
        while len(self._path) > length:
            node, cell = self._path.pop()
            self._digits[cell] = 0
            row, col = divmod(cell, self._board.layout.side)
            event = EventTemplate(BACK, f"rubs out r{row + 1}c{col + 1}")
            self._tracer.log_event(event, node, self._path[-1][0], cost=len(self._path))
