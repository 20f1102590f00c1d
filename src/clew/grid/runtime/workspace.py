"""The scratch memory of a search. It is stamped, not cleared, so no query touches the whole map."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clew.grid.runtime.polyline_buffer import FIRST_CAPACITY, Polylines
from clew.grid.runtime.progress import SLOTS
from clew.native.arrays import Floats, Int32s, Record, Records, UInt16s
from clew.native.radix_heap import new_queue
from clew.native.records import dtype_of, records, sparse_records

PATH_BUFFER_CELLS = 2**16  # A longer path is read out in pieces.

# A mark, for each cell in a cell-by-cell search:   | stamp: 11 bits | closed: 1 | heading: 4 |
HEADING_MASK = 0b1111
CLOSED = 0b10000
MARK_STAMP_UNIT = 0b100000
LAST_MARK_STAMP = 2**16 - MARK_STAMP_UNIT
LAST_NODE_STAMP = 2**16 - 1


class Node:
    """The end of a straight leg. It means nothing unless it has the present search's stamp."""

    distance: int
    span: Annotated[int, np.int32]  # The steps in the leg.
    stamp: Annotated[int, np.uint16]
    heading: Annotated[int, np.uint8]
    closed: Annotated[int, np.uint8]


class SearchState(NamedTuple):
    """The distance (g-value) of each cell, and its mark."""

    distances: Floats
    marks: UInt16s
    stamp: int


class Workspace:
    """Its large arrays are made when a search first asks for a stamp on them."""

    def __init__(self, cells: int) -> None:
        self.cells = cells
        self.open_list = new_queue()
        self.progress = np.zeros(SLOTS, np.int64)
        self.source = np.zeros(1, np.int64)
        self.path_buffer = np.empty((PATH_BUFFER_CELLS, 2), np.int32)
        self.waypoint_buffer = np.empty((FIRST_CAPACITY, 2))
        self.nodes = records(Node, 0)
        self.marks = np.zeros(0, np.uint16)
        self.walk: Callable[[], Int32s] | None = None  # Left by a search that walks the map.
        self._scratch: dict[type, NDArray[np.void]] = {}
        self._node_stamp = LAST_NODE_STAMP
        self._mark_stamp = LAST_MARK_STAMP

    @cached_property
    def distances(self) -> Floats:
        """A cell's entry counts only while its mark has the present stamp."""
        return np.empty(self.cells)

    @cached_property
    def polylines(self) -> Polylines:
        return Polylines.empty()

    def scratch(self, layout: type[Record], count: int = 1) -> Records[Record]:
        """Records that are kept from one search to the next, with whatever was left in them."""
        if layout not in self._scratch:
            self._scratch[layout] = sparse_records(layout, count)
        return self._scratch[layout]

    def nodes_as(self, layout: type) -> NDArray[np.void]:
        """The nodes under other names. The layout has their size, and its stamp in their place."""
        if layout not in self._scratch:
            self._scratch[layout] = self.nodes.view(dtype_of(layout))
        return self._scratch[layout]

    def clear_scratch(self) -> None:
        self._scratch.clear()

    def stamp_nodes(self, count: int = 1) -> int:
        """The first of `count` stamps that no node has."""
        if self._node_stamp + count > LAST_NODE_STAMP:
            self.nodes = sparse_records(Node, self.cells)
            self._node_stamp = 0
            self.clear_scratch()
        self._node_stamp += count
        return self._node_stamp - count + 1

    def stamp_marks(self, count: int = 1) -> int:
        """The first of `count` stamps, shifted to their place, that are higher than any mark."""
        if self._mark_stamp + count * MARK_STAMP_UNIT > LAST_MARK_STAMP:
            self.marks = np.zeros(self.cells, np.uint16)
            self._mark_stamp = 0
        self._mark_stamp += count * MARK_STAMP_UNIT
        return self._mark_stamp - (count - 1) * MARK_STAMP_UNIT
