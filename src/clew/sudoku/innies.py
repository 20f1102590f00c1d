"""The "rule of 45". A house has a known total, so the cages in some houses fix the sum of the cells
that they leave over (innies), or of those by which they stick out (outies)."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from clew.search.problem.interfaces import bits
from clew.sudoku.conditions import Sum, name_of
from clew.sudoku.layout import Layout
from clew.sudoku.variant import CAGE

MOST_CELLS = 5  # A longer sum says little.
MOST_LINES = 4  # Rows or columns that are taken together.


def implied_sums(layout: Layout) -> list[Sum]:
    """The shortest first. Sets of cells are bit masks here."""
    cages, caged, side = list[tuple[int, int]](), 0, layout.side
    for cage in layout.variant.of_kind(CAGE):
        if cage.value is not None and not caged & (cells := _mask(cage.cells)):
            cages.append((cells, cage.value))
            caged |= cells
    sums: dict[int, tuple[int, str, str]] = {}
    for name, area in _areas(side, _boxes(layout)) if cages else ():
        whole = area.bit_count() // side * side * (side + 1) // 2
        innies, inner, outies, outer = area, whole, 0, -whole
        for cells, total in cages:
            if cells & area:
                outies, outer = outies | cells & ~area, outer + total
                if not cells & ~area:
                    innies, inner = innies & ~cells, inner - total
        if 0 < innies.bit_count() <= MOST_CELLS and innies != area:
            sums.setdefault(innies, (inner, "innies", f"as what whole cages leave of {name}"))
        if 0 < outies.bit_count() <= MOST_CELLS and not area & ~caged:
            sums.setdefault(outies, (outer, "outies", f"as what sticks out of the cages of {name}"))
    return [_sum(cells, side, *sums[cells]) for cells in sorted(sums, key=int.bit_count)]


def _sum(mask: int, side: int, total: int, technique: str, why: str) -> Sum:
    cells = tuple(bits(mask))
    text = f"{' + '.join(name_of(cell, side) for cell in cells)} must be {total}, {why}"
    return Sum(cells, (1,) * len(cells), total, technique, text)


def _mask(cells: tuple[int, ...] | list[int]) -> int:
    return sum(1 << cell for cell in cells)


def _boxes(layout: Layout) -> tuple[tuple[str, int], ...]:
    names = (name for name in layout.house_names if name.startswith(("box", "region")))
    return tuple((name, _mask(layout.regions[name])) for name in names)[: 2 * layout.side]


@lru_cache(maxsize=16)
def _areas(side: int, boxes: tuple[tuple[str, int], ...]) -> list[tuple[str, int]]:
    """Each house, runs of rows or of columns, and pairs of boxes that touch."""
    areas = [*boxes]
    for count in range(1, MOST_LINES + 1):
        areas += _runs(side, count)
    for (first, one), (second, other) in combinations(boxes, 2):
        if not one & other and (one << 1 | one << side) & other:
            areas.append((f"{first} and {second}", one | other))
    return areas


def _runs(side: int, count: int) -> Iterator[tuple[str, int]]:
    for first in range(side - count + 1):
        which = f" {first + 1}" if count == 1 else f"s {first + 1} to {first + count}"
        yield f"row{which}", (1 << count * side) - 1 << first * side
        yield f"column{which}", sum((1 << count) - 1 << row * side + first for row in range(side))
