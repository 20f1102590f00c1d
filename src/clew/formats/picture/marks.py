"""Finding what is drawn on the floor in another colour: marks, and perhaps a route."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from clew.formats.picture.colors import commonest, name_of, off_blend
from clew.formats.picture.ink import NOISE, Ink, sample
from clew.formats.picture.masks import Box, breadth, grown, labelled, middle, perimeter
from clew.formats.picture.pieces import Pieces
from clew.grid.grid import Grid
from clew.grid.model.window import bands
from clew.native.records import Array

LONGEST = 4.0  # A mark, such as an arrow, in corridors.
MOST_MARKS = 12
MOST_BLOTS = 300  # In a picture of confetti, only the largest are looked at.


class Mark(NamedTuple):
    at: tuple[float, float]
    color: str


class Blot(NamedTuple):
    """A connected patch of colour."""

    box: Box  # With some room round it.
    mask: Array
    extent: int
    color: Array

    @property
    def girth(self) -> float:
        """Its mean width, whatever letter is cut out of it."""
        return breadth(scipy.ndimage.binary_fill_holes(self.mask))


class Markings:
    """Finds the marks, and rubs them and any drawn route out of `walls`."""

    def __init__(self, ink: Ink, walls: Array) -> None:
        self._ink, self._walls = ink, walls
        self.wall_color = _wall_color(ink, walls)
        self.marks: list[Mark] = []
        self.has_route = self.has_colored_walls = False
        if ink.pixels.shape[2] == 3 and (odd := self._unlike(self.wall_color)).any():
            self._pieces = Pieces(walls)
            self._longest = LONGEST * max(self._pieces.corridor, self._pieces.thickness)
            self._sort_out(odd)

    def _sort_out(self, odd: Array) -> None:
        box = self._pieces.box
        blots = self._blots(odd)
        spots = [blot for blot in blots if blot.extent <= self._longest]
        strokes = [
            blot
            for blot in blots
            if blot.extent > self._longest and _overlap(blot.box, box) and not self._lines(blot)
        ]
        is_motley = sum(_overlap(spot.box, box) for spot in spots) > MOST_MARKS
        if len(strokes) == 1 and not is_motley and self._is_route(strokes[0]):
            spots += self._lift(strokes.pop())
        if strokes or is_motley:
            self.has_colored_walls = bool(strokes)
            spots = [spot for spot in spots if self._is_stout(spot)]
        spots = [spot for spot in spots if not self._is_tint(spot)]
        largest = max((spot.mask.sum() for spot in spots if _overlap(spot.box, box)), default=0)
        for spot in spots:
            self._rub_out(spot)
            self._rub_out_trimmings(spot)
            if spot.mask.sum() >= largest / 6:
                self.marks.append(Mark(middle(spot.mask, spot.box[:2]), self._name(spot.color)))

    def _name(self, color: Array) -> str:
        return name_of(self._ink.shown(color))

    def _is_tint(self, spot: Blot) -> bool:
        """Whether it is only a bit of wall or floor whose colour JPEG has changed."""
        usual = {self._name(self.wall_color), self._name(self._ink.paper), "black", "grey"}
        is_pale = np.ptp(spot.color) < 2.5 * NOISE or self._name(spot.color) in usual
        corridor, walls = self._pieces.corridor, self._walls[spot.box.slices]
        _, arms = scipy.ndimage.label(grown(spot.mask) & ~spot.mask & walls, np.ones((3, 3)))
        is_junction = arms > 1 and corridor > 4 and spot.girth < corridor / 5
        return is_junction or (is_pale and not self._is_stout(spot)) or self._lines(spot)

    def _unlike(self, color: Array, box: Box | None = None) -> Array:
        """The ink that is no shade of a colour."""
        window = box.slices if box else np.s_[:, :]
        pixels, contrast = self._ink.pixels[window], self._ink.contrast[window]
        odd: Array = contrast > 2 * NOISE
        # JPEG smears colour, so that thin walls stray from their own.
        typical = off_blend(sample(pixels[odd][None]), self._ink.paper, color, math.inf)
        leeway = max(1.5 * NOISE, min(4 * np.quantile(typical, 0.4) if len(typical) else 0, 70))
        for band in bands(odd.shape):
            inked = odd[band].copy()
            distances = off_blend(pixels[band][inked], self._ink.paper, color, math.inf)
            odd[band][inked] = distances > np.maximum(0.2 * contrast[band][inked], leeway)
        return odd

    def _blots(self, odd: Array, corner: tuple[int, int] = (0, 0)) -> list[Blot]:
        """Those that are more than specks. `odd` has its top-left pixel at `corner`."""
        whole = np.zeros(self._walls.shape, np.bool_)
        whole[corner[0] :, corner[1] :][: odd.shape[0], : odd.shape[1]] = odd
        labels, boxes = labelled(whole)
        areas, corridor = np.bincount(labels[whole]), self._pieces.corridor
        blots = []
        largest = np.sort(areas.argsort(kind="stable")[-MOST_BLOTS:])
        for label in largest[areas[largest] >= max(min(corridor / 5, 4) ** 2, 1)].tolist():
            box = boxes[label - 1].grown(corridor / 4 + 2)
            mask = labels[box.slices] == label
            color = commonest(self._ink.pixels[box.slices][mask])
            blots.append(Blot(box, mask, max(boxes[label - 1].shape), color))
        return blots

    def _lines(self, blot: Blot) -> bool:
        """Whether it is only a tint along walls of the usual colour, as JPEG leaves."""
        is_thin = self._pieces.corridor > 4 and breadth(blot.mask) < min(2, blot.extent / 3)
        return is_thin and self._contact(blot) > 0.5

    def _contact(self, blot: Blot) -> float:
        """The share of its edge that lies against other ink."""
        shore = self._walls[blot.box.slices][grown(blot.mask) & ~blot.mask]
        return float(shore.mean()) if len(shore) else 0.0

    def _is_route(self, stroke: Blot) -> bool:
        """A route runs among the walls. It fills its corridors, or else has no branches."""
        corridor, others = self._pieces.corridor, self._walls.copy()
        others[stroke.box.slices] &= ~grown(stroke.mask, int(corridor > 4))
        if _between(others)[stroke.box.slices][stroke.mask].mean() < 0.7:
            return False
        return self._contact(stroke) > 0.4 or _is_unbranched(stroke.mask, corridor)

    def _lift(self, route: Blot) -> list[Blot]:
        """Rub out a route, and give the marks that it joins."""
        self.has_route = True
        self._walls[route.box.slices] &= ~route.mask
        self._rub_out(route)
        others = self._blots(route.mask & self._unlike(route.color, route.box), route.box[:2])
        others = [each for each in others if each.extent <= self._longest]
        return [each for each in others if self._name(each.color) != self._name(route.color)]

    def _is_stout(self, spot: Blot) -> bool:
        return spot.girth > max(1.5 * self._pieces.thickness, self._pieces.corridor / 6)

    def _rub_out(self, blot: Blot) -> None:
        """With its blurred edge, but not a wall that it merely tints."""
        near = grown(blot.mask, 2)
        colors, paper = self._ink.pixels[blot.box.slices][near], self._ink.paper
        as_blot, as_wall = (
            off_blend(colors, paper, each) for each in (blot.color, self.wall_color)
        )
        self._walls[blot.box.slices][near] &= as_wall <= as_blot

    def _rub_out_trimmings(self, spot: Blot) -> None:
        """A letter on a mark, or a ring round it."""
        window = self._walls[spot.box.slices]
        if spot.extent > 4:
            window &= ~scipy.ndimage.binary_fill_holes(spot.mask) | spot.mask
            edge = np.ones_like(window)
            edge[1:-1, 1:-1] = False
            window &= scipy.ndimage.binary_propagation(window & edge, np.ones((3, 3)), window)


def _wall_color(ink: Ink, walls: Array) -> Array:
    """Lines count by their length, so that a large mark does not outweigh thin walls."""
    rows = slice(None, None, len(walls) // 300 | 1)
    lines, pixels = walls[rows], ink.pixels[rows]
    _, flips = np.nonzero(np.diff(lines, axis=1, prepend=False, append=False))
    line_of_run = np.nonzero(np.diff(lines, axis=1, prepend=False) & lines)[0]
    middles = pixels[line_of_run, (flips[::2] + flips[1::2] - 1) // 2]
    return commonest(middles if len(middles) else sample(ink.pixels))


def _overlap(first: Box, second: Box) -> bool:
    return all(first[at] < second[at + 2] and second[at] < first[at + 2] for at in (0, 1))


def _between(walls: Array) -> Array:
    """The pixels that have a wall to either side, in their row or in their column."""

    def across(lines: Array) -> Array:
        after, before = (np.logical_or.accumulate(each, 1) for each in (lines, lines[:, ::-1]))
        flanked: Array = after & before[:, ::-1]
        return flanked

    between: Array = across(walls) | across(walls.T).T
    return between


def _is_unbranched(stroke: Array, corridor: float) -> bool:
    """Whether a stroke is about as long from end to end as it is in all, as no wall is."""
    grid, end = Grid(~grown(stroke)), np.unravel_index(stroke.argmax(), stroke.shape)
    for _ in range(2):  # The farthest point from anywhere is an end.
        distances = np.nan_to_num(grid.field(end).distances, posinf=0)
        end = np.unravel_index(distances.argmax(), stroke.shape)
    return bool(distances.max() + 4 * corridor > 0.7 * perimeter(stroke) / 2)
