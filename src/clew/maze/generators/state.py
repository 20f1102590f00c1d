"""The memory that a generator works in, which is kept from one maze to the next."""

from typing import NamedTuple

import numpy as np

from clew.grid.runtime.progress import SLOTS
from clew.native.arrays import Int32s, Ints, Records, UInt8s
from clew.native.kernel import SLICE
from clew.native.records import records

BUDGET = 16 * SLICE

# A cell's mark:   | outside: 1 bit | waiting: 1 | carved: 1 | a heading: 4 |
CARVED = 0b10000
WAITING = 0b100000
OUTSIDE = 0b1000000  # The ring round the maze.


class CarveProgress:
    """How far a kernel has got. Each says what it keeps here."""

    cell: int
    done: int
    listed: int


class Carver(NamedTuple):
    marks: UInt8s
    cells: Int32s  # This and `links` have room for two entries a cell.
    links: Int32s
    work: Records[CarveProgress]
    progress: Ints  # For the trace.
    rows: int
    cols: int
    width: int  # Of the padded map.


def new_state(rows: int, cols: int) -> Carver:
    marks = np.full((rows + 2) * (cols + 2), OUTSIDE, np.uint8)
    cells, links = np.empty((2, 2 * marks.size), np.int32)
    progress = np.zeros(SLOTS, np.int64)
    return Carver(marks, cells, links, records(CarveProgress, 1), progress, rows, cols, cols + 2)
