"""Choosing the start and the goals among a picture's marks and gaps."""

import math
from collections import Counter
from typing import NamedTuple

from clew.core.errors import InputError
from clew.formats.maze_image.markers import Mark
from clew.formats.maze_image.masks import Box, middle, nearest
from clew.formats.maze_image.outline import Outline
from clew.grid.model.positions import Position
from clew.native.arrays import Bools

STARTS_FIRST = ("green", "cyan", "red", "blue")  # Of two colours, the earlier marks the start.
AT_GAP, POINTS_AT_GAP = 1.5, 3.5  # The reach of a mark inside the maze and outside, in corridors.


class End(NamedTuple):
    at: Position
    what: str  # A colour, or the kind of place.

    def __str__(self) -> str:
        kind = self.what if self.what in ("gap", "centre") else f"{self.what} mark"
        return f"the {kind} at x={self.at[1]} y={self.at[0]}"


class Ends:
    """`start` and `goals` are as much as can be told; `seen` is all that could be chosen."""

    def __init__(self, floor: Bools, outline: Outline | None, marks: list[Mark]) -> None:
        self._floor, self._outline = floor, outline
        self._box = outline.box if outline else Box(0, 0, *floor.shape)
        self._corridor = outline.corridor if outline else 1.0
        places = (self._on_floor(gap.at) for gap in outline.gaps) if outline else ()
        self._gaps = sorted((End(at, "gap") for at in places if at), key=self._reading_order)
        placed = {end.at: end for end in map(self._placed, marks) if end}
        self._marks = sorted(placed.values(), key=self._color_order)
        self._gaps = [gap for gap in self._gaps if not any(self._near(gap, at) for at in placed)]
        self._has_half_a_pair = len({mark.color for mark in marks}) == len(marks) == 2 * len(placed)
        self.seen = self._marks + self._gaps
        self.choose(None, None)

    @property
    def chosen(self) -> list[End]:
        """The start and the goals, or nothing if either is unknown."""
        return [self.start, *self.goals] if self.start and self.goals else []

    def choose(self, start_color: str | None, goal_color: str | None) -> None:
        starts, goals = self._of_color(start_color), self._of_color(goal_color)
        if len(starts) > 1:
            raise InputError(
                f"there are {len(starts)} {start_color} marks, but a maze has one start"
            )
        rest = [end for end in self._marks if end not in starts + goals]
        if starts or goals:
            rest = rest or self._gaps or self._centre(starts + goals)
            starts = starts or (rest if len(rest) == 1 else [])
            goals = goals or (rest if len({end.what for end in rest}) == 1 else [])
        else:
            starts, goals = self._unaided()
        self.start, self.goals = next(iter(starts), None), goals

    def _unaided(self) -> tuple[list[End], list[End]]:
        marks, gaps = self._marks, self._gaps
        colors = Counter(mark.what for mark in marks)
        if len(colors) == 1 and (self._has_half_a_pair or len(marks) == 2 == len(gaps)):
            return [], []  # Either the marks or the gaps could be the ends.
        if len(marks) == 2 or (len(colors) == 2 and min(colors.values()) == 1):
            start = min(marks, key=lambda mark: colors[mark.what])
            return [start], [mark for mark in marks if mark != start]
        if len(gaps) == 2:
            return gaps[:1], gaps[1:]
        if len(marks) == 1 and len(gaps) < 2:
            other = gaps or self._centre(marks)
            return (marks, other) if marks[0].what == "green" or other != gaps else (other, marks)
        if len(gaps) == 1 and not marks:
            return gaps, self._centre(gaps)
        return [], []

    def _centre(self, ends: list[End]) -> list[End]:
        """The goal of a maze whose only end is its only gap."""
        outline = self._outline
        if not (outline and len(outline.gaps) == len(ends) == 1):
            return []
        if not self._near(ends[0], outline.gaps[0].at):
            return []
        at = nearest(self._floor, middle(~outline.outside), min(self._box.shape) / 2)
        return [End(at, "centre")] if at else []

    def _of_color(self, color: str | None) -> list[End]:
        found = [mark for mark in self._marks if mark.what == color]
        if color and not found:
            shown = ", ".join(sorted({mark.what for mark in self._marks})) or "none"
            raise InputError(f"it shows no {color} mark; the colours of its marks are: {shown}")
        return found

    def _placed(self, mark: Mark) -> End | None:
        """A mark outside the maze, such as an arrow, stands for the gap beside it."""
        if not (self._outline and self._outline.outside[mark.at]):
            at = self._on_floor(mark.at)
            return End(at, mark.color) if at else None
        gap = min(self._gaps, key=lambda gap: math.dist(gap.at, mark.at), default=None)
        is_near = gap and math.dist(gap.at, mark.at) <= POINTS_AT_GAP * self._corridor
        return End(gap.at, mark.color) if gap and is_near else None

    def _on_floor(self, point: Position) -> Position | None:
        return nearest(self._floor, point, 1) or nearest(self._floor, point, self._corridor)

    def _near(self, end: End, at: Position) -> bool:
        return math.dist(end.at, at) <= AT_GAP * self._corridor

    def _color_order(self, end: End) -> tuple[int, int, int]:
        return [*STARTS_FIRST, end.what].index(end.what), *self._reading_order(end)

    def _reading_order(self, end: End) -> tuple[int, int]:
        """By the nearest side: top, left, right, bottom."""
        (row, col), box = end.at, self._box
        away = [row - box.top, col - box.left, box.right - 1 - col, box.bottom - 1 - row]
        return away.index(min(away)), row + col
