"""The solvers that count and list solutions. `dispatch` picks SIMD or CDCL for `method="fast"`.

solver        boards       algorithm                       why it exists
------------  -----------  ------------------------------  ---------------------------------------
simd          classic 9x9  Bitboard propagation and DFS,   Throughput. Most puzzles are 9x9 and
                           on 16 SIMD lanes                come in bulk, as do the generator's.
cdcl          any other    Conflict-driven clause          Plain DFS thrashes on 16x16 and 25x25,
                           learning (CDCL), with restarts  and bitboards fit no other regions.
backtracking  any          Chronological backtracking on   It can be traced: `method="backtrack"`.
                           clew's general engine

`clew.sudoku.logic` is a fourth, which uses human techniques. It gives hints and levels.
"""

import numpy as np
from numpy.typing import NDArray


class SolveStats:
    """The record that a kernel fills in for each puzzle."""

    found: int  # Solutions so far.
    nodes: int
    backtracks: int
    complete: int  # Whether `found` is the whole number, or as many as were asked for.


StatsArray = NDArray[np.record]  # Of `SolveStats`, where it is read by column or by slice.
