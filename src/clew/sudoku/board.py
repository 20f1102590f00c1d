"""`Sudoku`, one puzzle, and `Sudokus`, those of a file."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NoReturn, Self

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.core.result import Result
from clew.core.scene import Scene
from clew.core.status import Stats
from clew.native.records import Array
from clew.sudoku import parse, render
from clew.sudoku.answer import Answer
from clew.sudoku.layout import Box, Layout
from clew.sudoku.logic.candidates import level_needed
from clew.sudoku.solvers.dispatch import tally_of
from clew.sudoku.symbols import NUMBERS, Symbols
from clew.sudoku.text import PuzzleBlock


class Sudoku:
    """A puzzle, from a string, a square table or its cells in one row, with 0 for a blank.

    `box` is `(rows, columns)`, by default as near to square as the side allows. `regions` lists
    further sets of `(row, col)` in which no digit may repeat. With no `box`, they replace boxes.

    >>> Sudoku("1.../..2./.3../...4").solution[0].tolist()
    [1, 2, 4, 3]
    """

    _layout: Layout
    _clues: Array
    _symbols: Symbols

    def __init__(self, puzzle: Any, *, box: Any = None, regions: Any = None) -> None:
        is_listed = isinstance(puzzle, list) and puzzle and isinstance(puzzle[0], Sudoku)
        if is_listed or isinstance(puzzle, Sudokus):
            if len(puzzle) != 1:
                raise InputError(f"there are {len(puzzle):,} puzzles; pick one, or use solve_many")
            puzzle = puzzle[0]
        if isinstance(puzzle, Sudoku) and box is regions is None:
            parsed = puzzle._layout, puzzle._clues, puzzle._symbols
        else:
            parsed = parse.parse(puzzle, box, regions)
        self._layout, self._clues, self._symbols = parsed

    @classmethod
    def _of(cls, layout: Layout, digits: Array, symbols: Symbols = NUMBERS) -> Self:
        board = cls.__new__(cls)
        board._layout, board._clues, board._symbols = layout, digits, symbols
        return board

    @property
    def side(self) -> int:
        return self._layout.side

    @property
    def box(self) -> Box | None:
        return self._layout.box

    @property
    def puzzle(self) -> Array:
        """The clues, as a square array."""
        return self._square(self._clues)

    @property
    def solution(self) -> Array | None:
        """A solution, as a square array."""
        count, digits = self._solved
        return self._square(digits) if count else None

    @cached_property
    def level(self) -> str | None:
        """From `"easy"` to `"extreme"`. A puzzle has one only if it has exactly one solution."""
        return level_needed(self._layout, self._clues) if self._solved[0] == 1 else None

    def scene(self, result: Result | None = None) -> Scene:
        """A picture of the clues, with the solution that a result holds."""
        return self._scene_of(self._digits_in(result))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.puzzle, dtype)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sudoku) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __str__(self) -> str:
        return self.__clew_text__(None)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.scene()._repr_mimebundle_()

    def __repr__(self) -> str:
        return f"<Sudoku {self.side}x{self.side} with {np.count_nonzero(self._clues)} clues>"

    def __clew_engine__(self, *_: object) -> NoReturn:
        raise InputError("a Sudoku has verbs of its own, such as clew.sudoku.solve(puzzle)")

    @cached_property
    def _solved(self) -> tuple[int, Array]:
        tally, digits = tally_of(self._layout, self._clues, 2, Limits())
        return int(tally.found), digits

    def _identity(self) -> tuple[Any, ...]:
        return self._clues.tobytes(), self._layout.rules

    def _square(self, digits: Array) -> Array:
        square = digits.reshape(self.side, self.side)
        square.flags.writeable = False
        return square

    def _scene_of(self, digits: Array, latest: int | None = None) -> Scene:
        return render.scene(self._layout, self._symbols, self._clues, digits, latest)

    def __clew_text__(self, result: Result | None) -> str:
        return render.text(self._layout, self._symbols, self._digits_in(result))

    def _digits_in(self, result: Result | None) -> Array:
        if isinstance(result, Answer) and np.array_equal(result._clues, self._clues):
            return self._clues if result.solution is None else result.solution.ravel()
        if result is not None and (not isinstance(result, Result) or result):
            raise InputError(f"{result!r:.60} is not a result for this Sudoku")
        return self._clues

    def __clew_answer__(self) -> Result:
        return Answer._of(self._layout, self._clues, *self._solved, True, Stats())

    def __clew_caption__(self) -> str:
        return self.level or "several solutions" * (self._solved[0] > 1)


class Sudokus(Sequence[Sudoku]):
    """The puzzles of a file, in its order."""

    def __init__(self, runs: list[PuzzleBlock]) -> None:
        self._runs = runs
        self._starts = [0, *accumulate(len(run.lines) for run in runs)]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: Any) -> Any:
        picked = range(len(self))[index]
        if isinstance(picked, range):
            return [*map(self.__getitem__, picked)]
        run = self._runs[which := bisect_right(self._starts, picked) - 1]
        return Sudoku._of(run.layout, run.clues[picked - self._starts[which]], run.symbols)

    def __repr__(self) -> str:
        return f"<Sudokus: {len(self):,}>"
