"""Telling the pieces of a maze from the titles, arrows and frames round it."""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from clew.formats.maze_image.masks import Box, border, breadth, crossings, labelled, perimeter
from clew.native.arrays import Bools

LARGE = 0.4  # Of the main piece's extent.
NEAR = 1.5  # Corridors.


class Components:
    """The main piece has the longest outline. `box` holds it and its large neighbours."""

    def __init__(self, ink: Bools) -> None:
        self.labels, boxes = labelled(ink)
        self.boxes = dict(enumerate(boxes, 1))
        edges, heart = ink & ~(np.roll(ink, 1, 0) & np.roll(ink, 1, 1)), Box.round(ink).heart.slices
        # The grain of a desk is long too, but it is not in the middle.
        votes = np.concatenate([self.labels[heart][edges[heart]], self.labels[edges][::10], [1]])
        self._main = int(np.bincount(votes).argmax())
        self.box, self._large = self.boxes[self._main], {self._main}
        self.corridor = _corridor(ink[self.box.slices])
        self._desk = self._desk_pieces()
        least, near = LARGE * max(self.box.shape), NEAR * self.corridor + 1
        others = {label for label, box in self.boxes.items() if max(box.shape) >= least}
        others -= self._desk
        while (rest := others - self._large) and (
            joining := rest & self._reaching(self.box.grown(near))
        ):
            self._large |= joining
            self.box = reduce(Box.joined, map(self.boxes.__getitem__, joining), self.box)
        self.corridor, self.thickness = (
            _corridor(ink[self.box.slices]),
            breadth(ink[self.box.slices]),
        )

    def desk(self) -> Bools:
        return self._mask(self._desk)

    def alone(self, label: int) -> Bools:
        """A piece in its box, with a pixel of floor round it."""
        return np.pad(self.labels[self.boxes[label].slices] == label, 1)

    def longer_than(self, lengths: Iterable[float]) -> Iterator[Bools]:
        """The large pieces, with those among them that are longer than ever fewer corridors."""
        among, last = self._reaching(self.box) - self._desk, None
        for length in lengths:
            more = {each for each in among if max(self.boxes[each].shape) > length * self.corridor}
            if last != (last := self._large | more):
                yield self._mask(last)

    def share_in(self, outside: Bools) -> float:
        """The share of the walls, by length, that lies outside. Letters and frames do not count."""
        least = self.thickness if self.thickness > self.corridor / 2 else 1.5 * self.corridor
        broad = {each for each, box in self.boxes.items() if min(box.shape) > least}
        frames = {each for each in broad if self.boxes[each].holds(self.box.grown(2))}
        walls = self._mask(broad - frames - self._desk | {self._main})
        return perimeter(walls & outside) / max(perimeter(walls), 1)

    def frame(self) -> Bools:
        """A bare piece that goes right round the others."""
        mask = self._mask(
            {each for each in self._large if self.boxes[each] == self.box} - {self._main}
        )
        return mask & (perimeter(mask) < 4.3 * sum(self.box.shape))

    def dots(self) -> list[int]:
        """The pieces in the maze that fit in a corridor, and are spots or letters, not walls."""
        least, most = max(2 * self.thickness, self.corridor / 4, 3), 1.2 * self.corridor
        return [
            label
            for label, box in self.boxes.items()
            if least < min(box.shape) and max(box.shape) < most and self.box.holds(box)
            if _is_solid_or_curly(self.alone(label))
        ]

    def _desk_pieces(self) -> set[int]:
        """Those that come in from the picture's edge, keep off the maze, and are unlike walls."""
        at_edge = set(border(self.labels).tolist()) - {0}
        if self._main in at_edge or not at_edge:
            return set()
        wall, apart = breadth(self.alone(self._main)), at_edge - self._reaching(self.box.heart)
        near, is_clump = self.box.grown(3 * self.corridor), min(self.box.shape) < 8 * self.corridor
        alike = {each for each in apart if 0.45 < breadth(self.alone(each)) / wall < 1.4}
        return apart - {each for each in alike if is_clump or near.holds(self.boxes[each])}

    def _reaching(self, box: Box) -> set[int]:
        is_there = np.zeros(len(self.boxes) + 1, np.bool_)
        is_there[self.labels[box.slices]] = True
        return set(np.flatnonzero(is_there).tolist()) - {0}

    def _mask(self, labels: set[int]) -> Bools:
        return np.isin(np.arange(len(self.boxes) + 1), [*labels])[self.labels]


def _corridor(ink: Bools) -> float:
    """Lines across a maze cross many corridors. The mean breadth would count its outside too."""
    _, found = crossings(ink)
    return min(float(np.quantile(found, 0.45)) if len(found) else np.inf, breadth(~ink))


def _is_solid_or_curly(piece: Bools) -> bool:
    """A bit of wall, straight or bent, is neither: its perimeter is that of its box."""
    rows, cols = piece.shape[0] - 2, piece.shape[1] - 2
    return bool(piece.sum() > 0.6 * rows * cols or perimeter(piece) > 2.6 * (rows + cols))
