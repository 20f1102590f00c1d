"""Telling ink from paper, whatever their colours and the lighting."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np
import scipy

from clew.formats.maze_image.colors import Shades, name_of
from clew.formats.maze_image.masks import Box, breadth, crossings, grown, opened, perimeter
from clew.native.arrays import Bools, UInt8s, UInt16s

NOISE = 20  # The contrast, out of 255, below which nothing is taken for ink.
FLAT = 6  # Levels that differ by no more than this are one colour.
USUAL, LENIENT = 0.35, 0.65  # Shares of the walls' contrast at which ink may begin.
SAMPLES = 2**17


class ThresholdOption(NamedTuple):
    """A threshold to try, and how much of the floor must then be in one region to believe it."""

    threshold: float
    wholeness: float = 0.2
    bold: int = 0  # Drop the lines, as of a grid, that are no thicker than twice this.


class WallContrast:
    """`contrast` is how much darker than the paper a pixel is, in the channel that loses most."""

    def __init__(self, pixels: UInt8s, is_light: bool) -> None:
        self.is_light = is_light
        self.pixels = ~pixels if is_light else pixels
        self.heart = _heart(self.pixels)
        self.paper, self.is_even = _paper(self.pixels[self.heart])
        if not self.is_even:
            self.pixels = _evenly_lit(self.pixels, self.paper)
            self.paper, _ = _paper(self.pixels[self.heart])
        losses = (
            level - np.minimum(self.pixels[..., channel], level)
            for channel, level in enumerate(self.paper)
        )
        self.contrast: Shades = reduce(np.maximum, losses)
        self.strength = _strength(self.contrast[self.heart]) or _strength(self.contrast)

    def trials(self) -> Iterator[ThresholdOption]:
        """The likeliest first. Walls lost are worse than walls imagined, which only block."""
        if self.strength:
            usual = max(USUAL * self.strength, 0.75 * NOISE)
            yield from self._pale_walls(usual)
            yield ThresholdOption(usual)
            room = breadth(self.contrast[self.heart] < usual)
            yield from (ThresholdOption(usual, 0.5, bold) for bold in (1, 2, 4) if 2 * bold < room)
            yield ThresholdOption(LENIENT * self.strength, 0.5)

    def drawn(self, threshold: float) -> Bools:
        threshold = max(round(threshold), 1)
        walls: Bools = self.contrast >= threshold
        if np.count_nonzero(self.contrast >= threshold / 2) > np.count_nonzero(walls):
            _add_hairlines(walls, self.contrast, threshold)
            _add_hairlines(walls.T, self.contrast.T, threshold)
        return walls

    def is_blurred(self) -> bool:
        """Whether the corridors are so fine that they and the walls run together."""
        levels = sample(self.contrast[self.heart][..., None])
        inked = levels[levels > 0.2 * self.strength]
        shades = inked[inked < 0.8 * self.strength]
        is_soft = len(shades) > 0.4 * len(inked) and len(np.unique(shades)) > 16
        _, spaces = crossings(self.contrast[self.heart] >= USUAL * self.strength)
        return is_soft and int(np.count_nonzero(spaces == 1)) > 0.2 * len(spaces)

    def name_of(self, color: Shades) -> str:
        """That of a colour of `pixels`, as the picture has it."""
        return name_of(np.broadcast_to(255 - color if self.is_light else color, 3))

    def _pale_walls(self, usual: float) -> Iterator[ThresholdOption]:
        """Faint ink away from the rest may be walls too. Unlike noise, it is not barely there."""
        contrast = self.contrast[self.heart]
        faint, strong = (contrast >= NOISE) & (contrast < usual), contrast >= usual
        if not faint.any():
            return
        faint &= ~grown(strong, 2)
        share = perimeter(faint) / max(perimeter(strong), 1)
        if share > 0.01 and (level := float(np.median(contrast[faint]))) > 1.5 * NOISE:
            yield ThresholdOption(max(level / 2, NOISE), 0.25 if share > 1 else 0.9)


def on_paper(pixels: UInt8s, opacity: UInt8s | None) -> UInt8s:
    """The picture with something behind it: white, unless it is of light lines on nothing."""
    if pixels.shape[2] == 3 and all((pixels[..., 0] == pixels[..., each]).all() for each in (1, 2)):
        pixels = pixels[..., :1].copy()
    if opacity is None:
        return pixels
    drawn = sample(pixels)[sample(opacity[..., None])[:, 0] > 2 * NOISE]
    dark, white = (drawn.max(axis=1) < 100).sum(), (drawn.min(axis=1) > 200).sum()
    shows_through = opacity[_heart(opacity[..., None])].mean() < 200
    is_light = shows_through and dark < 0.01 * len(drawn) < white
    behind = np.uint16(0 if is_light else 255) * ~opacity[..., None]
    blend: UInt16s = (pixels * opacity[..., None].astype(np.uint16) + behind) // 255
    return blend.astype(np.uint8)


def sample(pixels: Shades) -> Shades:
    """Some of the colours of a picture. A regular choice could fall in step with the walls."""
    rows, cols, channels = pixels.shape
    if rows * cols <= SAMPLES:
        return pixels.reshape(-1, channels)
    picked: Shades = pixels[*np.random.default_rng(0).integers([[rows], [cols]], size=(2, SAMPLES))]
    return picked


def _heart(pixels: UInt8s) -> tuple[slice, slice]:
    """The middle of what is drawn, which is clear of margins and titles."""
    green = pixels[..., pixels.shape[2] // 2]
    corner = int(green[0, 0])
    # NumPy 2.0 crashes when it compares bytes with a number that is no byte.
    is_drawn = (green < max(corner - NOISE, 0)) | (green > min(corner + NOISE, 255))
    return Box.round(is_drawn).heart.slices


def _paper(pixels: UInt8s) -> tuple[Shades, bool]:
    """The lightest colour of which there is plenty, and whether it is the same all over."""
    colors = sample(pixels)
    colors = colors[colors.sum(axis=1).argsort()]
    lightness = colors.mean(axis=1)
    is_light = np.abs(lightness - lightness[int(0.87 * len(colors))]) <= FLAT
    paper = np.median(colors[is_light], axis=0).astype(np.uint8)
    differences = np.abs(colors.astype(np.int16) - paper).max(axis=1)
    is_even = (differences <= FLAT).sum() > 0.6 * (differences <= 2 * NOISE).sum()
    return paper, bool(is_even) or min(pixels.shape[:2]) < 24


def _evenly_lit(pixels: UInt8s, paper: Shades) -> UInt8s:
    """A photograph with its shadows lifted. The light at a place is that of the paper near it."""
    from PIL import Image

    rows, cols, _ = pixels.shape
    step = max(max(rows, cols) // 100, 2)
    starts = range(0, rows, step), range(0, cols, step)
    lit = np.empty_like(pixels)
    for channel, level in enumerate(paper):
        plane = pixels[..., channel]
        light = np.maximum.reduceat(np.maximum.reduceat(plane, starts[0]), starts[1], axis=1)
        light = np.pad(light, 5, "maximum", stat_length=11)  # An outer wall is no shadow.
        light = scipy.ndimage.grey_closing(light, 11)[5:-5, 5:-5]
        light = np.maximum(light, level // 2 + 1)  # What is darker than any shadow is ink.
        spread = np.asarray(Image.fromarray(light).resize((cols, rows), Image.Resampling.BILINEAR))
        lit[..., channel] = np.minimum(plane * np.uint16(level) // spread, 255)
    return lit


def tidied(walls: Bools, bold: int) -> Bools:
    """Without fine lines, and without the cracks between tiles, which are all of a size."""
    walls = opened(walls, bold)
    lengths, spaces = crossings(walls)
    tile = np.quantile(lengths, 0.4) if len(spaces) else 0
    seams = spaces[spaces < tile / 3]
    alike = np.count_nonzero(abs(lengths - tile) <= 1 + tile / 10)
    if len(seams) <= 0.02 * len(spaces) or 3 * alike < len(lengths) or 6 * tile > max(walls.shape):
        return walls
    by, (rows, cols) = int(np.quantile(seams, 0.8)) + 1, walls.shape
    padded, closed = np.pad(walls, by, "maximum", stat_length=by), walls.copy()
    for row, col in ((by, 0), (0, by), (0, 0), (0, 2 * by)):  # Tiles also meet at their corners.
        before, after = padded[row:, col:], padded[2 * by - row :, 2 * by - col :]
        closed |= before[:rows, :cols] & after[:rows, :cols]
    box = Box.round(walls).slices
    keeps_floor = np.mean(~closed[box]) > 0.4 * np.mean(~walls[box])
    return closed if keeps_floor and perimeter(closed) < 0.93 * perimeter(walls) else walls


def _add_hairlines(walls: Bools, contrast: Shades, threshold: int) -> None:
    """A fine line that falls between two rows gives each only half of its ink."""
    above, upper, lower, below = contrast[:-3], contrast[1:-2], contrast[2:-1], contrast[3:]
    is_line = (upper // 2 + lower // 2 >= threshold / 2) & (np.maximum(upper, lower) < threshold)
    is_line &= np.maximum(above, below) < threshold / 3
    walls[1:-2] |= is_line
    walls[2:-1] |= is_line


def _strength(contrast: Shades) -> float:
    """The contrast at the core of the stronger lines, or 0 without any. Breadth does not count."""
    peaks = []
    for lines in (contrast, contrast.T):
        lines = np.pad(lines[:: len(lines) // 200 | 1], ((0, 0), (1, 1)))
        before, here, after = lines[:, :-2], lines[:, 1:-1], lines[:, 2:]
        peaks.append(here[(here > before) & (here >= after) & (here >= NOISE)])
    found = np.concatenate(peaks)
    return float(np.quantile(found, 0.7, weights=found, method="inverted_cdf")) if len(found) else 0
