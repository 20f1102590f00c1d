"""The strong links of a position, by kind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from clew.search.problem.interfaces import bits
from clew.sudoku.logic.marks import Marks, first, set_of

LARGEST_ALS = 8
LARGEST_ALS_ABOVE_9X9 = 4  # A house of 25 cells has too many larger subsets.


class Link(NamedTuple):
    """Nodes of which at most one is false: two, or one for each digit of an ALS."""

    nodes: tuple[int, ...]
    cells: int  # That the nodes lie in.
    house: str = ""  # If they are the places of one digit there, and not the digits of `cells`.


class Links:
    """Some links, the smallest first, indexed by their nodes."""

    def __init__(self, links: Iterable[Link]) -> None:
        self.all = sorted(links, key=lambda link: link.cells.bit_count())
        self.at: dict[int, list[Link]] = defaultdict(list)
        for link in self.all:
            for node in link.nodes:
                self.at[node].append(link)
        self._by_first: dict[int, list[int]] = defaultdict(list)
        for node in self.at:
            self._by_first[first(node)].append(node)
        self._firsts = set_of(self._by_first)
        self._inside: dict[int, list[int]] = {}

    def __add__(self, other: "Links") -> "Links":
        return Links(self.all + other.all)

    def nodes_inside(self, candidates: int) -> list[int]:
        if (nodes := self._inside.get(candidates)) is None:
            nodes = self._inside[candidates] = [
                node
                for candidate in bits(candidates & self._firsts)
                for node in self._by_first[candidate]
                if node & candidates == node
            ]
        return nodes


class StrongLinks:
    """Each kind is worked out when a technique first asks for it."""

    def __init__(self, marks: Marks) -> None:
        self._marks = marks

    @cached_property
    def cells(self) -> Links:
        """The two digits of a bivalue cell."""
        marks = self._marks
        return Links(self._digits_of(1 << cell, marks.digits[cell]) for cell in marks.bivalue)

    @cached_property
    def pairs(self) -> Links:
        """Conjugate pairs: the only two places for a digit in a house."""
        return Links(
            Link(((places & -places) << shift, (places & places - 1) << shift), places, house)
            for house, shift, places in self._places()
            if places.bit_count() == 2
        )

    @cached_property
    def groups(self) -> Links:
        """A digit's places in a house, in two parts that each see something outside it."""
        marks, links = self._marks, {}
        for house, shift, places in self._places():
            if places.bit_count() < 3:
                continue
            outside = ~(places << shift)
            for overlap in marks.geometry.overlaps[house]:
                one, other = (places & overlap) << shift, (places & ~overlap) << shift
                if one and other and all(marks.peers_of(part) & outside for part in (one, other)):
                    links[min(one, other), max(one, other)] = Link((one, other), places, house)
        return Links(links.values())

    @cached_property
    def sets(self) -> Links:
        """Almost locked sets of two cells or more."""
        return self._sets(2, LARGEST_ALS if self._marks.side <= 9 else LARGEST_ALS_ABOVE_9X9)

    @cached_property
    def single_digit(self) -> Links:
        return self.pairs + self.groups

    @cached_property
    def plain(self) -> Links:
        return self.cells + self.pairs

    @cached_property
    def grouped(self) -> Links:
        return self.plain + self.groups

    @cached_property
    def almost_locked(self) -> Links:
        return self.cells + self.sets

    @cached_property
    def every(self) -> Links:
        return self.grouped + self.sets

    def pairs_in(self, *kinds: str) -> Links:
        return Links(link for link in self.pairs.all if link.house.startswith(kinds))

    def sets_of(self, size: int) -> Links:
        return self._sets(size, size)

    def _sets(self, fewest: int, most: int) -> Links:
        marks, found = self._marks, {}
        for region in marks.geometry.regions.values():
            subsets = [(0, 0)]
            for cell in bits(region & marks.open):
                bit, own = 1 << cell, marks.digits[cell]
                subsets += [
                    (cells | bit, digits | own)
                    for cells, digits in subsets
                    if (digits | own).bit_count() <= most + 1
                ]
            for cells, digits in subsets:
                if digits.bit_count() == cells.bit_count() + 1 > fewest:
                    found[cells] = digits
        return Links(map(self._digits_of, found, found.values()))

    def _places(self) -> Iterator[tuple[str, int, int]]:
        """For each house and digit: the house, the digit's first bit, and its cells there."""
        marks = self._marks
        for digit, places in enumerate(marks.places):
            for name, house in marks.geometry.houses.items():
                yield name, digit * marks.size, places & house

    def _digits_of(self, cells: int, digits: int) -> Link:
        places, size = self._marks.places, self._marks.size
        return Link(tuple((places[each] & cells) << each * size for each in bits(digits)), cells)
