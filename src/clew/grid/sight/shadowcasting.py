"""Symmetric shadowcasting: A. Ford, "Symmetric Shadowcasting", albertford.com/shadowcasting.

The view is cut into *sectors*, four on squares and six on hexes, in which the cells lie in straight
*rows* at each *depth*. A *beam* is a range of slopes, cut narrower by the walls of each row. A wall
hides a width of one cell along its row, and a floor is seen if its centre is in a beam. Two cells
have the same rows between them from either end, which is why each sees the other or neither does.

Slopes are fractions of integers, so no rounding can break that. Hexes are in axial coordinates.
"""

import math

import numpy as np

from clew.native.arrays import Bools, Ints
from clew.native.kernel import FOUND, FULL, PAUSED, SLICE, direct_call, helper, kernel

SQUARES, SHIFTED_ROWS, SHIFTED_COLS = range(3)
WRAPS_ROWS, WRAPS_COLS = 1, 2
BEAM = 6  # Its sector, its depth, and the numerator and denominator of its first and last slopes.
BUDGET = 32 * SLICE  # A cell takes far less time than a node of a search.

# For each sector: the step outwards to the next row, and the step along a row.
_COMPASS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
_AXIAL = [(0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1)]
SECTORS = np.array(
    [(*_COMPASS[i], *_COMPASS[(i + 1) % 4]) for i in range(4)]
    + [(*_AXIAL[i], *_AXIAL[(i + 2) % 6]) for i in range(6)]
)
Layout = tuple[int, int, int]  # Its tiling, 1 if the even lines are the shifted ones, its wraps.


def _stack_of(beams: list[tuple[int, ...]]) -> Ints:
    """With room for more. Its first row counts the rest."""
    return np.array([(len(beams),) * BEAM, *beams, *[(0,) * BEAM] * 64], np.int64)


FIRST_BEAMS = (
    _stack_of([(sector, 1, -1, 1, 1, 1) for sector in range(4)]),
    _stack_of([(sector, 1, 0, 1, 1, 1) for sector in range(4, 10)]),
)


def cast(
    cells: Bools,
    is_padded: bool,
    layout: Layout,
    origin: tuple[int, int],
    radius: float,
    seen: Bools,
) -> None:
    """Mark what is `seen`. The `cells` are true where opaque, or if padded, where free."""
    beams = FIRST_BEAMS[layout[0] != SQUARES].copy()
    while (outcome := _scan(cells, is_padded, *layout, *origin, radius, seen, beams)) != FOUND:
        if outcome == FULL:
            beams = np.concatenate([beams, beams])


@direct_call
@kernel
def _scan(
    cells: Bools,
    is_padded: bool,
    tiling: int,
    even: int,
    wraps: int,
    row: int,
    col: int,
    radius: float,
    seen: Bools,
    beams: Ints,
) -> int:
    (rows, cols), ring = seen.shape, int(is_padded)
    top, budget, seen[row, col] = beams[0, 0], BUDGET, True
    while top:
        sector, depth, low, low_over, high, high_over = beams[top]
        # The cells that the beam overlaps, not those whose edge it only touches.
        first = (2 * depth * low + low_over) // (2 * low_over)
        last = -((high_over - 2 * depth * high) // (2 * high_over))
        if budget < 0 or top + last - first + 1 >= len(beams):
            beams[0, 0] = top
            return PAUSED if budget < 0 else FULL
        top, budget = top - 1, budget - (last - first + 2)
        if depth > radius:
            continue
        if tiling == SQUARES:  # What lies outside the circle hides nothing inside it.
            half_chord = int(min(math.sqrt(radius * radius - depth * depth), depth))
            first, last = max(first, -half_chord), min(last, half_chord)
        out_row, out_col, along_row, along_col = SECTORS[sector]
        was_clear = False
        for along in range(first, last + 1):
            down, right = depth * out_row + along * along_row, depth * out_col + along * along_col
            if tiling == SHIFTED_ROWS:
                right += ((row + down + even) >> 1) - ((row + even) >> 1)
            elif tiling == SHIFTED_COLS:
                down += ((col + right + even) >> 1) - ((col + even) >> 1)
            y = _on_map(row, down, rows, wraps & WRAPS_ROWS)
            x = _on_map(col, right, cols, wraps & WRAPS_COLS)
            is_clear = False
            if y >= 0 and x >= 0:
                is_clear = cells[y + ring, x + ring] == is_padded
                is_lit = along * low_over >= depth * low and along * high_over <= depth * high
                is_near = abs(down) <= rows and abs(right) <= cols
                if is_near and (is_lit or not is_clear):
                    seen[y, x] = True
            if is_clear and not was_clear and along > first:
                low, low_over = 2 * along - 1, 2 * depth
            elif was_clear and not is_clear:
                top = _push(beams, top, sector, depth + 1, low, low_over, 2 * along - 1, 2 * depth)
            was_clear = is_clear
        if was_clear and depth + 1 <= radius:
            top = _push(beams, top, sector, depth + 1, low, low_over, high, high_over)
    return FOUND


@helper
def _on_map(start: int, offset: int, length: int, wraps: int) -> int:
    """A row or a column, or a negative number if there is none. Sight goes round a map once."""
    if wraps and abs(offset) <= length + 2:
        return (start + offset) % length
    return start + offset if start + offset < length else -1


@helper
def _push(
    beams: Ints, top: int, sector: int, depth: int, low: int, low_over: int, high: int, over: int
) -> int:
    beam = beams[top + 1]
    beam[0], beam[1], beam[2], beam[3], beam[4], beam[5] = sector, depth, low, low_over, high, over
    return top + 1
