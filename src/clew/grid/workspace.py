"""The scratch memory of a search. It is stamped, not cleared, so no query touches the whole map."""

from functools import cached_property
from typing import Annotated

import numpy as np

from clew.native.radix_queue import new_queue
from clew.native.records import Array, records, sparse_records

TRAIL_CELLS = 2**16  # A longer path is read out in pieces.

# A mark, for each cell in a cell-by-cell search:   | stamp: 11 bits | closed: 1 | heading: 4 |
HEADING_MASK = 0b1111
CLOSED = 0b10000
MARK_STAMP_UNIT = 0b100000
LAST_MARK_STAMP = 2**16 - MARK_STAMP_UNIT
LAST_NODE_STAMP = 2**16 - 1

# The slots of `progress`, from which a kernel takes up its work again.
EXPANDED = 0
GENERATED = 1
SEEDED = 2  # Sources put in the queue so far. At 0, the search begins afresh.
LOGGED = 3  # Events in the buffer.
CELL = 4  # The target that was met; then the next cell of the path to read out, or 0 at its end.
LENGTH = 5  # That target's distance, by jump point search.
HEADING = 6  # Of the leg that is being read out.
SPAN = 7  # The steps left in that leg.
HEAD, TAIL = 8, 9  # Where a first-in, first-out queue or a stream is read and written.
BACKTRACKS = 10
LEG = 11  # Of a polyline that is being walked.
SLOTS = 12


class Node:
    """The end of a straight leg. It means nothing unless it has the present search's stamp."""

    distance: int
    span: Annotated[int, np.int32]  # The steps in the leg.
    stamp: Annotated[int, np.uint16]
    heading: Annotated[int, np.uint8]
    closed: Annotated[int, np.uint8]


class Workspace:
    """Its large arrays are made when a search first asks for a stamp on them."""

    def __init__(self, cells: int) -> None:
        self.cells = cells
        self.queue = new_queue()
        self.progress = np.zeros(SLOTS, np.int64)
        self.source = np.zeros(1, np.int64)
        self.trail = np.empty((TRAIL_CELLS, 2), np.int32)
        self.nodes = records(Node, 0)
        self.marks = np.zeros(0, np.uint16)
        self._scratch: dict[type, Array] = {}
        self._node_stamp = LAST_NODE_STAMP
        self._mark_stamp = LAST_MARK_STAMP

    @cached_property
    def distances(self) -> Array:
        """A cell's entry counts only while its mark has the present stamp."""
        return np.empty(self.cells)

    def scratch(self, layout: type, count: int = 1) -> Array:
        """Records that are kept from one search to the next, with whatever was left in them."""
        if layout not in self._scratch:
            self._scratch[layout] = sparse_records(layout, count)
        return self._scratch[layout]

    def stamp_nodes(self, count: int = 1) -> int:
        """The first of `count` stamps that no node has."""
        if self._node_stamp + count > LAST_NODE_STAMP:
            self.nodes = sparse_records(Node, self.cells)
            self._node_stamp = 0
        self._node_stamp += count
        return self._node_stamp - count + 1

    def stamp_marks(self) -> int:
        """A stamp, shifted to its place, that is higher than any mark."""
        if self._mark_stamp == LAST_MARK_STAMP:
            self.marks = np.zeros(self.cells, np.uint16)
            self._mark_stamp = 0
        self._mark_stamp += MARK_STAMP_UNIT
        return self._mark_stamp
