"""Telling the pieces of a maze from the titles, arrows and frames round it."""

from collections.abc import Iterator
from copy import copy
from functools import reduce
from typing import Self

import numpy as np

from clew.formats.picture.masks import Box, breadth, labelled, perimeter
from clew.native.records import Array

LARGE = 0.4  # Of the main piece's extent.
NEAR = 1.5  # Corridors.


class Pieces:
    """The main piece has the longest outline. `box` holds it and its large neighbours."""

    def __init__(self, ink: Array) -> None:
        self.labels, boxes = labelled(ink)
        self.boxes = dict(enumerate(boxes, 1))
        edges = self.labels[:, 1:][ink[:, 1:] > ink[:, :-1]], self.labels[1:][ink[1:] > ink[:-1]]
        self._main = int(np.bincount(np.concatenate([*edges, [1]])).argmax())
        self.box = self.boxes[self._main]
        self.corridor = _corridor(ink[self.box.slices])
        least = LARGE * max(self.box.shape)
        self._large = {self._main}
        self._left_out: set[int] = set()
        others = {label for label, box in self.boxes.items() if max(box.shape) >= least}
        while joining := self._among(
            others - self._large, self.box.grown(NEAR * self.corridor + 1)
        ):
            self._large |= joining
            for label in joining:
                self.box = self.box.joined(self.boxes[label])
        self.corridor = _corridor(ink[self.box.slices])
        self.thickness = breadth(ink[self.box.slices])

    def large(self) -> Array:
        return self._mask(self._large)

    def with_those_in(
        self, boxes: list[Box], longer_than: float, outside: Array
    ) -> Iterator[Array]:
        """With the smaller pieces too that reach into some boxes, if any lies in part outside."""
        small = {label for label, box in self.boxes.items() if max(box.shape) > longer_than}
        small -= self._large | self._left_out
        more = set().union(*(self._among(small, box) for box in boxes))
        if any(outside[self.boxes[label].slices].any() for label in more):
            yield self._mask(self._large | more)

    def unframed(self) -> Iterator[Self]:
        """Without a bare piece that goes right round the others, if there is such a frame."""
        for label in self._large if len(self._large) > 1 else ():
            if self.boxes[label] == self.box:
                frame = np.pad(self.labels[self.box.slices] == label, 1)
                if perimeter(frame) < 4.3 * sum(self.box.shape):
                    inner = copy(self)
                    inner._large = self._large - {label}
                    inner.box = reduce(Box.joined, map(self.boxes.__getitem__, inner._large))
                    inner._left_out = {label}
                    yield inner

    def dots(self) -> list[int]:
        """The pieces in the maze that fit in a corridor, and are spots or letters, not walls."""
        least, most = max(2 * self.thickness, self.corridor / 4, 3), 1.2 * self.corridor
        return [
            label
            for label, box in self.boxes.items()
            if least < min(box.shape) and max(box.shape) < most and self.box.holds(box)
            if _is_solid_or_curly(np.pad(self.labels[box.slices] == label, 1))
        ]

    def _among(self, labels: set[int], box: Box) -> set[int]:
        if not labels:
            return labels
        is_there = np.zeros(len(self.boxes) + 1, np.bool_)
        is_there[self.labels[box.slices]] = True
        return {label for label in labels if is_there[label]}

    def _mask(self, labels: set[int]) -> Array:
        is_chosen = np.zeros(len(self.boxes) + 1, np.bool_)
        is_chosen[[*labels]] = True
        mask: Array = is_chosen[self.labels]
        return mask


def _corridor(ink: Array) -> float:
    """Lines across a maze cross many corridors. The mean breadth would count its outside too."""
    crossings = []
    for lines in (ink, ink.T):
        rows, cols = np.nonzero(lines[:: len(lines) // 200 | 1])
        steps = np.diff(cols)[np.diff(rows) == 0] - 1
        crossings.append(steps[steps > 0])
    found = np.concatenate(crossings)
    return min(float(np.quantile(found, 0.45)) if len(found) else np.inf, breadth(~ink))


def _is_solid_or_curly(piece: Array) -> bool:
    """A bit of wall, straight or bent, is neither: its perimeter is that of its box."""
    rows, cols = piece.shape[0] - 2, piece.shape[1] - 2
    return bool(piece.sum() > 0.6 * rows * cols or perimeter(piece) > 2.6 * (rows + cols))
