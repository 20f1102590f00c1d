"""How many different mazes there are, so that a request for more is refused and not waited on."""

import math
from itertools import product

import numpy as np

from clew.core.errors import InputError
from clew.core.messages import counted
from clew.core.tiling import Tiling
from clew.maze.builder import MazeBuilder
from clew.maze.design import Builder

MAX_COUNT = 10**9
MOST_COUNTED_CELLS = 300  # Of a shaped maze. A larger one with so few walls to spare is a thread.


def check_count(count: int, builder: Builder) -> None:
    loops, walls = builder.loops, builder.spare
    if count > MAX_COUNT:
        raise InputError(f"count may be at most {MAX_COUNT:,}, not {count:,}")
    most = _at_most(builder)
    if count > most:
        is_exact = isinstance(builder, MazeBuilder) and loops in (0, walls - 1, walls)
        kind = f"with {counted(loops, 'loop')}" if loops else "without loops"
        raise InputError(
            f"{'only' if is_exact else 'at most'} {counted(most, 'maze')} of "
            f"{builder.size} {kind} exist{'s' * (most == 1)}, not {count:,}; "
            "ask for fewer, or for a larger size"
        )


def _at_most(builder: Builder) -> int:
    spare, loops = builder.spare, builder.loops
    standing = spare - loops
    if standing > MAX_COUNT.bit_length():  # Each wall that stands at least doubles the number.
        return MAX_COUNT
    by_walls = math.comb(builder.cells - 1 + spare, standing)
    if standing == 0 or spare > MAX_COUNT.bit_length():
        return by_walls
    if isinstance(builder, MazeBuilder):
        trees = perfect_mazes(*builder.spec[:2])
    elif builder.cells <= MOST_COUNTED_CELLS:
        trees = spanning_trees(builder.tiling)
    else:
        return by_walls
    return min(by_walls, trees * math.comb(spare, loops))


def spanning_trees(tiling: Tiling) -> int:
    """By Kirchhoff's theorem, from the determinant of the Laplacian less a row and a column."""
    laplacian, ends = np.zeros((len(tiling), len(tiling))), tiling.sides[: tiling.edges].T
    laplacian[ends, ends[::-1]] = -1
    np.fill_diagonal(laplacian, -laplacian.sum(axis=1))
    return round(float(np.linalg.det(laplacian[1:, 1:])))


def perfect_mazes(rows: int, cols: int) -> int:
    """By Kirchhoff's theorem, from the eigenvalues of the lattice. Exact up to 10**12 or so."""
    down, across = (
        [4 * math.sin(math.pi * step / side / 2) ** 2 for step in range(1, side)]
        for side in (rows, cols)
    )
    return round(math.prod(map(sum, product(down, across))))
