"""The `Result` of a Sudoku."""

from typing import Any, Self

import numpy as np

from clew.core.messages import counted
from clew.core.result import Result
from clew.core.status import Stats, Status
from clew.native.records import Array
from clew.sudoku import render
from clew.sudoku.layout import Layout
from clew.sudoku.symbols import NUMBERS

Move = tuple[int, int, int]  # A row, a column and the digit written there.


class Answer(Result):
    """`solution` is a square array, and `count` the solutions met, up to the limit. `clash` names
    two clues that cannot both stand. The path is the board after each move, and costs 1 a move."""

    __slots__ = ("_clues", "_layout", "clash", "count", "solution")
    _clues: Array
    _layout: Layout
    clash: str | None
    count: int
    solution: Array | None

    @classmethod
    def _of(
        cls, layout: Layout, clues: Array, count: int, digits: Array, complete: bool, stats: Stats
    ) -> Self:
        if count and complete:
            blanks = len(clues) - int(np.count_nonzero(clues))
            answer = cls(Status.FOUND, stats, blanks, _boards, _in_reading_order)
        else:
            answer = cls(Status.NONE if complete else Status.STOPPED, stats)
        answer._layout, answer._clues, answer.count = layout, clues, count
        answer.solution = digits.reshape(layout.side, layout.side) if count else None
        answer.clash = None if count else layout.clash(clues)
        return answer

    def __reduce__(self) -> tuple[Any, ...]:
        own = {name: getattr(self, name) for name in Answer.__slots__}
        route = self.cost, self._path, self._moves, None, self.trace
        return Answer, (self.status, self.stats, *route), (None, own)

    def __clew_json__(self) -> dict[str, Any]:
        """For JSON. The boards between the clues and the solution would only bury it."""
        facts = {"solution": self.solution, "count": self.count, "clash": self.clash}
        return {"path": None, "moves": None} | facts

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if self.solution is None:
            return super()._repr_mimebundle_()
        scene = render.scene(self._layout, NUMBERS, self._clues, self.solution.ravel(), None)
        return scene._repr_mimebundle_()

    def __repr__(self) -> str:
        return f"<Result {self.status}: {counted(self.count, 'solution')}>"


def _in_reading_order(answer: Any) -> list[Move]:
    blanks = np.argwhere(answer._clues.reshape(answer.solution.shape) == 0).tolist()
    return [(row, col, int(answer.solution[row, col])) for row, col in blanks]


def _boards(answer: Any) -> list[Array]:
    boards = [answer._clues.reshape(answer.solution.shape).copy()]
    for row, col, digit in answer.moves:
        boards.append(boards[-1].copy())
        boards[-1][row, col] = digit
    return boards
