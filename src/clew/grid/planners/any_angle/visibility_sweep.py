"""The corners visible from a point: an interval is projected from row to row, as in Anya.

A shortest path is taut: at a corner it turns towards the wall, or goes straight on. So a corner
need only look into the wedge between the ray that reached it and its wall. In the corner's frame,
with the wall at cell (0, -1), that is one interval:

      y       steep edge             Each wall narrows or splits the interval, and where it does
      ^      /      x[#]             there is a corner (x) that a taut path could turn at. A ray
      |     /  . . . . .  x          that grazes that corner is left to the corner's own sweep,
      |    / . . . . . . . [#]       whose steep edge it is. So only that first steep edge belongs
      |   root------------------> x  to its interval, and one of no width can be dropped, which is
             [#]                     why nothing squeezes between walls. Rays along an axis run
                                     between rows, and are followed apart.

An edge is a slope, kept as two integers. Only lengths are floats.

Harabor, Grastien, Öz and Aksakalli, "Optimal Any-Angle Pathfinding In Practice", 2016.
"""

import math

from clew.grid.planners.any_angle.state import (
    MOST_PUT_OFF,
    PUT_OFF,
    Interval,
    Root,
    State,
    can_see_more,
    reach_target,
    see,
)
from clew.grid.runtime.trace_buffer import Events
from clew.grid.tables.wall_bitmap import (
    NO_END,
    VERTICAL,
    Axes,
    bit_of,
    bits_from,
    next_free,
    next_wall,
)
from clew.native.bits import as_int64, float_bits, unsigned
from clew.native.kernel import SLICE, helper
from clew.native.radix_heap import RadixHeap, push

ROWS_A_CALL = 16 * SLICE
ROWS_A_LOOK = 32  # Between looks at whether an interval should be put off.
Slope = tuple[int, int]
Steep = tuple[int, int, int]  # A slope, and 1 if the edge itself is in the interval.


@helper
def in_frame(axes: Axes, rows: int, cols: int) -> tuple[int, int]:
    return (
        rows * axes.along_row + cols * axes.along_col,
        rows * axes.across_row + cols * axes.across_col,
    )


@helper
def _first_bit(axes: Axes, root: Root) -> int:
    """The index of the frame's cell (0, 0)."""
    row = root.row + min(axes.along_row + axes.across_row, 0) >> 1
    return bit_of(axes, row, root.col + min(axes.along_col + axes.across_col, 0) >> 1)


@helper
def push_interval(state: State, frame: int, y: int, steep: Steep, flat: Slope, end: int) -> None:
    interval = state.intervals[unsigned(MOST_PUT_OFF + state.roots[0].intervals)]
    interval.frame, interval.y, interval.end = frame, y, end
    interval.steep_x, interval.steep_y, interval.has_steep = steep
    interval.flat_x, interval.flat_y = flat
    state.roots[0].intervals += 1


@helper
def follow(state: State, open_list: RadixHeap, buffer: Events) -> int:
    """Project the interval just popped to its end, or push it back. Returns the rows crossed."""
    bitmap, query, root = state.bitmap, state.query, state.roots[0]
    interval = state.intervals[unsigned(MOST_PUT_OFF + root.intervals)]
    frame, y, end = as_int64(interval.frame), as_int64(interval.y), as_int64(interval.end)
    steep_x, steep_y = as_int64(interval.steep_x), as_int64(interval.steep_y)
    has_steep, inset = as_int64(interval.has_steep), as_int64(root.inset)
    flat_x, flat_y = as_int64(interval.flat_x), as_int64(interval.flat_y)
    axes = bitmap.frames[unsigned(frame)]
    target_x, target_y = in_frame(axes, query.row - root.row, query.col - root.col)
    if y and _is_put_off(state, open_list, interval, target_x, target_y):
        return 0
    line, first_y = _first_bit(axes, root) + y * axes.stride, y
    target_row = target_y + inset - 1 >> 1
    last_y = min(y + ROWS_A_LOOK, target_row if target_row >= y else NO_END)
    while True:
        near, far = max(2 * y - inset, 0), 2 * y + 2 - inset  # The row's sides, in half cells.
        while True:  # Most rows have no wall in the interval, and are passed at once.
            x = unsigned(max(steep_x * near - has_steep, 0)) // unsigned(steep_y) + inset >> 1
            wall = next_wall(bitmap, line + x, line + NO_END) - line
            if (wall == x) | (y == last_y) | ((2 * wall - inset) * flat_y < flat_x * far):
                break
            line, y, end, near, far = line + axes.stride, y + 1, wall, far, far + 2
        if wall == x:  # The steep edge is blocked, and moves past that wall.
            if y == 0:
                break
            x = next_free(bitmap, line + x, line + end) - line
            steep_x, steep_y, has_steep = 2 * x - inset, near, 0
            if steep_x * flat_y >= flat_x * near:
                break
            see(state, axes, steep_x, near, frame ^ VERTICAL)
            wall = next_wall(bitmap, line + x, line + NO_END) - line
        wall_x = 2 * wall - inset
        if y == target_row and (
            target_x <= wall_x
            and steep_x * target_y <= target_x * steep_y
            and target_x * flat_y <= flat_x * target_y
        ):
            reach_target(state, open_list, buffer)
        line += axes.stride
        if wall_x * flat_y < flat_x * far:  # The next wall cuts in, and is the new flat edge.
            if wall_x * flat_y < flat_x * near:  # The rays beyond it form a new interval.
                push_interval(state, frame, y, (wall_x, near, 0), (flat_x, flat_y), end)
            flat_x, flat_y = wall_x, far
            spread = flat_x * steep_y - steep_x * flat_y
            if (spread + has_steep > 0) & (bits_from(bitmap.bits, line + wall - 1) & 3 == 0):
                see(state, axes, wall_x, far, frame)
            if spread <= 0:
                break
        y, end = y + 1, wall
        if y > last_y or not can_see_more(state):
            push_interval(state, frame, y, (steep_x, steep_y, has_steep), (flat_x, flat_y), end)
            break
    return y - first_y


@helper
def _is_put_off(
    state: State, open_list: RadixHeap, interval: Interval, target_x: int, target_y: int
) -> bool:
    """Move an interval to the open list, if the shortest way through it is beyond the horizon."""
    root = state.roots[0]
    near = 2 * interval.y - root.inset
    rest = abs(target_y - near)  # A target behind the row is mirrored in it.
    x = max(target_x / (near + rest), interval.steep_x / interval.steep_y)
    x = near * (min(x, interval.flat_x / interval.flat_y) if interval.flat_y else x)
    bound = root.distance + math.sqrt(x * x + near * near)
    bound += math.sqrt((target_x - x) * (target_x - x) + rest * rest)
    if bound <= root.horizon or root.put_off == MOST_PUT_OFF:
        return False
    interval.root, interval.bound = root.entry, bound
    state.intervals[unsigned(root.put_off)] = interval
    push(open_list, float_bits(bound), PUT_OFF + root.put_off)
    root.put_off += 1
    return True


@helper
def follow_axis(state: State, open_list: RadixHeap, frame: int, buffer: Events) -> None:
    """Follow the ray y = 0, until it is blocked or a wall beside it ends."""
    bitmap, query, root = state.bitmap, state.query, state.roots[0]
    axes = bitmap.frames[unsigned(frame)]
    above = _first_bit(axes, root)
    below = above - axes.stride
    wall_above = next_wall(bitmap, above, above + NO_END) - above
    wall_below = next_wall(bitmap, below, below + NO_END) - below
    line, onward = above, frame ^ VERTICAL
    if wall_below < wall_above:
        line, onward = below, onward ^ axes.across_flag
    blocked = max(wall_above, wall_below)
    x = min(next_free(bitmap, line + min(wall_above, wall_below), line + blocked) - line, blocked)
    if x < blocked:
        see(state, axes, 2 * x, 0, onward)
    target_x, target_y = in_frame(axes, query.row - root.row, query.col - root.col)
    if target_y == 0 and 0 <= target_x <= 2 * x:
        reach_target(state, open_list, buffer)
