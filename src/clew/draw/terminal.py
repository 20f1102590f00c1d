"""A scene as lines of text, scaled down where it would not fit."""

import math
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clew.scene import ROLES, WALL_SHADE, Scene, Shape

TALLEST_WHOLE = 120  # Up to this many rows, scrolling is better than scaling.
WIDEST_CELL = 8


class Glyphs(NamedTuple):
    shades: str  # From floor to wall.
    path: str
    disc: str


UNICODE = Glyphs(" ░▒▓█", "•", "●")
ASCII = Glyphs(" .:+#", "*", "o")

# ANSI colours by role. No meaning rests on colour alone.
COLORS = {"muted": "2", "start": "1;36", "goal": "1;35", "path": "1;33", "alert": "1;31"}
COLORS |= {"first": "1;34", "second": "1;33", "wall": "2"}


def render(
    scene: Scene, room: tuple[int, int] | None = None, glyphs: Glyphs = UNICODE, color: bool = False
) -> list[str]:
    """The lines of a picture that fits in `room`, as (lines, columns), or is full size without."""
    canvas = _Canvas(scene, room, glyphs)
    for shape in scene.shapes:
        canvas.draw(shape)
    lines = canvas.lines(color)
    if canvas.cell_rows > 1 or canvas.cell_cols > 1:
        lines.append(f"(a character is {canvas.cell_rows} x {canvas.cell_cols} cells)")
    return lines


class _Canvas:
    """Either a cell is `pitch` characters wide, or a character covers several cells."""

    def __init__(self, scene: Scene, room: tuple[int, int] | None, glyphs: Glyphs) -> None:
        self.glyphs = glyphs
        longest = max((len(shape.text) for shape in scene.shapes), default=0)
        self.pitch = min(max(longest + 1, 2), WIDEST_CELL)
        self.cell_rows = self.cell_cols = 1
        if room is None:
            self.pitch = self.pitch if scene.cols <= 100 else 1
        elif scene.cols > room[1] or scene.rows > max(room[0], TALLEST_WHOLE):
            # A character is twice as high as it is wide.
            scale = max(scene.cols / room[1], scene.rows / room[0] / 2)
            self.pitch, self.cell_cols = 1, math.ceil(scale)
            self.cell_rows = min(2 * self.cell_cols, scene.rows)
        else:
            self.pitch = min(self.pitch, room[1] // scene.cols)
        levels = self._levels(scene).repeat(self.pitch, axis=1)
        self.text = np.array([*glyphs.shades])[levels]
        self.roles = np.where(levels, np.uint8(ROLES.index("wall")), np.uint8(0))

    def _levels(self, scene: Scene) -> NDArray[np.uint8]:
        """How dark each character's ground is, from 0 to 4. Only solid wall is 4."""
        tops, lefts = range(0, scene.rows, self.cell_rows), range(0, scene.cols, self.cell_cols)
        levels = np.zeros((len(tops), len(lefts)), np.uint8)
        if scene.shades is not None:
            widths = np.diff([*lefts, scene.cols])
            for line, top in enumerate(tops):
                band = scene.shades[top : top + self.cell_rows]
                share = np.add.reduceat(band.mean(axis=0), lefts) / widths / WALL_SHADE
                levels[line] = np.digitize(share, (0.1, 0.4, 0.7, 0.999))
        return levels

    def draw(self, shape: Shape) -> None:
        if shape.kind in ("line", "wall"):
            glyph = self.glyphs.path if shape.kind == "line" else self.glyphs.shades[-1]
            for first, second in pairwise(np.clip(shape.points, -1e5, 2**28)):
                reach = np.abs(second - first) / (self.cell_rows, self.cell_cols)
                count = min(math.ceil(reach.max()), sum(self.text.shape)) + 1
                self._put(np.linspace(first, second, count), glyph, shape.role)
        elif shape.kind == "cell":
            shade = self.glyphs.shades[-1 if shape.role == "wall" else 1]
            self._put(shape.points, shade * self.pitch, shape.role)
        else:
            text = shape.text or (self.glyphs.disc if shape.kind == "disc" else "")
            text = "".join(letter if letter.isprintable() else "?" for letter in text)
            self._put(shape.points, text[: self.pitch].ljust(self.pitch), shape.role)

    def _put(self, points: NDArray[np.float64], text: str, role: str) -> None:
        cells = np.floor(np.clip(points, -1, 2**28) + 0.5).astype(np.int64)
        lines, columns = cells[:, 0] // self.cell_rows, cells[:, 1] // self.cell_cols * self.pitch
        height, width = self.text.shape
        inside = (lines >= 0) & (lines < height) & (columns >= 0) & (columns < width)
        for offset, letter in enumerate(text):
            self.text[lines[inside], columns[inside] + offset] = letter
            self.roles[lines[inside], columns[inside] + offset] = ROLES.index(role)

    def lines(self, color: bool) -> list[str]:
        if not color:
            return ["".join(row.tolist()).rstrip() for row in self.text]
        return [
            "".join(
                _painted("".join(letter for letter, _ in run), ROLES[role])
                for role, run in groupby(zip(row, roles, strict=True), lambda pair: pair[1])
            )
            for row, roles in zip(self.text.tolist(), self.roles.tolist(), strict=True)
        ]


def _painted(text: str, role: str) -> str:
    return f"\x1b[{COLORS[role]}m{text}\x1b[0m" if role in COLORS else text
