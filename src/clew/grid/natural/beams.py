"""Looking round from a point: a beam is carried from row to row, as in Anya.

A shortest path is taut: at a corner it turns towards the wall, or goes straight on. So a corner
need only look into the wedge between the ray that reached it and its wall. In the corner's frame,
with the wall at cell (0, -1), that is one beam:

      y       steep edge             Each wall narrows or splits the beam, and where it does there
      ^      /      x[#]             is a corner (x) that a taut path could turn at. A ray that
      |     /  . . . . .  x          grazes that corner is left to the corner's own sweep, whose
      |    / . . . . . . . [#]       steep edge it is. So only that first steep edge belongs to
      |   root------------------> x  its beam, and a beam of no width can be dropped, which is why
             [#]                     nothing squeezes between walls. Rays along an axis run between
                                     rows, and are followed apart.

An edge is a slope, kept as two integers. Only lengths are floats.
"""

from clew.grid.natural.sightings import Root, Sweep, can_go_on, reach, reach_target
from clew.grid.sight import VERTICAL, Axes, bit_of, is_wall, next_free, next_wall
from clew.native.bits import unsigned, wide
from clew.native.kernel import SLICE, helper
from clew.native.radix_queue import Queue
from clew.native.records import Array

ROWS_A_CALL = 16 * SLICE
NO_END = 1 << 40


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
def stack(
    sweep: Sweep,
    frame: int,
    y: int,
    steep_x: int,
    steep_y: int,
    has_steep: int,
    flat_x: int,
    flat_y: int,
    end: int,
) -> None:
    beam = sweep.beams[unsigned(sweep.roots[0].beams)]
    beam.frame, beam.y, beam.end = frame, y, end
    beam.steep_x, beam.steep_y, beam.has_steep = steep_x, steep_y, has_steep
    beam.flat_x, beam.flat_y = flat_x, flat_y
    sweep.roots[0].beams += 1


@helper
def follow(sweep: Sweep, queue: Queue, buffer: Array | None) -> int:
    """Carry the beam just above the stack to its end, or put it back. Gives the rows crossed."""
    sight, ends, root = sweep.sight, sweep.ends, sweep.roots[0]
    beam = sweep.beams[unsigned(root.beams)]
    frame, y, end, inset = wide(beam.frame), wide(beam.y), wide(beam.end), wide(root.inset)
    steep_x, steep_y, has_steep = wide(beam.steep_x), wide(beam.steep_y), wide(beam.has_steep)
    flat_x, flat_y = wide(beam.flat_x), wide(beam.flat_y)
    axes = sight.frames[frame]
    target_x, target_y = in_frame(axes, ends.row - root.row, ends.col - root.col)
    line, first_y = _first_bit(axes, root) + y * axes.stride, y
    while True:
        near, far = max(2 * y - inset, 0), 2 * y + 2 - inset  # The row's sides, in half cells.
        x = unsigned(max(steep_x * near - has_steep, 0)) // unsigned(steep_y) + inset >> 1
        if is_wall(sight, line + x):  # The steep edge is blocked, and moves past that wall.
            if y == 0:
                break
            x = next_free(sight, line + x, line + end) - line
            steep_x, steep_y, has_steep = 2 * x - inset, near, 0
            if steep_x * flat_y >= flat_x * near:
                break
            reach(sweep, queue, axes, steep_x, near, frame ^ VERTICAL, buffer)
        wall = next_wall(sight, line + x, line + NO_END) - line
        wall_x = 2 * wall - inset
        is_targets_row = y == target_y + inset - 1 >> 1
        if is_targets_row and (
            target_x <= wall_x
            and steep_x * target_y <= target_x * steep_y
            and target_x * flat_y <= flat_x * target_y
        ):
            reach_target(sweep, queue, buffer)
        line += axes.stride
        if wall_x * flat_y < flat_x * far:  # The next wall cuts in, and is the new flat edge.
            if wall_x * flat_y < flat_x * near:  # The rays beyond it are a beam of their own.
                stack(sweep, frame, y, wall_x, near, 0, flat_x, flat_y, end)
            flat_x, flat_y = wall_x, far
            spread = flat_x * steep_y - steep_x * flat_y
            if (
                spread + has_steep > 0
                and next_wall(sight, line + wall - 1, line + wall + 1) > line + wall
            ):
                reach(sweep, queue, axes, wall_x, far, frame, buffer)
            if spread <= 0:
                break
        y, end = y + 1, wall
        if y - first_y == ROWS_A_CALL or not can_go_on(sweep, queue, buffer):
            stack(sweep, frame, y, steep_x, steep_y, has_steep, flat_x, flat_y, end)
            break
    return y - first_y


@helper
def follow_axis(sweep: Sweep, queue: Queue, frame: int, buffer: Array | None) -> None:
    """Follow the ray y = 0, until it is blocked or a wall beside it ends."""
    sight, ends, root = sweep.sight, sweep.ends, sweep.roots[0]
    axes = sight.frames[frame]
    above = _first_bit(axes, root)
    below = above - axes.stride
    wall_above = next_wall(sight, above, above + NO_END) - above
    wall_below = next_wall(sight, below, below + NO_END) - below
    line, onward = above, frame ^ VERTICAL
    if wall_below < wall_above:
        line, onward = below, onward ^ axes.across_flag
    blocked = max(wall_above, wall_below)
    x = min(next_free(sight, line + min(wall_above, wall_below), line + blocked) - line, blocked)
    if x < blocked:
        reach(sweep, queue, axes, 2 * x, 0, onward, buffer)
    target_x, target_y = in_frame(axes, ends.row - root.row, ends.col - root.col)
    if target_y == 0 and 0 <= target_x <= 2 * x:
        reach_target(sweep, queue, buffer)
