"""Finding what is drawn on the floor in another colour: marks, and perhaps a route."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from clew.formats.maze_image.colors import Shades, commonest, off_blend
from clew.formats.maze_image.components import Components
from clew.formats.maze_image.masks import (
    Box,
    border,
    breadth,
    flanked,
    grown,
    labelled,
    middle,
    perimeter,
    runs,
    slant,
)
from clew.formats.maze_image.threshold import NOISE, WallContrast, sample, tidied
from clew.grid.grid import Grid
from clew.grid.model.positions import Position
from clew.grid.model.window import bands
from clew.native.arrays import Bools

LONGEST = 4.0  # A mark, such as an arrow, in corridors.
MOST_MARKS = 12
MOST_BLOTS = 300  # In a picture of confetti, only the largest are looked at.


class Mark(NamedTuple):
    at: Position
    color: str
    width: float = math.inf


class ColorBlob(NamedTuple):
    """A connected patch of colour."""

    box: Box  # With some room round it.
    mask: Bools
    extent: int
    color: Shades
    girth: float  # Its mean width, whatever letter is cut out of it.
    contact: float  # The share of its edge that lies against other ink.


class Markings:
    """Finds the marks, and rubs them and any drawn route out of `walls`."""

    def __init__(self, ink: WallContrast, walls: Bools) -> None:
        self._ink, self._walls, self.wall_color = ink, walls, _wall_color(ink, walls)
        self.marks: list[Mark] = []
        self.covers: list[Mark] = []  # Those that hide walls, and are left as walls.
        self.has_route = self.is_motley = False
        if ink.pixels.shape[2] == 3 and (odd := self._unlike(self.wall_color)).any():
            # In a maze of few cells, the floor beside large marks would pass for its corridors.
            rest = walls & ~grown(odd, 2)
            is_bold = rest.any() and breadth(odd) > max(2 * breadth(rest), perimeter(odd) / 80)
            components = Components(rest if is_bold else walls)
            self._corridor, self._thickness = components.corridor, components.thickness
            self._longest = LONGEST * max(components.corridor, components.thickness)
            self._sort_out(self._blots(tidied(odd, 0)), components.box)

    def _sort_out(self, blots: list[ColorBlob], maze: Box) -> None:
        spots, strokes = [], []
        for blot in blots:
            # A bar fills a straight stretch of corridor. A wall has floor at its sides.
            is_bar = blot.contact > 0.3 and blot.mask.sum() < 1.4 * blot.extent * blot.girth
            if blot.extent <= self._longest or (is_bar and blot.girth > self._corridor / 3):
                spots.append(blot)
            elif maze.meets(blot.box) and maze.grown(self._longest).holds(blot.box):
                strokes += [] if self._lines(blot) else [blot]
        is_crowded = sum(maze.meets(spot.box) for spot in spots) > MOST_MARKS
        if len(strokes) == 1 and not is_crowded and self._is_route(strokes[0]):
            spots += self._lift(strokes.pop())
        self.is_motley = bool(strokes)
        spots = [spot for spot in spots if not self._is_tint(spot, self.is_motley or is_crowded)]
        largest = max((spot.mask.sum() for spot in spots if maze.meets(spot.box)), default=0)
        room = self._corridor * (2.5 if self.has_route else 1.05)  # A route halves corridors.
        room *= slant(self._walls[maze.slices])
        for spot in spots:
            width = min(2.6 * spot.girth, *Box.round(spot.mask).shape)
            mark = Mark(middle(spot.mask, spot.box[:2]), self._ink.name_of(spot.color), width)
            is_wide = width > max(room + 2, 1.5 * self._thickness)
            reaches = 1, round(self._corridor / 4)
            if is_wide and maze.has(mark.at) and all(self._arms(spot, by) > 2 for by in reaches):
                self.covers.append(mark)
                continue
            self._rub_out(spot)
            self._rub_out_trimmings(spot)
            self.marks += [mark] if spot.mask.sum() >= largest / 6 else []

    def _is_tint(self, spot: ColorBlob, among_many: bool) -> bool:
        """Whether it is only a bit of wall or floor, in a colour of its own or of JPEG's making."""
        tint = off_blend(spot.color, self._ink.paper, self.wall_color, math.inf)
        if among_many and spot.girth <= max(1.5 * self._thickness, self._corridor / 6):
            return True
        is_pale = min(np.ptp(spot.color), tint) < 2.5 * NOISE
        is_apart = spot.girth > max(self._corridor / 6, 1.5) and spot.contact < 0.8
        return bool((is_pale and not is_apart) or self._lines(spot))

    def _lines(self, blot: ColorBlob) -> bool:
        """Whether it is only a tint along walls of the usual colour, as JPEG leaves."""
        is_thin = self._corridor > 4 and breadth(blot.mask) < min(2, blot.extent / 3)
        return is_thin and blot.contact > 0.5

    def _arms(self, spot: ColorBlob, reach: int) -> int:
        """How many walls come near it."""
        return len(labelled(grown(spot.mask, reach) & ~spot.mask & self._walls[spot.box.slices])[1])

    def _unlike(self, color: Shades) -> Bools:
        """The ink that is no shade of a colour."""
        pixels, contrast, heart = self._ink.pixels, self._ink.contrast, self._ink.heart
        odd: Bools = contrast > 2 * NOISE
        # JPEG smears colour, so that thin walls stray from their own.
        typical = off_blend(
            sample(pixels[heart][odd[heart]][None]), self._ink.paper, color, math.inf
        )
        leeway = max(1.5 * NOISE, min(4 * np.quantile(typical, 0.4) if len(typical) else 0, 70))
        for band in bands(odd.shape):
            inked = odd[band].copy()
            distances = off_blend(pixels[band][inked], self._ink.paper, color, math.inf)
            odd[band][inked] = distances > np.maximum(0.2 * contrast[band][inked], leeway)
        return odd

    def _blots(self, odd: Bools) -> list[ColorBlob]:
        """Those that are more than specks."""
        labels, boxes = labelled(odd)
        areas, blots = np.bincount(labels[odd]), []
        largest = np.sort(areas.argsort(kind="stable")[-MOST_BLOTS:])
        for label in largest[areas[largest] >= max(min(self._corridor / 5, 4) ** 2, 1)].tolist():
            box = boxes[label - 1].grown(self._corridor / 4 + 2)
            mask = labels[box.slices] == label
            color = commonest(self._ink.pixels[box.slices][mask])
            shore = self._walls[box.slices][grown(mask) & ~mask]
            extent, contact = max(boxes[label - 1].shape), shore.sum() / max(len(shore), 1)
            girth = breadth(
                scipy.ndimage.binary_fill_holes(mask) if extent < self._longest else mask
            )
            blots.append(ColorBlob(box, mask, extent, color, girth, contact))
        return blots

    def _is_route(self, stroke: ColorBlob) -> bool:
        """A route runs among the walls. It fills its corridors, or else has no branches."""
        others = self._walls.copy()
        others[stroke.box.slices] &= ~grown(stroke.mask, int(self._corridor > 4))
        between = flanked(others) | flanked(others.T).T
        if between[stroke.box.slices][stroke.mask].mean() < 0.7:
            return False
        return stroke.contact > 0.4 or _is_unbranched(stroke.mask, self._corridor)

    def _lift(self, route: ColorBlob) -> list[ColorBlob]:
        """Rub out a route, and give the marks that it joins."""
        self.has_route, rest = True, np.zeros_like(self._walls)
        self._walls[route.box.slices] &= ~route.mask
        self._rub_out(route)
        rest[route.box.slices] = route.mask & self._unlike(route.color)[route.box.slices]
        name = self._ink.name_of
        spots = (each for each in self._blots(rest) if each.extent <= self._longest)
        return [spot for spot in spots if name(spot.color) != name(route.color)]

    def _rub_out(self, blot: ColorBlob) -> None:
        """With its blurred edge, but not a wall that it merely tints."""
        near = grown(blot.mask, 2)
        colors, paper = self._ink.pixels[blot.box.slices][near], self._ink.paper
        is_wall = off_blend(colors, paper, self.wall_color) <= off_blend(colors, paper, blot.color)
        self._walls[blot.box.slices][near] &= is_wall

    def _rub_out_trimmings(self, spot: ColorBlob) -> None:
        """A letter on a mark, or a ring round it."""
        if spot.extent > 4:
            window = self._walls[spot.box.slices]
            window &= ~scipy.ndimage.binary_fill_holes(spot.mask) | spot.mask
            window &= np.isin(labels := labelled(window)[0], border(labels))


def _wall_color(ink: WallContrast, walls: Bools) -> Shades:
    """Lines count by their length, so that a large mark does not outweigh thin walls."""
    window = ink.heart if perimeter(walls[ink.heart]) > 4 * sum(walls.shape) / 3 else np.s_[:, :]
    rows = slice(None, None, len(walls) // 300 | 1)
    line, first, length = runs(walls[window][rows])
    middles = ink.pixels[window][rows][line, first + (length - 1) // 2]
    return commonest(middles if len(middles) else sample(ink.pixels))


def _is_unbranched(stroke: Bools, corridor: float) -> bool:
    """Whether a stroke is about as long from end to end as it is in all, as no wall is."""
    grid, end = Grid(~grown(stroke)), np.unravel_index(stroke.argmax(), stroke.shape)
    for _ in range(2):  # The farthest point from anywhere is an end.
        distances = np.nan_to_num(grid.field(end).distances, posinf=0)
        end = np.unravel_index(distances.argmax(), stroke.shape)
    return bool(distances.max() + 4 * corridor > 0.7 * perimeter(stroke) / 2)
