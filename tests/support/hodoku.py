"""HoDoKu's regression library: positions, each with what one technique rules out there."""

from functools import partial
from typing import NamedTuple

import numpy as np
from support.hints import all_marks, play, position_of, study_of

from clew import sudoku
from clew.sudoku.logic.advanced import chains, coloring, fish, forcing, uniqueness
from clew.sudoku.logic.advanced.catalog import TECHNIQUES
from clew.sudoku.logic.marks import set_of, union


def longest(technique):
    """As far as the solver itself takes it."""
    return [each for _, each in TECHNIQUES if getattr(each, "func", None) is technique][-1]


def fishes(size, is_finned=True):
    return partial(fish.fish, size=size, is_finned=is_finned)


# By family, the search that is to find each of the library's codes.
SEARCHES = {
    "Fish": {
        "0300": fishes(2, False),
        "0301": fishes(3, False),
        "0302": fishes(4, False),
        **dict.fromkeys(["0310", "0320"], fishes(2)),
        **dict.fromkeys(["0311", "0321", "03111", "03211"], fishes(3)),
        **dict.fromkeys(["0312", "0322", "03121", "03221"], fishes(4)),
    },
    "Single-digit patterns": {
        "0400": chains.skyscrapers,
        **dict.fromkeys(["0401", "0404"], chains.kites),
        **dict.fromkeys(["0402", "0405"], chains.empty_rectangles),
        "0402-1": chains.turbot_fish,  # Its box has only a conjugate pair.
        "0403": partial(chains.x_chains, longest=2),
    },
    "Colouring": {
        **dict.fromkeys(["0500", "0501"], coloring.simple_coloring),
        **dict.fromkeys(["0502", "0503"], coloring.multi_coloring),
    },
    "Uniqueness": {
        **{f"060{kind}": uniqueness.unique_rectangles for kind in range(6)},
        "0606": uniqueness.hidden_rectangles,
        "0610": uniqueness.bug,
    },
    "Chains and loops": {
        "0701": longest(chains.x_chains),
        "0702": longest(chains.xy_chains),
        "0703": longest(chains.remote_pairs),
        **dict.fromkeys(["0706", "0707", "0708"], longest(chains.alternating_chains)),
        **dict.fromkeys(["0709", "0710", "0711"], longest(chains.grouped_chains)),
        **dict.fromkeys(
            ["0709-2", "0710-3", "0710-4", "0711-3", "0711-4"], longest(chains.mixed_chains)
        ),
    },
    "Wings": {
        "0800": partial(chains.xy_chains, longest=3),
        "0801": partial(chains.wings, size=2),
        "0803": chains.w_wings,
    },
    "Almost locked sets": {
        "0901": chains.als_xz,
        "0902": chains.als_xy_wings,
        "0903": longest(chains.als_chains),
        "0904": forcing.death_blossoms,
    },
}
BASIC, NOT_BUILT = "Singles, locked candidates and subsets", "Techniques that clew lacks"


class Case(NamedTuple):
    code: str  # With any variant. One that ends in x must not be found.
    board: sudoku.Sudoku
    marks: np.ndarray
    removed: set[tuple[int, int, int]]
    placed: set[tuple[int, int, int]]


def cases(data):
    """Those that are to be found. The rest end in x."""
    return [case for case in every_case(data) if not case.code.endswith("x")]


def every_case(data):
    path = data / "sudoku" / "techniques" / "hodoku-reglib-1.3.txt"
    for line in path.read_text("latin-1").splitlines():
        if line.startswith(":"):
            _, code, _, givens, deleted, removed, placed, *_ = line.split(":")
            marks = all_marks(9)
            for row, col, digit in _candidates(deleted):
                marks[row, col, digit - 1] = False
            board = sudoku.Sudoku(givens.replace("+", ""))
            yield Case(code, board, marks, _candidates(removed), _candidates(placed))


def _candidates(text):
    return {(int(row) - 1, int(col) - 1, int(digit)) for digit, row, col in text.split()}


def _search_for(case):
    for family, searches in SEARCHES.items():
        if search := searches.get(case.code) or searches.get(case.code.split("-")[0]):
            return family, search
    return BASIC if case.code < "03" else NOT_BUILT, None


def family_of(case):
    return _search_for(case)[0]


def ruled_out(case):
    """By all that the case's own technique finds there. None of it may be true."""
    study = study_of(case.board, position_of(case.board, case.marks))
    removed = union(deduction.removed for deduction in _search_for(case)[1](study))
    if case.board.level:
        truth = case.board.solution.ravel().tolist()
        assert not removed & set_of((digit - 1) * 81 + cell for cell, digit in enumerate(truth))
    return removed


def is_found(case):
    """Whether its technique rules out all that is listed, with no other step first.

    The basic techniques cannot be asked for singly, so there it is hints up to their level.
    """
    if family_of(case) == BASIC:
        return is_reached(case, hardest=3.6)
    wanted = set_of((digit - 1) * 81 + row * 9 + col for row, col, digit in case.removed)
    return not wanted & ~ruled_out(case)


def is_reached(case, hardest=8.9):
    """Whether following hints, up to a rating, comes to all that is listed."""
    marks, digits = case.marks.copy(), case.board.puzzle.copy()
    for hint in play(case.board, marks):
        position = position_of(sudoku.Sudoku(digits), marks)
        left = position.candidates.reshape(9, 9)
        if all(digits[row, col] for row, col, _ in case.placed) and not any(
            left[row, col] >> digit - 1 & 1 for row, col, digit in case.removed
        ):
            return True
        if hint.rating > hardest:
            return False
        if hint.cell:
            digits[hint.cell] = hint.digit
    return True
