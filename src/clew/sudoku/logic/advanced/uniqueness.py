"""Unique rectangles and BUG+1, which avoid a pattern that would give a second solution.

They hold only for a puzzle with one solution, whose rules are all regions.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from clew.search.problem.interfaces import bits
from clew.sudoku.logic.advanced.study import Deduction, Study
from clew.sudoku.logic.diagram import Diagram
from clew.sudoku.logic.marks import Geometry, first, set_of, union

LARGEST_SUBSET = 3  # Of the cells that join a rectangle's extra digits.

Corners = tuple[int, int, int, int]  # A cell, those in its row and column, and the opposite one.


class Rectangle(NamedTuple):
    corners: Corners  # The first holds only the pair.
    cells: int
    pair: int
    roof: int  # The corners that have extra digits.
    extras: int


class _Escape(NamedTuple):
    """How a rectangle avoids holding only its pair."""

    kind: int
    reason: str
    removed: int
    helpers: int = 0  # Further cells that it uses.


def unique_rectangles(study: Study) -> Iterator[Deduction]:
    rectangles = [*_rectangles(study)]
    for escapes in (_by_extra_digit, _by_conjugate_pair, _by_subset):
        for rectangle in rectangles:
            for escape in escapes(study, rectangle):
                if escape.removed:
                    name = f"unique rectangle type {escape.kind}"
                    yield _deduction(study, name, rectangle, escape)


def hidden_rectangles(study: Study) -> Iterator[Deduction]:
    marks, geometry, words = study.marks, study.geometry, study.words
    for rectangle in _rectangles(study):
        far = rectangle.corners[3]
        lines = geometry.rows[far // marks.side] | geometry.columns[far % marks.side]
        for digit in bits(rectangle.pair):
            other = rectangle.pair ^ 1 << digit
            removed = marks.within(1 << far, other)
            if removed and not marks.places[digit] & lines & ~rectangle.cells:
                reason = (
                    f"In the row and the column of {words.cell(far)}, {words.digit(digit + 1)} "
                    f"fits only these cells. With {words.digits(other, 'or')} there, they would "
                    "hold only those two"
                )
                yield _deduction(study, "hidden rectangle", rectangle, _Escape(0, reason, removed))


def bug(study: Study) -> Iterator[Deduction]:
    """The bivalue universal grave: two digits a cell, each twice a house, pair solutions up."""
    marks, geometry, words = study.marks, study.geometry, study.words
    larger = [cell for cell, own in enumerate(marks.digits) if own and own.bit_count() != 2]
    if not study.is_unique or len(larger) != 1 or geometry.houses != geometry.regions:
        return
    (cell,) = larger
    for digit in bits(marks.digits[cell]) if marks.digits[cell].bit_count() == 3 else ():
        grave = [*marks.places]
        grave[digit] ^= 1 << cell
        counts = {
            (places & house).bit_count()
            for places, house in product(grave, geometry.houses.values())
        }
        if counts <= {0, 2}:
            true = marks.within(1 << cell, 1 << digit)
            reason = (
                f"without the {words.digit(digit + 1)} of {words.cell(cell)}, every open cell "
                "would have two digits and every digit two places in a house, which allows no "
                "solution or several. This puzzle has one"
            )
            yield Deduction(
                "BUG+1", reason, marks.within(1 << cell) ^ true, Diagram(1 << cell, true)
            )


@lru_cache(maxsize=1024)
def _swappable(geometry: Geometry, cell: int) -> list[Corners]:
    """The rectangles at a cell in which two digits could change places, and break no region."""
    side, found = geometry.side, []
    row, col = divmod(cell, side)
    for other_row, other_col in product(range(side), repeat=2):
        if other_row != row and other_col != col:
            beside, below = row * side + other_col, other_row * side + col
            far = other_row * side + other_col
            one, other = 1 << cell | 1 << far, 1 << beside | 1 << below
            regions = geometry.regions.values()
            if all((each & one).bit_count() == (each & other).bit_count() for each in regions):
                found.append((cell, beside, below, far))
    return found


def _rectangles(study: Study) -> Iterator[Rectangle]:
    """Those that could yet be filled with the two digits of a bivalue corner."""
    digits = study.marks.digits
    for cell in study.marks.bivalue if study.is_unique else ():
        pair = digits[cell]
        for corners in _swappable(study.geometry, cell):
            near, far = digits[corners[1]] & digits[corners[2]] & pair, digits[corners[3]] & pair
            if near and far and near | far == pair:
                roof = set_of(each for each in corners if digits[each] & ~pair)
                extras = union(digits[each] for each in corners) & ~pair
                yield Rectangle(corners, set_of(corners), pair, roof, extras)


def _by_extra_digit(study: Study, rectangle: Rectangle) -> Iterator[_Escape]:
    marks, words, (_, _, pair, roof, extras) = study.marks, study.words, rectangle
    if roof.bit_count() == 1:
        reason = f"Only {words.cell(first(roof))} has another digit"
        yield _Escape(1, reason, marks.within(roof, pair))
    elif extras.bit_count() == 1:
        node = marks.within(roof, extras)
        kind = 2 if _houses_of(study, roof) else 5
        yield _Escape(kind, f"To avoid that, {words.claim(node)}", marks.peers_of(node))


def _by_conjugate_pair(study: Study, rectangle: Rectangle) -> Iterator[_Escape]:
    marks, geometry, words = study.marks, study.geometry, study.words
    (cell, beside, below, far), cells, pair, roof, _ = rectangle
    if roof.bit_count() != 2:
        return
    for digit in bits(pair):
        places, symbol = marks.places[digit], words.digit(digit + 1)
        for name, house in _houses_of(study, roof).items():
            if not places & house & ~roof:
                reason = f"In {name}, {symbol} fits only {words.cells(roof, 'or')}"
                yield _Escape(4, reason, marks.within(roof, pair ^ 1 << digit))
        if roof != 1 << beside | 1 << below:
            continue
        for kind, lines in (("rows", geometry.rows), ("columns", geometry.columns)):
            if not places & ~cells & union(line for line in lines if line & cells):
                reason = (
                    f"In both their {kind}, {symbol} fits only these cells, and "
                    f"{words.cell(cell)} and {words.cell(far)} have no third digit"
                )
                yield _Escape(6, reason, marks.within(roof, 1 << digit))


def _by_subset(study: Study, rectangle: Rectangle) -> Iterator[_Escape]:
    """The roof acts as one cell with the extra digits, in a naked subset."""
    marks, words, (_, _, _, roof, extras) = study.marks, study.words, rectangle
    for name, house in _houses_of(study, roof).items() if roof.bit_count() == 2 else ():
        others = [
            cell
            for cell in bits(house & ~roof)
            if marks.digits[cell]
            and (marks.digits[cell] | extras).bit_count() <= LARGEST_SUBSET + 1
        ]
        for size in range(1, LARGEST_SUBSET + 1):
            for subset in combinations(others, size):
                digits = extras | union(marks.digits[cell] for cell in subset)
                if digits.bit_count() == size + 1:
                    cells = set_of(subset)
                    reason = (
                        f"To avoid that, {words.cells(roof, 'or')} is "
                        f"{words.digits(extras, 'or')}, which with "
                        f"{words.cells(cells, 'and')} uses up {words.digits(digits, 'and')} "
                        f"in {name}"
                    )
                    shared = study.geometry.seeing(roof | cells)
                    yield _Escape(3, reason, marks.within(shared, digits), cells)


def _houses_of(study: Study, cells: int) -> dict[str, int]:
    return {name: house for name, house in study.geometry.houses.items() if house & cells == cells}


def _deduction(study: Study, name: str, rectangle: Rectangle, escape: _Escape) -> Deduction:
    marks, geometry, words = study.marks, study.geometry, study.words
    _, cells, pair, _, extras = rectangle
    reason = (
        f"if {words.cells(cells, 'and')} held only {words.digits(pair, 'and')}, those could be "
        f"swapped for a second solution. {escape.reason}"
    )
    used = cells | escape.helpers
    diagram = Diagram(
        cells=used,
        main=marks.within(cells, pair),
        other=marks.within(cells, extras * (escape.kind in (2, 3, 5)))
        | marks.within(escape.helpers),
        premises=geometry.span(used) | geometry.span(union(geometry.rows), pair),
    )
    return Deduction(name, reason, escape.removed, diagram)
