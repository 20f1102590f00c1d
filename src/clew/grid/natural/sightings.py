"""What an any-angle search has seen, and how a sweep tells it of a corner or the target."""

from typing import Annotated, NamedTuple

import numpy as np

from clew.grid.natural.legs import length
from clew.grid.recording import SIGHT, SIGHTS, SIGHTS_END, can_log, log
from clew.grid.sight import Axes, Sight, bit_of, is_wall
from clew.grid.workspace import GENERATED
from clew.native.bits import float_bits, unsigned
from clew.native.kernel import helper
from clew.native.radix_queue import Queue, has_room, push
from clew.native.records import Array

# An item of the queue is a corner, named by the cell whose top left it is, or one of these.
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


class Beam:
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

    name: int  # Its item.
    cell: int
    row: int
    col: int
    inset: int  # 1 at a cell's centre, 0 at a corner.
    distance: float
    beams: int  # Waiting on the stack.
    best: float
    best_name: int


class Ends(NamedTuple):
    sources: Array
    target: int
    row: int  # The target's point.
    col: int
    inset: int
    width: int


class Sweep(NamedTuple):
    sight: Sight
    ends: Ends
    corners: Array
    stamp: int
    beams: Array
    roots: Array  # One record.
    progress: Array


@helper
def can_go_on(sweep: Sweep, queue: Queue, buffer: Array | None) -> bool:
    return has_room(queue, MOST_A_STEP) and can_log(buffer, sweep.progress)


@helper
def is_pinched(sweep: Sweep, row: int, col: int) -> bool:
    """Whether an end lies between two walls that touch. It belongs to its own cell's side."""
    axes = sweep.sight.frames[0]
    own = bit_of(axes, row >> 1, col >> 1)
    return (
        row & 1 == 0 and is_wall(sweep.sight, own - 1) and is_wall(sweep.sight, own - axes.stride)
    )


@helper
def reach(
    sweep: Sweep, queue: Queue, axes: Axes, x: int, y: int, frame: int, buffer: Array | None
) -> None:
    """The root sees a corner at (x, y), which would be swept from in `frame`."""
    ends, root = sweep.ends, sweep.roots[0]
    row = root.row + x * axes.along_row + y * axes.across_row
    col = root.col + x * axes.along_col + y * axes.across_col
    cell = unsigned((row >> 1) * ends.width + (col >> 1))
    corner, distance = sweep.corners[cell], root.distance + length(x, y)
    sweep.progress[GENERATED] += 1
    if corner.stamp != sweep.stamp or (distance < corner.distance and not corner.closed):
        corner.distance, corner.parent, corner.frame = distance, root.name, frame
        corner.stamp, corner.closed = sweep.stamp, 0
        push(queue, float_bits(distance + length(ends.row - row, ends.col - col)), cell)
        log(buffer, sweep.progress, SIGHTS, cell, root.cell, SIGHT, distance)


@helper
def reach_target(sweep: Sweep, queue: Queue, buffer: Array | None) -> None:
    ends, root = sweep.ends, sweep.roots[0]
    rows, cols = ends.row - root.row, ends.col - root.col
    distance = root.distance + length(rows, cols)
    if distance < root.best and not (max(rows, cols) > 0 and is_pinched(sweep, ends.row, ends.col)):
        root.best, root.best_name = distance, root.name
        push(queue, float_bits(distance), TARGET)
        log(buffer, sweep.progress, SIGHTS_END, ends.target, root.cell, SIGHT, distance)
