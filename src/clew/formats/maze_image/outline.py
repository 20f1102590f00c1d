"""The outside of a maze, and the gaps in its outer wall."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from clew.formats.maze_image.masks import Box, breadth, grown, labelled, middle, nearest, runs
from clew.grid.model.positions import Position
from clew.native.arrays import Bools

BALL = 2.0  # Its radius, in corridors.
WIDE, NARROW = 2.4, 0.35  # The bounds of an ordinary gap, in corridors.
MOST_GAPS, MOST_CRACKS = 8, 3
WORKING_PIXELS = 2**20  # A larger picture is rolled round at a coarser scale, if it has room.


class Gap(NamedTuple):
    at: Position
    width: float


class Outline(NamedTuple):
    box: Box
    outside: Bools
    gaps: list[Gap]
    corridor: float
    is_sound: bool  # Not so if it is full of cracks, or goes round a mere blot.

    @property
    def encloses(self) -> bool:
        """Whether there is an outer wall to speak of."""
        is_mostly_wall = sum(gap.width for gap in self.gaps) < 0.5 * sum(self.box.shape)
        if self.gaps and max(self.box.shape) < 1.9 * self.corridor:
            return False  # It is a cup, not a maze.
        most_gaps = 2 if self.has_wide_gap else MOST_GAPS
        return len(self.gaps) <= most_gaps and is_mostly_wall and self.is_sound

    @property
    def has_wide_gap(self) -> bool:
        return any(gap.width > WIDE * self.corridor for gap in self.gaps)


def rectangle(walls: Bools) -> Outline | None:
    """The outline, exact and at little cost, of walls that fill a box but for some plain gaps."""
    box = Box.round(walls)
    inside = walls[box.slices]
    if min(box.shape) < 3 or not inside[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        return None
    corridor, gaps = breadth(~inside), []
    for turns in range(4):
        side = np.rot90(inside, turns)
        for first, stop in _runs(~side[0]):
            is_nick = side[: max(round(corridor * 0.7), 2), (first + stop - 1) // 2].any()
            if is_nick or not NARROW <= (stop - first) / corridor <= WIDE:
                return None
            gaps.append(_gap_in(box, turns, first, stop))
    outside = np.ones(walls.shape, np.bool_)
    outside[box.slices] = False
    return Outline(box, outside, _unsplit(gaps, corridor), corridor, not inside.all())


def cropped(walls: Bools) -> Outline | None:
    """That of a maze with two gaps, of which the picture's edge has cut off some other side."""
    sealed = walls.copy()
    for turns in range(4):
        side = np.rot90(walls, turns)[0]
        if len(_runs(~side)) > (1 if side.mean() < 0.5 else MOST_GAPS):
            np.rot90(sealed, turns)[0] = True
    outline = rectangle(sealed)
    return outline if outline and len(outline.gaps) == 2 else None


def with_capped_gaps(outline: Outline, walls: Bools) -> Outline:
    """A plot's frame, or a page in the walls' colour, closes the gaps and leaves two stubs."""
    regions, _ = scipy.ndimage.label(~(walls | outline.outside))
    is_roomy = np.bincount(regions.ravel()) > 4 * outline.corridor**2  # No nook between ticks is.
    floor = is_roomy[regions] & (regions > 0)
    box, gaps = Box.round(floor), []
    for turns in range(4):
        side = np.rot90(floor[box.slices], turns)
        widths = np.count_nonzero(side, axis=1)
        depth = int(np.argmax(widths > side.shape[1] / 3))
        if depth > NARROW * outline.corridor and np.median(widths[:depth]) < 1.3 * widths[0]:
            gaps += [_gap_in(box, turns, *run) for run in _runs(side[0])]
    are_plain = all(NARROW <= gap.width / outline.corridor <= WIDE for gap in gaps)
    return outline._replace(gaps=gaps) if len(gaps) == 2 and are_plain else outline


def _runs(line: Bools) -> list[tuple[int, int]]:
    """Where each stretch of true values begins and stops."""
    _, firsts, lengths = runs(line[None])
    return [*zip(firsts.tolist(), (firsts + lengths).tolist(), strict=True)]


def _gap_in(box: Box, turns: int, first: int, stop: int) -> Gap:
    """A stretch of the side of a box that is on top after so many turns by `np.rot90`."""
    along, last = (first + stop - 1) // 2, (box.shape[0] - 1, box.shape[1] - 1)
    places = (0, along), (along, last[1]), (last[0], last[1] - along), (last[0] - along, 0)
    row, col = places[turns]
    return Gap((box.top + row, box.left + col), stop - first)


def any_shape(walls: Bools, corridor: float) -> Outline:
    """The outline of walls in any shape: round, jagged, hollowed or askew."""
    box = Box.round(walls)
    with_room = math.prod(side + 2 * BALL * corridor for side in box.shape)  # For the ball.
    area = max(math.prod(box.shape), with_room / 2)
    scale = int(max(min(math.sqrt(area / WORKING_PIXELS), corridor / 6), 1))
    radius = max(BALL * corridor / scale, 2)
    rim = math.ceil(radius) + 2
    coarse = walls[box.slices]
    for axis in (0, 1) if scale > 1 else ():
        coarse = np.logical_or.reduceat(coarse, range(0, coarse.shape[axis], scale), axis=axis)
    coarse = np.pad(coarse, rim)
    # What a ball covers that starts at the top left, and stays clear of the walls.
    centres, _ = scipy.ndimage.label(scipy.ndimage.distance_transform_edt(~coarse) >= radius)
    beyond = scipy.ndimage.distance_transform_edt(centres != centres[0, 0]) < radius
    if corridor >= 3:  # Or the ball's rough edge leaves a film of floor along the wall.
        beyond |= scipy.ndimage.binary_dilation(beyond) & ~coarse
    mouths, is_sound = _mouths(~(coarse | beyond), beyond, corridor / scale)
    if scale > 1:  # A coarse wall has fine floor in it.
        beyond |= grown(beyond) & coarse

    outside = np.ones(walls.shape, np.bool_)
    fine = beyond[rim:, rim:].repeat(scale, axis=0).repeat(scale, axis=1)
    outside[box.slices] = fine[: box.shape[0], : box.shape[1]]
    gaps = []
    for (row, col), width in mouths:
        at = box.top + (row - rim) * scale, box.left + (col - rim) * scale
        gaps.append(Gap(at, width * scale))
    return Outline(box, outside, _unsplit(gaps, corridor + breadth(walls)), corridor, is_sound)


def _unsplit(gaps: list[Gap], pitch: float) -> list[Gap]:
    """A pencil stroke or an arrow splits a gap. Two whole ones are a corridor and a wall apart."""
    gaps = sorted(gaps, key=lambda gap: -gap.width)
    return [
        gap
        for number, gap in enumerate(gaps[: 2 * MOST_GAPS])
        if all(math.dist(gap.at, wider.at) > 0.8 * pitch for wider in gaps[:number])
    ]


def _mouths(floor: Bools, outside: Bools, corridor: float) -> tuple[list[Gap], bool]:
    """The gaps, and whether the outline is sound. A mere dent in the outer wall is no gap."""
    regions, _ = scipy.ndimage.label(floor)
    shore = floor & scipy.ndimage.binary_dilation(outside)
    areas = np.bincount(regions[floor], minlength=1)
    shores = np.bincount(regions[shore], minlength=len(areas))
    is_deep = areas - shores > 0.6 * corridor * shores
    labels, boxes = labelled(shore & is_deep[regions])
    gaps = []
    for label, box in enumerate(boxes, 1):
        mouth = labels[box.slices] == label
        row, col = nearest(mouth, middle(mouth), max(box.shape)) or (0, 0)
        gap = Gap((box.top + row, box.left + col), math.hypot(*box.shape))
        if gap.width >= NARROW * corridor:
            gaps.append(gap)
    is_sound = any(is_deep) and len(boxes) - len(gaps) <= MOST_CRACKS
    return gaps, is_sound
