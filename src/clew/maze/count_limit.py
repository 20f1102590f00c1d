"""How many different mazes there are, so that a request for more is refused and not waited on."""

import math
from itertools import product

from clew.core.errors import InputError
from clew.core.messages import counted
from clew.maze.builder import MazeSpec
from clew.maze.generators.loops import most_loops

MAX_COUNT = 10**9


def check_count(count: int, spec: MazeSpec) -> None:
    rows, cols, _, loops, _ = spec
    walls = most_loops(rows, cols)
    if count > MAX_COUNT:
        raise InputError(f"count may be at most {MAX_COUNT:,}, not {count:,}")
    most = _at_most(rows, cols, loops)
    if count > most:
        is_exact = loops in (0, walls - 1, walls)
        kind = f"with {counted(loops, 'loop')}" if loops else "without loops"
        raise InputError(
            f"{'only' if is_exact else 'at most'} {counted(most, 'maze')} of "
            f"{rows} x {cols} cells {kind} exist{'s' * (most == 1)}, not {count:,}; "
            "ask for fewer, or for a larger size"
        )


def _at_most(rows: int, cols: int, loops: int) -> int:
    spare = most_loops(rows, cols)
    standing = spare - loops
    if standing > MAX_COUNT.bit_length():  # Each wall that stands at least doubles the number.
        return MAX_COUNT
    by_walls = math.comb(2 * rows * cols - rows - cols, standing)
    if standing == 0 or spare > MAX_COUNT.bit_length():
        return by_walls
    return min(by_walls, perfect_mazes(rows, cols) * math.comb(spare, loops))


def perfect_mazes(rows: int, cols: int) -> int:
    """By Kirchhoff's theorem, from the eigenvalues of the lattice. Exact up to 10**12 or so."""
    down, across = (
        [4 * math.sin(math.pi * step / side / 2) ** 2 for step in range(1, side)]
        for side in (rows, cols)
    )
    return round(math.prod(map(sum, product(down, across))))
