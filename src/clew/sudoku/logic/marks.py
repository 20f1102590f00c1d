"""Pencil marks as bit sets, on which the advanced techniques work.

A set of cells has bit `cell` for each. A set of candidates has bit `digit * cells + cell`, with
digits counted from 0. Python's integers hold a whole board of either, at any size.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_

import numpy as np

from clew.native.arrays import Bools, Ints
from clew.search.problem.interfaces import bits
from clew.sudoku.layout import Layout

EVERYTHING = -1  # The set of all candidates.


def first(bit_set: int) -> int:
    return (bit_set & -bit_set).bit_length() - 1


def union(bit_sets: Iterable[int]) -> int:
    return reduce(or_, bit_sets, 0)


def set_of(indices: Iterable[int]) -> int:
    return union(1 << index for index in indices)


def _packed(flags: Bools) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class Geometry:
    """A layout's regions and peers, as sets of cells."""

    def __init__(self, layout: Layout) -> None:
        self.side = side = layout.side
        self.size = side * side
        self.regions = {name: set_of(cells) for name, cells in layout.regions.items()}
        self.houses = {name: self.regions[name] for name in layout.house_names}
        self.rows = [self.regions[f"row {line + 1}"] for line in range(side)]
        self.columns = [self.regions[f"column {line + 1}"] for line in range(side)]
        self.peers = [_packed(row) for row in layout.sees]
        # The parts of each house that lie in another region too, as a row's triads do.
        self.overlaps = {
            name: [
                shared
                for other in self.regions.values()
                if 1 < (shared := house & other).bit_count() < side
            ]
            for name, house in self.houses.items()
        }
        self._every_digit = set_of(digit * self.size for digit in range(side))

    def span(self, cells: int, digits: int | None = None) -> int:
        """The candidates that these cells would have on an empty board, or those of `digits`."""
        if digits is None:
            return cells * self._every_digit
        return union(cells << digit * self.size for digit in bits(digits))

    def cells_of(self, candidates: int) -> int:
        return set_of(candidate % self.size for candidate in bits(candidates))

    def seeing(self, cells: int) -> int:
        """The cells that see all of these."""
        common = (1 << self.size) - 1
        for cell in bits(cells):
            common &= self.peers[cell]
        return common

    def from_array(self, digits_by_cell: Ints) -> int:
        return _packed(digits_by_cell >> np.arange(self.side)[:, None] & 1 == 1)

    def to_array(self, candidates: int) -> Ints:
        digits_by_cell = np.zeros(self.size, np.int64)
        for candidate in bits(candidates):
            digits_by_cell[candidate % self.size] |= 1 << candidate // self.size
        return digits_by_cell


@lru_cache(maxsize=64)
def geometry_of(layout: Layout) -> Geometry:
    return Geometry(layout)


class Marks:
    """The candidates of one position."""

    def __init__(self, layout: Layout, digits_by_cell: Ints) -> None:
        self.geometry = geometry = geometry_of(layout)
        self.side, self.size = geometry.side, geometry.size
        self.all = geometry.from_array(digits_by_cell)
        self.digits: list[int] = digits_by_cell.tolist()  # By cell.
        board = (1 << self.size) - 1
        self.places = [self.all >> digit * self.size & board for digit in range(self.side)]
        self.open = union(self.places)
        self.bivalue = [cell for cell, own in enumerate(self.digits) if own.bit_count() == 2]
        self._peers: dict[int, int] = {}

    def within(self, cells: int, digits: int | None = None) -> int:
        return self.all & self.geometry.span(cells, digits)

    def peers_of(self, node: int) -> int:
        """For some candidates of one digit, those of that digit that see them all."""
        if (peers := self._peers.get(node)) is None:
            shift = (node.bit_length() - 1) // self.size * self.size
            peers = self._peers[node] = self.geometry.seeing(node >> shift) << shift & self.all
        return peers

    def rivals_of(self, node: int) -> int:
        """Its peers and, for a lone candidate, the other digits of its cell."""
        if node & node - 1:
            return self.peers_of(node)
        return self.peers_of(node) | self.within(1 << first(node) % self.size) ^ node
