"""Making puzzles: fill a board at random, then take away each clue that it can do without.

Puzzles are made in blocks. A block's randomness comes from the seed and its number alone, through
raw bits whose sequence NumPy keeps fixed, so that neither threads nor versions change it.
"""

import secrets
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count as counter

import numpy as np

from clew.core.errors import InputError, Stopped, one_of, whole_number
from clew.core.limits import Limits
from clew.native.arrays import (
    Ints,
    UInt8s,
)
from clew.parallel.pool.worker_pool import WorkerPool, thread_count
from clew.sudoku.board import Sudoku, puzzle_of
from clew.sudoku.layout import Box, Layout, layout_of
from clew.sudoku.logic.candidates import LEVELS, PencilBoard, level_needed
from clew.sudoku.logic.techniques import STUCK
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.solvers import StatsArray
from clew.sudoku.solvers.dispatch import solve_batch

CLASSIC_BLOCK = 128  # Enough to keep the lanes busy.
PROOF_NODES = 1000  # A clue stays if a large board would take longer to prove unique without it.
MAX_FAILURES = 20_000  # Tries in a row with no new puzzle, after which a request is refused.

# Each gives the places that a square array's cells go to.
SYMMETRIES: dict[str, Callable[[Ints], list[Ints]]] = {
    "none": lambda cells: [],
    "rotate180": lambda cells: [np.rot90(cells, 2)],
    "rotate90": lambda cells: [np.rot90(cells, turns) for turns in (1, 2, 3)],
    "mirror": lambda cells: [np.fliplr(cells)],
    "flip": lambda cells: [np.flipud(cells)],
    "diagonal": lambda cells: [cells.T],
}


def generate(
    count: int = 1,
    *,
    level: str | None = None,
    size: int | tuple[int, int] = 9,
    box: Box | None = None,
    symmetry: str | None = None,
    seed: int | None = None,
    threads: int = 1,
    executor: object = None,
    timeout: float | None = None,
) -> list[Sudoku]:
    """Different puzzles, each with one solution.

    Args:
        count: How many. A smaller count gives the first of the same puzzles.
        level: From `"easy"` to `"extreme"`; by default, any.
        size: The side, from 4 to 25.
        box: A box's `(rows, columns)`; by default, as near to square as can be.
        symmetry: `"rotate180"`, `"rotate90"`, `"mirror"`, `"flip"` or `"diagonal"`.
        seed: Gives the same puzzles on any number of workers.
        threads: Threads to work on.
        executor: A process pool or a Dask client, in place of threads.
        timeout: Seconds allowed.

    Raises:
        InputError: An option is invalid, or no more such puzzles can be found.
        Stopped: The time ran out.

    Example:
        >>> [board.level for board in generate(2, level="hard", seed=7)]
        ['hard', 'hard']
    """
    generator = SudokuGenerator(level, size, box, symmetry, seed, timeout)
    return [*generator.puzzles(count, threads, executor)]


class SudokuGenerator:
    def __init__(
        self,
        level: str | None,
        size: int | tuple[int, int],
        box: Box | None,
        symmetry: str | None,
        seed: int | None,
        timeout: float | None,
    ) -> None:
        self._limits = Limits(timeout)
        self._level = None if level is None else one_of("level", level, LEVELS)
        if isinstance(size, tuple | list):
            if len(size) != 2 or size[0] != size[1]:
                raise InputError(f"a Sudoku is square, so its size cannot be {size}")
            size = size[0]
        self._layout: Layout = layout_of(whole_number("size", size, 1), box)
        if size == 4 and level not in (None, "easy"):
            raise InputError(
                "singles solve every 4x4 puzzle, so all are easy; choose a larger size"
            )
        self._seed = secrets.randbits(128) if seed is None else whole_number("seed", seed, 0)
        self._block_size = CLASSIC_BLOCK if self._layout.is_classic else 1 + 400 // size**2
        cells = np.arange(size * size).reshape(size, size)
        symmetry = one_of("symmetry", "none" if symmetry is None else symmetry, SYMMETRIES)
        images = np.dstack([cells, *SYMMETRIES[symmetry](cells)])
        # The sets of cells that stay or go together.
        self._orbits = np.unique(np.sort(images).reshape(size**2, -1), axis=0)

    def puzzles(self, count: int, threads: int, executor: object) -> Generator[Sudoku, None, None]:
        count, threads = whole_number("count", count, 0), thread_count(threads, executor)
        return self._distinct(count, self._blocks(threads, executor))

    def block(self, number: int) -> list[Sudoku]:
        """Those of a block that are at the level asked for."""
        rng = np.random.PCG64([self._seed, number])
        solutions = self._full_boards(rng)
        orders = _shuffles(rng, len(solutions), len(self._orbits))
        hardest = LEVELS.get(self._level or "extreme", STUCK)
        if self._layout.is_classic or hardest == STUCK:
            puzzles = self._remove_clues_by_search(solutions, orders)
        else:
            pairs = zip(solutions, orders, strict=True)
            puzzles = np.array([self._remove_clues_by_logic(*pair, hardest) for pair in pairs])
        boards = []
        for puzzle, solution in zip(puzzles, solutions, strict=True):
            if self._level is None or level_needed(self._layout, puzzle) == self._level:
                boards.append(Sudoku(Puzzle(self._layout, puzzle.copy(), solution=solution.copy())))
        return boards

    def _distinct(
        self, count: int, blocks: Iterator[list[Sudoku]]
    ) -> Generator[Sudoku, None, None]:
        seen: set[bytes] = set()
        failures = 0
        while len(seen) < count:
            try:
                boards = next(blocks)
            except Stopped as stop:
                raise Stopped(f"{stop}, after {len(seen):,} puzzles", len(seen)) from None
            failures += self._block_size
            for board in boards:
                if len(seen) < count and (clues := puzzle_of(board).clues.tobytes()) not in seen:
                    seen.add(clues)
                    failures = 0
                    yield board
            if failures > MAX_FAILURES:
                raise InputError(self._exhausted(len(seen), failures))

    def _blocks(self, threads: int, executor: object) -> Iterator[list[Sudoku]]:
        with ThreadPoolExecutor(threads) as pool:
            try:
                workers = WorkerPool(pool if threads > 1 else executor, self)
                yield from workers.in_order(SudokuGenerator.block, counter(), self._limits)
            finally:
                self._limits.deadline = 0  # The threads give up at once.

    def _full_boards(self, rng: np.random.PCG64) -> UInt8s:
        """Scatter boxes that do not constrain each other, solve, and rename the digits."""
        layout, count = self._layout, self._block_size
        side, (height, width) = layout.side, layout.box or (1, 1)
        clues = np.zeros((count, side * side), np.uint8)
        for step in range(min(height, width)):
            clues[:, layout.houses[step * (height + 1)]] = 1 + _shuffles(rng, count, side)
        all_stats, boards = self._solved(clues, 1, None)
        names = np.pad(1 + _shuffles(rng, count, side), ((0, 0), (1, 0))).astype(np.uint8)
        renamed: UInt8s = np.take_along_axis(names, boards, axis=1)[all_stats["found"] > 0]
        return renamed

    def _remove_clues_by_search(self, solutions: UInt8s, orders: Ints) -> UInt8s:
        puzzles, every = solutions.copy(), np.arange(len(solutions))[:, None]
        for orbits in orders.T:
            fewer = puzzles.copy()
            fewer[every, self._orbits[orbits]] = 0
            all_stats, _ = self._solved(fewer, 2, None if self._layout.side <= 9 else PROOF_NODES)
            is_unique = (all_stats["found"] == 1) & (all_stats["complete"] == 1)
            puzzles[is_unique] = fewer[is_unique]
        return puzzles

    def _remove_clues_by_logic(self, solution: UInt8s, order: Ints, hardest: int) -> UInt8s:
        """On other boards a level may be too rare to wait for, so none is let pass it."""
        puzzle = solution.copy()
        for orbit in self._orbits[order]:
            self._limits.check_time()
            puzzle[orbit] = 0
            position = PencilBoard(self._layout, puzzle)
            # Once these cells are found again, the rest follows as it did before.
            if any(position.run(hardest, cell).ending == STUCK for cell in orbit.tolist()):
                puzzle[orbit] = solution[orbit]
        return puzzle

    def _solved(
        self, puzzles: UInt8s, limit: int, max_nodes: int | None
    ) -> tuple[StatsArray, UInt8s]:
        answers = solve_batch(self._layout, puzzles, limit, Limits(self._limits.left(), max_nodes))
        self._limits.check_time()
        return answers

    def _exhausted(self, found: int, tries: int) -> str:
        kind = " ".join(filter(None, [self._level, f"{self._layout.side}x{self._layout.side}"]))
        return (
            f"after {found:,} {kind} puzzles, {tries:,} more tries gave no new one; "
            "ask for fewer, another level or a larger board"
        )


def _shuffles(rng: np.random.PCG64, count: int, length: int) -> Ints:
    return np.argsort(rng.random_raw((count, length)), axis=1, kind="stable")
