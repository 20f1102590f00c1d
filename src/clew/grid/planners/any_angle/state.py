"""What an any-angle search has seen, and how a sweep tells it of a corner or the target."""

from typing import Annotated, NamedTuple

import numpy as np

from clew.grid.planners.any_angle import events
from clew.grid.planners.polyline import length
from clew.grid.runtime.progress import GENERATED
from clew.grid.runtime.trace_buffer import SIGHT, Events, can_log, log
from clew.grid.tables.wall_bitmap import Axes, Bitmap, bit_of, is_wall
from clew.native.arrays import Ints, Records
from clew.native.bits import float_bits, unsigned
from clew.native.kernel import helper
from clew.native.radix_heap import RadixHeap, has_room, push

# An item of the open list is a corner, named by the cell whose top left it is, or one of these.
SOURCE = 1 << 30  # Plus the source's cell.
TARGET = 1 << 31
CELL_MASK = SOURCE - 1
MOST_A_STEP = 16  # Items queued between two looks at the room left.


class Corner:
    """This lies over a workspace's `Node`, and means nothing unless it has the search's stamp."""

    distance: float
    parent: Annotated[int, np.int32]
    stamp: Annotated[int, np.uint16]
    frame: Annotated[int, np.uint8]
    closed: Annotated[int, np.uint8]


class Interval:
    frame: int
    y: int  # The row that it is about to enter.
    steep_x: int
    steep_y: int
    has_steep: int  # 1 if the steep edge itself is one of its rays.
    flat_x: int
    flat_y: int
    end: int  # It enters the row before this cell.


class Root:
    """The point that is being swept from, and the best way to the target so far."""

    entry: int  # Its item of the open list.
    cell: int
    row: int
    col: int
    inset: int  # 1 at a cell's centre, 0 at a corner.
    distance: float
    intervals: int  # Waiting on the stack.
    best: float
    best_item: int


class Query(NamedTuple):
    sources: Ints
    target: int
    row: int  # The target's point.
    col: int
    inset: int
    width: int


class State(NamedTuple):
    bitmap: Bitmap
    query: Query
    corners: Records[Corner]
    stamp: int
    intervals: Records[Interval]
    roots: Records[Root]  # One record.
    progress: Ints


@helper
def can_run(state: State, open_list: RadixHeap, buffer: Events) -> bool:
    return has_room(open_list, MOST_A_STEP) and can_log(buffer, state.progress)


@helper
def is_pinched(state: State, row: int, col: int) -> bool:
    """Whether an endpoint lies between two walls that touch. It belongs to its own cell's side."""
    axes = state.bitmap.frames[0]
    own = bit_of(axes, row >> 1, col >> 1)
    return (
        row & 1 == 0 and is_wall(state.bitmap, own - 1) and is_wall(state.bitmap, own - axes.stride)
    )


@helper
def reach(
    state: State, open_list: RadixHeap, axes: Axes, x: int, y: int, frame: int, buffer: Events
) -> None:
    """The root sees a corner at (x, y), which would be swept from in `frame`."""
    query, root = state.query, state.roots[0]
    row = root.row + x * axes.along_row + y * axes.across_row
    col = root.col + x * axes.along_col + y * axes.across_col
    cell = unsigned((row >> 1) * query.width + (col >> 1))
    corner, distance = state.corners[cell], root.distance + length(x, y)
    state.progress[GENERATED] += 1
    if corner.stamp != state.stamp or (distance < corner.distance and not corner.closed):
        corner.distance, corner.parent, corner.frame = distance, root.entry, frame
        corner.stamp, corner.closed = state.stamp, 0
        push(open_list, float_bits(distance + length(query.row - row, query.col - col)), cell)
        log(buffer, state.progress, events.SEES_CORNER, cell, root.cell, SIGHT, distance)


@helper
def reach_target(state: State, open_list: RadixHeap, buffer: Events) -> None:
    query, root = state.query, state.roots[0]
    rows, cols = query.row - root.row, query.col - root.col
    distance = root.distance + length(rows, cols)
    if distance < root.best and not (
        max(rows, cols) > 0 and is_pinched(state, query.row, query.col)
    ):
        root.best, root.best_item = distance, root.entry
        push(open_list, float_bits(distance), TARGET)
        log(buffer, state.progress, events.SEES_TARGET, query.target, root.cell, SIGHT, distance)
