"""The jobs for mazes, Sudokus, constraints and the built-in puzzles."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import clew
from clew.core.methods import names_for
from clew.maze.maze import measured
from clew.maze.measure import MazeMeasurer
from clew.maze.shaped.carving import GENERATORS
from clew.warm_up.parts import Job


def mazes() -> Iterator[Job]:
    for method, trace in product(names_for("maze"), (False, True)):
        yield partial(_make_a_maze, method, trace)
    for method, trace in product(GENERATORS, (False, True)):
        yield partial(_make_a_shaped_maze, method, trace)


def _make_a_maze(method: str, trace: bool) -> None:
    maze = clew.maze.generate(5, method=method, loops=2, ends="farthest", seed=0, trace=trace)
    maze.shortest_path(trace=trace)
    maze.shortest_path_many([(0, 0), (1, 1)], (4, 4))
    maze.find_path(method="backtrack", trace=trace)
    maze.count_paths()
    str(maze)
    measured(clew.maze.generate(5, level="easy", seed=0), MazeMeasurer((5, 5)))


def _make_a_shaped_maze(method: str, trace: bool) -> None:
    maze = clew.maze.generate(4, shape="hex", method=method, loops=2, seed=0, trace=trace)
    maze.shortest_path(trace=trace)
    maze.reach()
    _ = maze.difficulty


def sudoku() -> Iterator[Job]:
    for size in (9, 4):  # Each has a solver of its own.
        empty = clew.Sudoku([[0] * size] * size)
        yield partial(clew.sudoku.solve, empty)
        yield partial(_study, empty, size)


def _study(empty: "clew.Sudoku", size: int) -> None:
    next(clew.sudoku.all_solutions(empty))
    (board,) = clew.sudoku.generate(size=size, seed=0)
    clew.sudoku.solve_many([board])
    clew.sudoku.count_solutions(board)
    clew.sudoku.hint(board)
    clew.sudoku.grade(board)
    if size == 4:
        clew.sudoku.hint(*clew.sudoku.generate(variant="killer", size=size, seed=0))


def constraints() -> Iterator[Job]:
    yield lambda: clew.Constraints({"a": range(2)}).solve()
    yield lambda: clew.ExactCover([["a"]]).solve(trace=True)
    yield lambda: clew.ExactCover([["a"]]).count_solutions()


def puzzles() -> Iterator[Job]:
    """Those that the command and the studio compile unasked."""
    queens, tiles = clew.puzzles.Queens(10), clew.puzzles.Tiles([1, 2, 0, *range(3, 16)])
    yield lambda: clew.find_path(clew.compile(queens))
    yield lambda: clew.count_paths(clew.compile(queens))
    yield lambda: clew.shortest_path(clew.compile(tiles))
