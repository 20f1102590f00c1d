"""The solver's steps as the events of a trace."""

from clew.core.scene import Scene
from clew.core.trace.events import BACK, DEDUCE, ENTER, GOAL, NOTHING, PRUNE
from clew.core.trace.trace import Trace, restart
from clew.search.tracer import EventTemplate, Tracer
from clew.sudoku import render
from clew.sudoku.logic.solver import CONCLUDES, FAILS, PLACES, SUPPOSES, Step
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.symbols import digits_in, line_of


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
            self._enter(step.choice, step.sentence, step.name)
        else:
            event = EventTemplate(PRUNE if step.act == FAILS else DEDUCE, step.sentence)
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
