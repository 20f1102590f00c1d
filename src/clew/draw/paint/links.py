"""The marks of links: an arrow from one cell to another, and a bar across a forbidden step."""

import numpy as np
from numpy.typing import NDArray

from clew.draw.paint.primitives import Floats, Strokes

BEND = 0.12  # Of an arrow's length. It bends to its left, so that the one back lies apart.
SEGMENTS = 12


def arrows(ends: Floats, cell: float, color: str, width: float) -> list[Strokes]:
    """`ends` has two `(x, y)` for each."""
    tails, tips = _complex(ends)
    bends = (tails + tips) / 2 - 1j * BEND * (tips - tails)
    share = np.linspace(0, 1, SEGMENTS + 1)[:, None]
    curves = (1 - share) ** 2 * tails + 2 * share * (1 - share) * bends + share**2 * tips
    back = np.exp(1j * np.angle(bends - tips)) * max(min(0.3 * cell, 14), 3 * width)
    heads = np.stack([tips + back * np.exp(0.5j), tips, tips + back * np.exp(-0.5j)])
    return [
        Strokes(_lines(curves), color, width),
        Strokes(_lines(heads), color, width),
        Strokes(_lines(np.stack([tails, tails + 0.01])), color, 2.5 * width),
    ]


def bars(ends: Floats, cell: float, color: str, width: float) -> Strokes:
    """Each lies inside the cell that it shuts in; aslant, if the step is to a far side or level."""
    near, far = _complex(ends)
    is_beside = np.abs(far - near) < 1.5 * cell
    middles = np.where(is_beside, near + 0.42 * (far - near), near)
    arms = 0.3 * cell * np.exp(1j * np.where(is_beside, np.angle(far - near) + np.pi / 2, -0.8))
    return Strokes(_lines(np.stack([middles - arms, middles + arms])), color, width)


def _complex(ends: Floats) -> NDArray[np.complex128]:
    return np.asarray(ends @ (1, 1j)).reshape(-1, 2).T


def _lines(points: NDArray[np.complex128]) -> Floats:
    """From a column of points for each line."""
    return np.stack([points.real.T, points.imag.T], axis=2)
