"""Choosing a cell or a heading at random."""

from clew.maze.generators.carving import neighbor_of
from clew.maze.generators.state import Carver
from clew.native.arrays import UInt32s
from clew.native.bits import as_int64, lowest_bit
from clew.native.kernel import helper
from clew.native.rng import below


@helper
def random_cell(state: Carver, rng: UInt32s) -> int:
    return (below(rng, state.rows) + 1) * state.width + below(rng, state.cols) + 1


@helper
def headings_to(state: Carver, cell: int, mask: int, mark: int) -> tuple[int, int]:
    """The headings to the neighbours whose mark, under a mask, is this one; and their number."""
    headings = count = 0
    for heading in range(0, 8, 2):
        fits = as_int64(as_int64(state.marks[neighbor_of(state, cell, heading)]) & mask == mark)
        headings |= fits << heading
        count += fits
    return headings, count


@helper
def random_heading(headings: int, count: int, rng: UInt32s) -> int:
    """One of these headings, at random. It takes no branch that a processor would have to guess."""
    skipped = below(rng, count)
    for turn in range(3):
        headings &= headings - as_int64(turn < skipped)
    return lowest_bit(headings)
