"""The data behind a `Sudoku`, which the solvers and the renderer take."""

from typing import NamedTuple

from clew.native.arrays import UInt8s
from clew.sudoku.layout import Layout
from clew.sudoku.symbols import NUMBERS, Symbols


class Puzzle(NamedTuple):
    layout: Layout
    clues: UInt8s  # By cell; 0 is a blank.
    symbols: Symbols = NUMBERS
    solution: UInt8s | None = None  # The only one, if the generator has proved that.
