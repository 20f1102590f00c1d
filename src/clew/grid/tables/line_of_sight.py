"""Line of sight between the centres of two cells, a row of the wall bitmap at a time.

A wall is a solid square. A line may graze one, but never passes between two that touch.
"""

from clew.grid.tables.wall_bitmap import Bitmap, bit_of, frame_towards, is_wall, next_wall
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import direct_call, helper, kernel


@helper
def sees(bitmap: Bitmap, row: int, col: int, other_row: int, other_col: int) -> bool:
    """Whether the centres of two positions see each other."""
    rows, cols = other_row - row, other_col - col
    axes = bitmap.frames[frame_towards(rows, cols)]
    along, across = max(abs(rows), abs(cols)), min(abs(rows), abs(cols))
    line = bit_of(axes, row + 1, col + 1)  # The cell at x = 0, in the row that is being crossed.
    entry = 0
    if across:
        if axes.keeps_clear:
            return _has_room(bitmap, line, axes.stride, along, across)
        # The leg leaves the row through cell `leave`, at `part` 2*across-ths of its width.
        leave, part = divmod(unsigned(along + across), unsigned(2 * across))
        stride, extra = divmod(unsigned(2 * along), unsigned(2 * across))
        for _ in range(across):
            wall = next_wall(bitmap, line + entry, line + leave + 1) - line
            line += axes.stride
            if wall <= leave and (wall < leave or part or is_wall(bitmap, line + leave - 1)):
                return False
            entry = leave
            carry = as_int64(part + extra >= 2 * across)
            leave, part = leave + stride + carry, part + extra - carry * 2 * across
    return next_wall(bitmap, line + entry, line + along + 1) > line + along


@helper
def _has_room(bitmap: Bitmap, line: int, stride: int, along: int, across: int) -> bool:
    """Whether a square as large as a cell can slide along a slanting leg."""
    for y in range(across + 1):
        # It overlaps this row from when its centre leaves the last until that meets the next.
        first = line + max(y - 1, 0) * along // across
        last = line + (min(y + 1, across) * along + across - 1) // across
        if next_wall(bitmap, first, last + 1) <= last:
            return False
        line += stride
    return True


@direct_call
@kernel
def line_of_sight(bitmap: Bitmap, row: int, col: int, other_row: int, other_col: int) -> bool:
    return sees(bitmap, row, col, other_row, other_col)
