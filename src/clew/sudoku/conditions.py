"""What a variant's markings demand of the digits, in the three forms that every solver reads."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from clew.sudoku import variant as kinds
from clew.sudoku.variant import Marking, Variant


class Single(NamedTuple):
    cells: tuple[int]
    digits: int  # A bit for each that it may hold, from bit 0 for 1.
    technique: str
    text: str

    def is_broken(self, digits: Sequence[int], side: int) -> bool:
        digit = digits[self.cells[0]]
        return digit > 0 and not self.digits >> digit - 1 & 1


class Pair(NamedTuple):
    cells: tuple[int, int]
    partners: tuple[int, ...]  # For each digit of the first cell, those of the second, as bits.
    technique: str
    text: str

    def is_broken(self, digits: Sequence[int], side: int) -> bool:
        first, second = digits[self.cells[0]], digits[self.cells[1]]
        return first > 0 and second > 0 and not self.partners[first - 1] >> second - 1 & 1


class Sum(NamedTuple):
    cells: tuple[int, ...]
    factors: tuple[int, ...]
    total: int
    technique: str
    text: str

    def is_broken(self, digits: Sequence[int], side: int) -> bool:
        """Whether no digits at all in its blanks could give the total."""
        least = most = 0
        for cell, factor in zip(self.cells, self.factors, strict=True):
            ends = factor * (digits[cell] or 1), factor * (digits[cell] or side)
            least, most = least + min(ends), most + max(ends)
        return not least <= self.total <= most


Condition = Single | Pair | Sum

_RELATIONS: dict[str, Callable[[int, int, int], bool]] = {
    kinds.THERMOMETER: lambda first, second, _: first < second,
    kinds.DIFFERENCE: lambda first, second, gap: abs(first - second) == gap,
    kinds.RATIO: lambda first, second, times: max(first, second) == times * min(first, second),
    kinds.XV: lambda first, second, total: first + second == total,
}
_DOTS = {
    kinds.DIFFERENCE: ("white dot", "differ by {}"),
    kinds.RATIO: ("black dot", "be in the ratio 1:{}"),
    kinds.XV: ("XV", "add up to {}"),
}


def name_of(cell: int, side: int) -> str:
    return f"r{cell // side + 1}c{cell % side + 1}"


def conditions_of(variant: Variant, side: int) -> list[Condition]:
    """That a cage repeats no digit is left to the layout, as are a king's and a knight's moves."""
    stated = [each for marking in variant.markings for each in _of_marking(marking, side)]
    return [*stated, *_of_absent_dots(variant, side)]


def _of_marking(marking: Marking, side: int) -> Iterator[Condition]:
    kind, cells, value, bulb, _ = marking
    first, last = name_of(cells[0], side), name_of(cells[-1], side)
    if kind in (kinds.ODD, kinds.EVEN):
        digits = sum(1 << bit for bit in range(kind == kinds.EVEN, side, 2))
        yield Single((cells[0],), digits, "parity", f"{first} must be {kind}")
    elif kind == kinds.THERMOMETER:
        for low, high in pairwise(cells):
            text = f"{name_of(low, side)} must be less than {name_of(high, side)}, on a thermometer"
            yield Pair((low, high), _partners(side, kind, (0,), True), "thermometer", text)
    elif kind == kinds.ARROW:
        factors = Counter(cells[1:])
        factors.subtract({cell: 10**place for place, cell in enumerate(reversed(bulb))})
        text = f"the arrow from {first} to {last} must add up to its circle"
        yield Sum(tuple(factors), tuple(factors.values()), 0, "arrow", text)
    elif value is None:
        return
    elif kind in _DOTS:
        technique, relation = _DOTS[kind]
        text = f"{first} and {last} must {relation.format(value)}"
        yield Pair((cells[0], cells[1]), _partners(side, kind, (value,), True), technique, text)
    elif kind == kinds.CAGE:
        text = f"the cage at {first} must add up to {value}"
        yield Sum(cells, (1,) * len(cells), value, "cage", text)
    else:
        text = f"the diagonal from {first} to {last} must add up to {value}"
        yield Sum(cells, (1,) * len(cells), value, "little killer", text)


def _of_absent_dots(variant: Variant, side: int) -> Iterator[Pair]:
    """A dot of either colour frees its pair from the negative rule of both."""
    kropki = variant.of_kind(kinds.DIFFERENCE) + variant.of_kind(kinds.RATIO)
    ratios = sorted({each.value or 0 for each in variant.of_kind(kinds.RATIO)}) or [2]
    for flag, kind, values, exempt in (
        (kinds.NON_CONSECUTIVE, kinds.DIFFERENCE, [1], kropki),
        (kinds.NEGATIVE_RATIO, kinds.RATIO, ratios, kropki),
        (kinds.NEGATIVE_XV, kinds.XV, [5, 10], variant.of_kind(kinds.XV)),
    ):
        if flag in variant.flags:
            relation = _DOTS[kind][1].format(" or ".join(map(str, values)))
            partners, marked = _partners(side, kind, (*values,), False), {m.cells for m in exempt}
            for pair in kinds.pairs_apart(side, ((0, 1), (1, 0))):
                if pair not in marked:
                    names = " and ".join(name_of(cell, side) for cell in pair)
                    yield Pair(pair, partners, "negative rule", f"{names} must not {relation}")


@lru_cache(maxsize=256)
def _partners(side: int, kind: str, values: tuple[int, ...], is_wanted: bool) -> tuple[int, ...]:
    holds, digits = _RELATIONS[kind], range(1, side + 1)
    return tuple(
        sum(
            1 << second - 1
            for second in digits
            if any(holds(first, second, value) for value in values) == is_wanted
        )
        for first in digits
    )
