"""The layouts of generated variants: a jigsaw's regions, and a killer's cages."""

from collections.abc import Callable, Iterator

import numpy as np

from clew.core.errors import InputError
from clew.native.arrays import UInt8s
from clew.sudoku.layout import Box, Layout, Region, boxes_of, check_side, layout_of, usual_box
from clew.sudoku.regions import diagonals, windows
from clew.sudoku.variant import CAGE, Marking, Variant, pairs_apart

LARGEST_SIDES = {"killer": 12, "x": 16, "jigsaw": 10, "windoku": 16}
SWAPS_PER_CELL = 12  # Tried in making a jigsaw's regions.
LARGEST_CAGE = 5
MEAN_CAGE = 3.0  # Cells. Cages are joined until they are this large, where the level allows.


def first_layout(variant: str, side: int, box: Box | None) -> Layout:
    """That of all its puzzles, or the one that a jigsaw's or a killer's is made from."""
    check_side(side)
    if side > LARGEST_SIDES[variant]:
        most = LARGEST_SIDES[variant]
        raise InputError(f"{variant} puzzles are generated up to {most}x{most}, not {side}x{side}")
    if variant == "jigsaw":
        if box is not None:
            raise InputError("a jigsaw puzzle has regions in place of boxes; leave the box out")
        return Layout(
            side, None, tuple(map(tuple, boxes_of(side, usual_box(side) or (1, side)).tolist()))
        )
    plain = layout_of(side, box)
    if variant == "windoku":
        height, width = plain.box or (0, 0)
        if height != width:
            raise InputError("a windoku has square boxes, so its size is 4, 9 or 16")
        return Layout(side, plain.box, (*windows(width),))
    return Layout(side, plain.box, (*diagonals(side).values(),)) if variant == "x" else plain


def jigsaw(layout: Layout, rng: np.random.PCG64) -> Layout:
    """Neighbouring regions trade cells, so long as each stays in one piece."""
    side = layout.side
    regions, borders = [{*region} for region in layout.further], pairs_apart(side, ((0, 1), (1, 0)))
    owners = {cell: region for region in regions for cell in region}
    for first, second in rng.random_raw((SWAPS_PER_CELL * side * side, 2)).tolist():
        given, beside = borders[first % len(borders)][:: 1 if first >> 63 else -1]
        one, other = owners[given], owners[beside]
        if one is not other:
            near = [cell for cell in sorted(other) if not one.isdisjoint(_neighbors(cell, side))]
            traded = {given, taken := near[second % len(near)]}
            if _is_connected(one ^ traded, side) and _is_connected(other ^ traded, side):
                one ^= traded
                other ^= traded
                owners[given], owners[taken] = other, one
    return Layout(side, None, tuple(sorted(tuple(sorted(region)) for region in regions)))


def killer(
    plain: Layout, solution: UInt8s, rng: np.random.PCG64, is_fit: Callable[[Layout], bool]
) -> Layout:
    """Each cell starts as a cage. Neighbours are joined, the smallest first, while it stays fit."""
    side, digits = plain.side, solution.tolist()
    cages: dict[int, Region] = {cell: (cell,) for cell in range(side * side)}
    borders = pairs_apart(side, ((0, 1), (1, 0)))
    luck = dict(zip(borders, rng.random_raw(len(borders)).tolist(), strict=True))
    refused = set[Region]()

    def caged(cages: dict[int, Region]) -> Layout:
        markings = (
            Marking(CAGE, cage, sum(digits[cell] for cell in cage))
            for cage in sorted({*cages.values()})
        )
        return Layout(side, plain.box, (), Variant((*markings,)))

    def joins() -> Iterator[tuple[int, int, Region]]:
        for (first, second), chance in luck.items():
            one, other = cages[first], cages[second]
            if one != other and len(one) + len(other) <= LARGEST_CAGE:
                cage = tuple(sorted(one + other))
                if cage not in refused and len({digits[cell] for cell in cage}) == len(cage):
                    yield min(len(one), len(other)), chance, cage

    while best := min(joins(), default=None):
        smallest, _, cage = best
        if smallest > 1 and len({*cages.values()}) * MEAN_CAGE <= len(cages):
            break
        if is_fit(caged(joined := cages | dict.fromkeys(cage, cage))):
            cages = joined
        else:
            refused.add(cage)
    return caged(cages)


def _neighbors(cell: int, side: int) -> list[int]:
    """Those above and below may be off the board."""
    across = [cell + step for step in (-1, 1) if 0 <= cell % side + step < side]
    return [cell - side, cell + side, *across]


def _is_connected(cells: set[int], side: int) -> bool:
    left = {*cells}
    reached = [left.pop()]
    for cell in reached:
        found = left.intersection(_neighbors(cell, side))
        left -= found
        reached += found
    return not left
