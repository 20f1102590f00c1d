"""Pencil marks, and the links of a chain between them. `pitch` is the distance between marks."""

from collections.abc import Iterator

import numpy as np

from clew.draw.paint import font
from clew.draw.paint.palette import FAINT, PAPER, ROLE_COLORS
from clew.draw.paint.primitives import Disc, Floats, Primitive, Strokes, Text

# As shares of the pitch.
RADIUS = 0.47
DASH = 0.3
BOW = 0.55  # A link bows to its left, so that it misses the marks in line between its ends.


def mark(x: float, y: float, text: str, pitch: float, role: str) -> Iterator[Primitive]:
    """A muted one is bare, an alert one is struck out, and any other lies on a disc."""
    style, radius = ROLE_COLORS[role], RADIUS * pitch
    color = {"muted": FAINT, "alert": style.line}.get(role, style.letter)
    if role != "muted":
        yield Disc(x, y, radius, style.disc)
    if role == "alert":
        yield Disc(x, y, 0.84 * radius, PAPER)
        slash = np.array(
            [[(x - 0.65 * radius, y + 0.65 * radius), (x + 0.65 * radius, y - 0.65 * radius)]]
        )
        yield Strokes(slash, style.cell, radius / 3.5)
    size = pitch * (0.76 if len(text) == 1 else 0.58)
    yield Text(x, y + size * font.CAP_HEIGHT / 2, text, size, color, role != "muted", "middle")


def links(ends: Floats, pitch: float, role: str, is_dashed: bool) -> Iterator[Strokes]:
    """Arrows from the rim of one mark to that of another. `ends` has two `(x, y)` for each."""
    color, width = ROLE_COLORS[role].line, max(pitch / 12, 1)
    for tail, tip in np.asarray(ends @ (1, 1j)).reshape(-1, 2).tolist():
        length = abs(tip - tail)
        if length < pitch / 2:
            continue
        # Between neighbours, only a wide bow leaves anything to see.
        bow = pitch * (BOW if length > 1.5 * pitch else 1.6 * BOW)
        bend = (tail + tip) / 2 - 2j * bow * (tip - tail) / length
        share = np.linspace(0, 1, int(4 * (length + 2 * bow) / (DASH * pitch)))
        curve = (1 - share) ** 2 * tail + 2 * share * (1 - share) * bend + share**2 * tip
        curve = curve[np.minimum(abs(curve - tail), abs(curve - tip)) > RADIUS * pitch]
        back = np.exp(1j * np.angle(curve[-3] - curve[-1])) * 0.33 * pitch
        head = curve[-1] + back * np.array([np.exp(0.5j), 0, np.exp(-0.5j)])
        shaft = curve[: len(curve) // 8 * 8].reshape(-1, 8)[:, :5] if is_dashed else curve[None]
        for lines in (shaft, head[None]):
            if len(lines):
                yield Strokes(np.stack([lines.real, lines.imag], axis=2), color, width)
