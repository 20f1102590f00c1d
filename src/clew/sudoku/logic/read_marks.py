"""A player's pencil marks, from the forms in which a user may give them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from numbers import Integral
from typing import TypeGuard

import numpy as np

from clew.core.errors import InputError
from clew.native.arrays import Bools, Ints
from clew.sudoku.layout import place
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.symbols import FROM_ONE, NUMBERS

Digits = Iterable[int] | str | None
Candidates = Mapping[tuple[int, int], Digits] | Sequence[Digits | Sequence[Digits]] | Bools | str


def read_marks(candidates: object, board: Puzzle) -> Ints:
    """By cell, a bit for each digit that is marked; 0 where a cell is filled, or has no marks."""
    side = board.layout.side
    marks = np.zeros(side * side, np.int64)
    for cell, digits in enumerate(_by_cell(candidates, side)):
        if not board.clues[cell]:
            marks[cell] = _bits(digits, cell, board)
    return marks


def _by_cell(candidates: object, side: int) -> Sequence[object]:
    size = side * side
    if isinstance(candidates, str):
        return _words(candidates, side)
    if isinstance(candidates, Mapping):
        cells = [divmod(cell, side) for cell in range(size)]
        for key in candidates.keys() - set(cells):
            raise InputError(
                f"candidates has the key {key!r:.40}, which is no (row, col) on the board"
            )
        return [candidates.get(cell) for cell in cells]
    if isinstance(candidates, np.ndarray) and candidates.dtype == np.bool_:
        if candidates.shape not in ((side, side, side), (size, side)):
            shapes = f"{(side, side, side)}, by row, column and digit, not {candidates.shape}"
            raise InputError(f"an array of candidates has the shape {shapes}")
        return [np.flatnonzero(flags) + 1 for flags in candidates.reshape(size, side)]
    items = _listed(candidates, size)
    if len(items) == size:
        return items
    rows = [row.split() if isinstance(row, str) else _listed(row, side) for row in items]
    if len(rows) != side or any(len(row) != side for row in rows):
        raise InputError(
            f"candidates must give the digits of each cell, in {side} rows of {side} or one row of "
            f"{size}, or as {{(row, col): digits}}"
        )
    return [digits for row in rows for digits in row]


def _words(text: str, side: int) -> list[str]:
    """A word for each cell among any rules, as solvers export them; or `side` characters each."""
    lines = [line for line in text.splitlines() if "--" not in line]
    words = " ".join(lines).replace("|", " ").split()
    if len(words) == 1 and len(words[0]) == side**3:
        return re.findall("." * side, words[0])
    if len(words) != side * side:
        raise InputError(
            f"candidates as text need a word for each of the {side * side} cells, such as 127, "
            f"or '.' for none; these have {len(words):,}"
        )
    return words


def _listed(items: object, most: int) -> list[object]:
    return [*islice(items, most + 1)] if _is_collection(items) else []


def _is_collection(items: object) -> TypeGuard[Iterable[object]]:
    return isinstance(items, Iterable) and getattr(items, "ndim", None) != 0


def _bits(digits: object, cell: int, board: Puzzle) -> int:
    side = board.layout.side
    where = f"the candidates of {place(cell, side)}"
    if isinstance(digits, str):
        digits = _spelled(digits.upper(), board, where)
    elif digits is None:
        return 0
    elif not _is_collection(digits):
        # A number might be one digit, several, or a bit mask.
        raise InputError(f"{where} must be digits such as [1, 2, 7] or '127', not {digits!r:.40}")
    bits, listed = 0, _listed(digits, side)
    for digit in listed:
        if (
            isinstance(digit, bool)
            or not isinstance(digit, Integral)
            or not 1 <= int(digit) <= side
        ):
            raise InputError(f"{where} hold {digit!r:.20}, but a digit is from 1 to {side}")
        bits |= 1 << int(digit) - 1
    if bits.bit_count() < len(listed):
        raise InputError(f"{where} repeat a digit; flags for each digit go in an array of bools")
    return bits


def _spelled(text: str, board: Puzzle, where: str) -> list[object]:
    """A character for each digit; or, above 9, numbers between commas or spaces."""
    side, words = board.layout.side, text.replace(",", " ").split()
    is_numbered = board.symbols[side] == NUMBERS[side]
    if is_numbered and {*words} & {*NUMBERS[10 : side + 1]}:
        if len(words) == 1 and "," not in text:
            raise InputError(f"{where}, {text!r}, may be one digit or two; add a comma")
        return [NUMBERS.index(word) if word in NUMBERS else word for word in words]
    letters = (FROM_ONE if is_numbered else board.symbols)[: side + 1]
    blanks = "." if "0" in letters else ".0"
    return [
        letters.index(each) if each in letters else each
        for each in "".join(words)
        if each not in blanks
    ]
