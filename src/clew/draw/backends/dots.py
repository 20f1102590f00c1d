"""A shaped maze in a terminal, where each Braille character gives two by four dots."""

import numpy as np
from numpy.typing import NDArray

from clew.core.scene import Scene, content_of
from clew.draw.backends.char_canvas import Glyphs

MOST_DOTS, FEWEST_DOTS = 8, 5  # Across a cell.
BLANK = 0x2800
BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
TOO_LARGE = "(the maze needs a larger window; draw it with --out maze.png)"


def render(scene: Scene, columns: int | None, glyphs: Glyphs, has_braille: bool) -> list[str]:
    dots = MOST_DOTS if columns is None else min(2 * (columns - 1) // scene.cols, MOST_DOTS)
    if dots < FEWEST_DOTS:
        return [TOO_LARGE]
    codes = np.zeros((scene.rows * dots // 4 + 1, scene.cols * dots // 2 + 1), np.uint32)
    text = np.full(codes.shape, " ")
    for kind, points, _, letter, _ in content_of(scene).shapes:
        if kind == "wall":
            ys, xs = _dots_on(points.reshape(-1, 2, 2), dots, scene)
            np.bitwise_or.at(codes, (ys // 4, xs // 2), BITS[ys % 4, xs % 2].astype(np.uint32))
            text = np.where(codes, (codes + BLANK).view("U1") if has_braille else "#", text)
        else:
            legs = np.stack([points, np.vstack([points[1:], points[-1:]])], axis=1)
            ys, xs = _dots_on(legs, dots, scene)
            is_shown = (codes[ys // 4, xs // 2] == 0) | bool(letter)
            text[ys[is_shown] // 4, xs[is_shown] // 2] = letter[:1] or glyphs.path
    return ["".join(line).rstrip() for line in text.tolist()]


def _dots_on(legs: NDArray[np.float64], dots: int, scene: Scene) -> NDArray[np.int64]:
    """The rows and the columns of those along these strokes."""
    shares = np.linspace(0, 1, 2 * dots)[:, None, None]
    points = (legs[:, 0] * (1 - shares) + legs[:, 1] * shares).reshape(-1, 2) + 0.5
    return np.asarray((points.clip(0, (scene.rows, scene.cols)) * dots).round().T, np.int64)
