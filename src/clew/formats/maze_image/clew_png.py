"""A grid that clew drew. Its colours are known, so nothing is left to judgement.

Walls are dark, the ends green and red, and a grey frame goes round. Anything else is floor.
"""

import numpy as np

from clew.formats.maze_image.colors import Shades
from clew.formats.maze_image.interpretation import Interpretation
from clew.formats.maze_image.markers import Mark
from clew.formats.maze_image.masks import Box, breadth, labelled, middle
from clew.formats.maze_image.outline import Outline, rectangle
from clew.native.arrays import Bools, UInt8s

DARK, FRAME_GREYS = 64, (150, 200)
TINGE = 8  # By which a channel leads in a mark, even one that covers only a part of a pixel.


def own_reading(pixels: UInt8s) -> Interpretation:
    red, green, blue = np.moveaxis(np.broadcast_to(pixels, (*pixels.shape[:2], 3)), 2, 0)
    is_grey = (red > FRAME_GREYS[0]) & (blue < FRAME_GREYS[1]) & (red <= blue)
    box = _within(is_grey)
    outside = np.ones(is_grey.shape, np.bool_)
    outside[box.slices] = False
    walls = (red < DARK) & (green < DARK) & (blue < DARK) & ~outside
    outline = rectangle(walls)
    if not outline or outline.box != box:
        outline = Outline(box, outside, [], breadth(~walls[box.slices]), is_sound=True)
    marks = _spots("green", green, np.maximum(red, blue)) + _spots(
        "red", red, np.maximum(green, blue)
    )
    return Interpretation(walls, marks, outline, "walls black, floor white, as clew drew it")


def _within(frame: Bools) -> Box:
    """Its sides are longer than any stroke of a title."""
    counts = (np.count_nonzero(frame, axis=axis) for axis in (1, 0))
    rows, cols = (np.flatnonzero(count == count.max()).tolist() for count in counts)
    if min(rows[-1] - rows[0], cols[-1] - cols[0]) < 2:  # It was cropped off.
        return Box(0, 0, *frame.shape)
    return Box(rows[0] + 1, cols[0] + 1, rows[-1], cols[-1])


def _spots(color: str, channel: Shades, others: Shades) -> list[Mark]:
    """Where a channel leads, without the specks that a letter cuts off."""
    labels, boxes = labelled(np.maximum(channel, TINGE) - TINGE > others)
    spots = [(labels[box.slices] == label, box) for label, box in enumerate(boxes, 1)]
    largest = max((spot.sum() for spot, _ in spots), default=0)
    return [Mark(middle(spot, box[:2]), color) for spot, box in spots if spot.sum() > largest / 4]
