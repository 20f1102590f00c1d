"""Trying the ways to take a picture, until one of them shows a maze."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import scipy

from clew.formats.picture.colors import name_of
from clew.formats.picture.ink import Ink, Trial
from clew.formats.picture.marks import Mark, Markings
from clew.formats.picture.masks import middle, opened
from clew.formats.picture.outer_wall import outline_of
from clew.formats.picture.outline import Outline, cropped, rectangle, with_capped_gaps
from clew.formats.picture.pieces import Pieces
from clew.native.records import Array

# What counts for a reading or against it, beside the share of its maze that is wall.
FOR_GAPS, FOR_MARGIN, FOR_MARKS, FOR_DARK_WALLS = 0.45, 0.2, 0.1, 0.15
AGAINST_MANY_GAPS, AGAINST_BROKEN_FLOOR, AGAINST_NO_OUTLINE = 0.3, 0.6, 0.85
SURE = 0.0  # With less doubt than this, the other tone is not tried.
MOST_PIXELS_IN_DOUBT = 2**23  # A larger maze of fine corridors and two gaps is believed unchecked.


class Reading(NamedTuple):
    walls: Array
    marks: list[Mark]
    outline: Outline | None  # None if the walls enclose no maze.
    wholeness: float  # The share of the floor inside that is in its largest region.
    legend: str
    is_light: bool


def best_reading(pixels: Array, tone: str | None, threshold: float | None) -> Reading | None:
    """`tone` says whether the walls are dark or light. None if the picture is blank."""
    readings: list[tuple[Reading, float]] = []
    for is_light in _tones(pixels) if tone is None else [tone == "light"]:
        ink = Ink(pixels, is_light)
        trials = ink.trials() if threshold is None else [Trial(threshold)]
        if reading := _first_maze(ink, trials):
            if ink.strength > 100 and _doubt(reading) < SURE + FOR_DARK_WALLS * is_light:
                return reading
            readings.append((reading, ink.strength))
    # The halo that JPEG leaves round walls is a faint maze of the other tone.
    least = max((strength for _, strength in readings), default=0) / 2.5
    return min((each for each, strength in readings if strength >= least), key=_doubt, default=None)


def _tones(pixels: Array) -> list[bool]:
    """Dark walls are tried first, unless the picture's own edge looks like a light outer wall."""
    edge = np.concatenate([pixels[0], pixels[:, -1], pixels[-1, ::-1], pixels[::-1, 0]]).sum(axis=1)
    is_dark = edge < (int(edge.min()) + int(edge.max())) / 2
    has_gaps = 0 < is_dark.mean() < 0.2 and np.count_nonzero(np.diff(is_dark)) <= 4
    return [True, False] if has_gaps and np.ptp(edge) > 60 * pixels.shape[2] else [False, True]


def _doubt(reading: Reading) -> float:
    """Floor and walls are both mazes of a kind, but walls are the thinner and have the gaps."""
    walls, marks, outline, wholeness, _, is_light = reading
    doubt = -FOR_DARK_WALLS * (not is_light) - FOR_MARKS * (len(marks) == 2)
    if outline is None:
        return doubt + AGAINST_NO_OUTLINE + float(walls.mean())
    box, gaps = outline.box, len(outline.gaps)
    margin = max(*box[:2], walls.shape[0] - box.bottom, walls.shape[1] - box.right)
    has_margin = margin > 1.5 * outline.corridor
    may_be_outer_wall = is_light and margin > 0.6 * outline.corridor and not has_margin
    if gaps > 2:
        doubt += AGAINST_MANY_GAPS
    elif not may_be_outer_wall:
        doubt -= FOR_GAPS if gaps else FOR_MARGIN * has_margin
    inside = ~outline.outside
    share = np.count_nonzero(walls & inside) / (np.count_nonzero(inside) or 1)
    return doubt + AGAINST_BROKEN_FLOOR * (1 - wholeness) + float(share)


def _first_maze(ink: Ink, trials: Iterable[Trial]) -> Reading | None:
    """Failing a maze, the reading at the usual threshold."""
    usual, tried = None, {0}
    for trial in trials:
        walls = ink.walls(trial)
        if (inked := int(np.count_nonzero(walls))) not in tried:
            tried.add(inked)
            reading = _reading(ink, walls, trial)
            if reading.outline and reading.wholeness >= trial.wholeness:
                return reading
            usual = reading if trial == Trial(trial.threshold) else usual
    return usual


def _wholeness(walls: Array, outline: Outline) -> float:
    """Graph paper, if it is taken for walls, shatters the floor."""
    if walls.size > MOST_PIXELS_IN_DOUBT and len(outline.gaps) == 2 and outline.corridor < 3:
        return 1
    floor = ~(walls | outline.outside)
    areas = np.bincount(scipy.ndimage.label(floor)[0][floor], minlength=1)
    return float(areas.max() / max(areas.sum(), 1))


def _reading(ink: Ink, walls: Array, trial: Trial) -> Reading:
    markings = Markings(ink, walls)
    walls = opened(walls, trial.bold)  # Again, for the lines that lay against a mark.
    marks, outline = markings.marks, rectangle(walls) or cropped(walls)
    if not (outline and outline.gaps) and walls.any():
        pieces = Pieces(walls)
        outline = outline_of(walls, pieces, [mark.at for mark in marks])
        if not marks and len(dots := pieces.dots()) + len(outline.gaps) == 2:
            marks = [_lifted(walls, pieces, dot, ink) for dot in dots]
        if not (marks or outline.gaps):
            outline = with_capped_gaps(outline, walls)
    wall = (
        "of many colours" if markings.has_colored_walls else name_of(ink.shown(markings.wall_color))
    )
    legend = f"walls {wall}, floor {name_of(ink.shown(ink.paper))}"
    legend += ", a drawn route taken as floor" * markings.has_route
    if not (outline and outline.encloses):
        return Reading(walls, marks, None, 0, legend, ink.is_light)
    return Reading(walls, marks, outline, _wholeness(walls, outline), legend, ink.is_light)


def _lifted(walls: Array, pieces: Pieces, label: int, ink: Ink) -> Mark:
    """Rub out a dot or a letter in the walls' own colour, and give it as a mark."""
    box = pieces.boxes[label]
    dot = pieces.labels[box.slices] == label
    walls[box.slices] &= ~dot
    return Mark(middle(dot, box[:2]), name_of(ink.shown(np.median(ink.pixels[box.slices][dot], 0))))
