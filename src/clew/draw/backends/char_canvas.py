"""A canvas of characters, each with a role, and the shapes that are written on it."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clew.core.scene import ROLES, Shape

Points = NDArray[np.float64]
Places = NDArray[np.int64]  # (n, 2): a line and a column.

# ANSI colours by role. No meaning rests on colour alone.
COLORS = {"muted": "2", "start": "1;36", "goal": "1;35", "path": "1;33", "alert": "1;31"}
COLORS |= {"first": "1;34", "second": "1;33", "wall": "2"}
LINK_END, SHUT = "@", "!"


class Glyphs(NamedTuple):
    shades: str  # From floor to wall.
    path: str
    disc: str
    blank: str
    joints: str  # By the sum of the ways that walls leave: 1 up, 2 down, 4 left and 8 right.


class Projection(NamedTuple):
    """Where a scene's points fall among the characters."""

    places: Callable[[Points], Places]
    stride: float  # Cells between the dots of a line.
    pitch: int  # Characters across a cell,
    lead: int = 0  # of which so many come before the place of its centre.


class Canvas:
    def __init__(self, text: NDArray[np.str_], glyphs: Glyphs, projection: Projection) -> None:
        self._text, self._glyphs, self._projection = text, glyphs, projection
        self._roles = np.where(text == " ", np.uint8(0), np.uint8(ROLES.index("wall")))

    def draw(self, shape: Shape) -> None:
        glyphs, (_, _, pitch, lead) = self._glyphs, self._projection
        points = np.clip(shape.points, -1e5, 2**28)
        if shape.size:  # Markings are finer than a character.
            return
        if shape.kind == "line":
            self._put(self._along(points[:-1], points[1:]), glyphs.path, shape.role)
        elif shape.kind == "wall":
            self._put(self._along(points[::2], points[1::2]), glyphs.shades[-1], shape.role)
        elif shape.kind == "arrow":
            self._put(points, LINK_END, shape.role)
        elif shape.kind == "bar":
            self._put(points[::2], SHUT, shape.role)
        elif shape.kind == "cell":
            shade = glyphs.shades[-1 if shape.role == "wall" else 1]
            self._put(points, shade * pitch, shape.role, lead)
        else:
            text = shape.text[:pitch] or (glyphs.disc if shape.kind == "disc" else "")
            text = "".join(letter if letter.isprintable() else "?" for letter in text)
            padded = text.rjust(lead + 1 + (len(text) - 1) // 2).ljust(pitch)
            self._put(points, padded, shape.role, lead)

    def _along(self, firsts: Points, lasts: Points) -> Points:
        """Points a stride apart on each stroke, with both its ends."""
        reach = np.abs(lasts - firsts).max(axis=1) / self._projection.stride
        steps = np.clip(np.ceil(reach), 1, 2 * sum(self._text.shape)).astype(np.int64)
        stroke = np.repeat(np.arange(len(steps)), steps)
        step = np.arange(len(stroke)) - (np.cumsum(steps) - steps)[stroke]
        between = firsts[stroke] + (lasts - firsts)[stroke] * (step / steps[stroke])[:, None]
        return np.concatenate([between, lasts])

    def _put(self, points: Points, text: str, role: str, lead: int = 0) -> None:
        places = self._projection.places(points)
        lines, columns = places[((places >= 0) & (places < self._text.shape)).all(axis=1)].T
        for offset, letter in enumerate(text, -lead):
            across = np.clip(columns + offset, 0, self._text.shape[1] - 1)
            self._text[lines, across] = letter
            self._roles[lines, across] = ROLES.index(role)

    def lines(self, color: bool) -> list[str]:
        if not color:
            rows = np.ascontiguousarray(self._text).view(f"U{self._text.shape[1]}")
            return [row.rstrip() for row in rows.ravel().tolist()]
        return [
            "".join(
                _painted("".join(letter for letter, _ in run), ROLES[role])
                for role, run in groupby(zip(row, roles, strict=True), lambda pair: pair[1])
            )
            for row, roles in zip(self._text.tolist(), self._roles.tolist(), strict=True)
        ]


def _painted(text: str, role: str) -> str:
    return f"\x1b[{COLORS[role]}m{text}\x1b[0m" if role in COLORS else text
