"""A player who follows every hint, and checks it against the solution."""

import numpy as np

from clew import sudoku
from clew.core.limits import Meter
from clew.sudoku.board import puzzle_of
from clew.sudoku.logic.advanced.study import Study
from clew.sudoku.logic.candidates import PencilBoard
from clew.sudoku.logic.explanations import Explainer


def all_marks(side):
    return np.ones((side, side, side), bool)


def play(board, marks=None):
    """Gives each hint before taking it. The marks are changed in place."""
    puzzle, truth, side = puzzle_of(board), board.solution, board.side
    marks = all_marks(side) if marks is None else marks
    digits = puzzle.clues.copy()
    while hint := sudoku.hint(puzzle._replace(clues=digits.copy()), candidates=marks):
        assert hint.technique != "mistake"
        assert bool(hint.cell) != bool(hint.eliminations)
        yield hint
        if hint.cell:
            assert truth[hint.cell] == hint.digit, hint
            digits[hint.cell[0] * side + hint.cell[1]] = hint.digit
        for row, col, digit in hint.eliminations:
            assert marks[row, col, digit - 1] and truth[row, col] != digit, hint
            marks[row, col, digit - 1] = False
    assert digits.all()


def position_of(board, marks):
    puzzle = puzzle_of(board)
    position = PencilBoard(puzzle.layout, puzzle.clues)
    position.candidates[:] &= marks.reshape(-1, board.side) @ (1 << np.arange(board.side))
    return position


def study_of(board, position, is_unique=True):
    puzzle = puzzle_of(board)
    return Study(position, Explainer(puzzle.layout, puzzle.symbols), Meter(), is_unique)
