"""Comparing and naming colours, which are arrays of red, green and blue."""

import colorsys

import numpy as np
from numpy.typing import NDArray

Shades = NDArray[np.integer | np.floating]  # Levels from 0 to 255, of grey or of each channel.

# Each name holds up to this hue, in degrees.
_HUES = {18: "red", 45: "orange", 70: "yellow", 172: "green", 192: "cyan", 255: "blue"}
_HUES |= {290: "purple", 342: "pink", 361: "red"}


def name_of(color: Shades) -> str:
    hue, lightness, _ = colorsys.rgb_to_hls(*color / 255)
    if np.ptp(color) < 30:
        return "black" if lightness < 0.22 else "white" if lightness > 0.9 else "grey"
    return next(name for bound, name in _HUES.items() if 360 * hue < bound)


def commonest(colors: Shades) -> Shades:
    """The middle of the most crowded part of the space of colours."""
    bins = (colors // 32).astype(np.int16) @ np.array([64, 8, 1], np.int16)[: colors.shape[1]]
    return np.median(colors[bins == np.bincount(bins).argmax()], axis=0).astype(np.uint8)


def off_blend(colors: Shades, paper: Shades, ink: Shades, beyond: float = 1.0) -> Shades:
    """How far each colour is from any blend of two, as at the edge of a line."""
    stroke, offsets = ink - paper.astype(np.float32), colors - paper.astype(np.float32)
    share = np.clip(offsets @ stroke / max(float(stroke @ stroke), 1), 0, beyond)
    distances: Shades = np.linalg.norm(offsets - share[..., None] * stroke, axis=-1)
    return distances
