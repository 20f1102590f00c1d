"""Path reconstruction: following parents from `progress[CELL]` back to a source.

Each kernel writes positions into `out[:room]` from its end, so that they come out in the
order of the search, and returns the room that is left. If that ran out first, `progress[CELL]` is
not yet 0.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from clew.core.limits import Limits
from clew.grid.model.directions import COL_STEP, NOWHERE, ROW_STEP
from clew.grid.runtime.progress import CELL, HEADING, SPAN
from clew.grid.runtime.workspace import HEADING_MASK, Node
from clew.native.arrays import Int32s, Ints, Records, UInt8s, UInt16s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import kernel

Tree = TypeVar("Tree")  # A search tree: nodes or marks.
Reader = Callable[[Tree, int, Ints, Int32s, int], int]


def read_out(
    read: Reader[Tree], tree: Tree, width: int, progress: Ints, out: Int32s, limits: Limits
) -> Int32s:
    """The whole path, by one of the kernels below."""
    pieces = []
    while True:
        piece = out[read(tree, width, progress, out, len(out)) :].copy()
        if not progress[CELL]:
            break
        pieces.append(piece)
        limits.check_time()
    if not pieces:
        return piece
    # Piece by piece, as joining a hundred million steps at once would hold up Ctrl-C.
    path = np.empty((len(piece) + len(pieces) * len(out), 2), out.dtype)
    path[: len(piece)] = piece
    for first in range(len(piece), len(path), len(out)):
        path[first : first + len(out)] = pieces.pop()
        limits.check_time()
    return path


@kernel
def from_legs(nodes: Records[Node], width: int, progress: Ints, out: Int32s, room: int) -> int:
    row, col = divmod(unsigned(progress[CELL]), unsigned(width))
    heading, span = as_int64(progress[HEADING]), as_int64(progress[SPAN])
    while room:
        if span == 0:
            node = nodes[row * width + col]
            heading, span = as_int64(node.heading), max(as_int64(node.span), 1)
        row_step, col_step = as_int64(ROW_STEP[heading]), as_int64(COL_STEP[heading])
        steps = min(span, room)
        for _ in range(steps):
            room = unsigned(room - 1)
            out[room, 0], out[room, 1] = row - 1, col - 1
            row, col = row - row_step, col - col_step
        span -= steps
        if heading == NOWHERE:
            row = col = 0
            break
    progress[CELL], progress[HEADING], progress[SPAN] = row * width + col, heading, span
    return room


@kernel
def from_marks(marks: UInt8s | UInt16s, width: int, progress: Ints, out: Int32s, room: int) -> int:
    row, col = divmod(unsigned(progress[CELL]), unsigned(width))
    while room:
        room = unsigned(room - 1)
        out[room, 0], out[room, 1] = row - 1, col - 1
        heading = as_int64(marks[unsigned(row * width + col)]) & HEADING_MASK
        if heading == NOWHERE:
            row = col = 0
            break
        row, col = row - as_int64(ROW_STEP[heading]), col - as_int64(COL_STEP[heading])
    progress[CELL] = row * width + col
    return room
