"""Making mazes: one, or a stream of different ones.

A seed has a maze at each index: 0, 1, 2 and so on. The indices are cut into blocks that need
nothing from each other, so they may be made anywhere and in any order. Only the dropping of
repeats goes through them in turn.
"""

import secrets
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from hashlib import blake2b
from itertools import chain
from itertools import count as counter
from typing import Literal, TypeVar, overload

from numpy.typing import ArrayLike

from clew.core.errors import InputError, one_of, whole_number
from clew.core.files import FilePath
from clew.core.scene import content_of, with_shapes
from clew.core.trace.trace import Trace, restart, trace_for
from clew.maze.builder import RawMaze
from clew.maze.count_limit import check_count
from clew.maze.design import builder_for
from clew.maze.levels import LEVELS, difficulties_at
from clew.maze.maze import Maze
from clew.maze.shaped.maze import ShapedMaze
from clew.parallel.pool.worker_pool import WorkerPool

DEFAULT_METHOD, DEFAULT_ENDS = "backtracker", "corners"
BLOCK_CELLS = 2**17
# No new maze is expected after this many repeats in a row, plus some for each maze made.
MAX_REPEATS, REPEATS_A_MAZE = 20_000, 20
AnyMaze = Maze | ShapedMaze
Rendered = TypeVar("Rendered")
Task = tuple["MazeGenerator", Callable[[AnyMaze], Rendered]]  # What a worker is sent.


@overload
def generate(
    rows: int,
    cols: int | None = ...,
    *,
    shape: Literal["square"] = ...,
    mask: None = ...,
    word: None = ...,
    method: str = ...,
    loops: int = ...,
    ends: str = ...,
    level: str | None = ...,
    seed: int | None = ...,
    trace: bool | Trace = ...,
) -> Maze: ...
@overload
def generate(
    rows: int,
    cols: int | None = ...,
    *,
    shape: str = ...,
    mask: FilePath | ArrayLike | None = ...,
    word: str | None = ...,
    method: str = ...,
    loops: int = ...,
    ends: str = ...,
    level: str | None = ...,
    seed: int | None = ...,
    trace: bool | Trace = ...,
) -> AnyMaze: ...
def generate(
    rows: int,
    cols: int | None = None,
    *,
    shape: str = "square",
    mask: FilePath | ArrayLike | None = None,
    word: str | None = None,
    method: str = DEFAULT_METHOD,
    loops: int = 0,
    ends: str = DEFAULT_ENDS,
    level: str | None = None,
    seed: int | None = None,
    trace: bool | Trace = False,
) -> AnyMaze:
    """A random maze, with a `start` and a goal. With a shape, mask or word it is a `ShapedMaze`.

    With `trace`, `maze.trace` tells how it was carved. Its board is the finished maze, and its
    nodes are cells. To play it, begin with every wall standing: an `enter` event with a parent
    removes the wall between that and its own cell, and one without begins a new tree. No other
    event changes a wall. `reach` puts a cell on Prim's frontier, `deduce` is a step of one of
    Wilson's walks, `back` leaves a dead end, and `prune` keeps a wall.

    Args:
        rows: The height in cells.
        cols: The width in cells, or None for a square.
        shape: Of the cells: `"square"`, `"hex"`, `"triangle"`, or `"round"` for `rows` rings.
        mask: Keep only the cells in a picture's dark shape, or those where an array is true.
        word: Keep only the cells in these letters.
        method: `"backtracker"`, `"kruskal"`, `"prim"`, `"wilson"` or `"eller"`.
        loops: Remove this many extra walls. With none, one route joins any two cells.
        ends: `"corners"`, or `"farthest"` for the two cells that are most moves apart.
        level: `"easy"`, `"medium"` or `"hard"`, among mazes of this size and kind.
        seed: The same seed gives the same mazes on any machine.
        trace: True to record the carving, or a `clew.Trace` to record it in.

    Raises:
        InputError: An argument is invalid, or the maze is too large.

    Example:
        >>> "".join(generate(3, 6, method="wilson", seed=7).shortest_path().moves)
        'EEESSEE'
    """
    filled = trace_for(trace)
    design = method, loops, ends, level, seed, shape, mask, word
    return _with_warning(MazeGenerator(rows, cols, 1, *design)).first(filled)


@overload
def generate_many(
    rows: int,
    cols: int | None,
    count: int,
    *,
    shape: Literal["square"] = ...,
    mask: None = ...,
    word: None = ...,
    method: str = ...,
    loops: int = ...,
    ends: str = ...,
    level: str | None = ...,
    seed: int | None = ...,
    executor: object = ...,
) -> Iterator[Maze]: ...
@overload
def generate_many(
    rows: int,
    cols: int | None,
    count: int,
    *,
    shape: str = ...,
    mask: FilePath | ArrayLike | None = ...,
    word: str | None = ...,
    method: str = ...,
    loops: int = ...,
    ends: str = ...,
    level: str | None = ...,
    seed: int | None = ...,
    executor: object = ...,
) -> Iterator[AnyMaze]: ...
def generate_many(
    rows: int,
    cols: int | None,
    count: int,
    *,
    shape: str = "square",
    mask: FilePath | ArrayLike | None = None,
    word: str | None = None,
    method: str = DEFAULT_METHOD,
    loops: int = 0,
    ends: str = DEFAULT_ENDS,
    level: str | None = None,
    seed: int | None = None,
    executor: object = None,
) -> Iterator[AnyMaze]:
    """Random mazes, lazily, no two with the same walls.

    With the same seed, a smaller count gives the first of them, and `generate` the very first. An
    `executor` changes none of them.

    Args:
        rows: The height in cells.
        cols: The width in cells, or None for a square.
        count: How many to make.
        shape: Of the cells: `"square"`, `"hex"`, `"triangle"`, or `"round"` for `rows` rings.
        mask: Keep only the cells in a picture's dark shape, or those where an array is true.
        word: Keep only the cells in these letters.
        method: As for `generate`.
        loops: Remove this many extra walls. With none, one route joins any two cells.
        ends: `"corners"`, or `"farthest"` for the two cells that are most moves apart.
        level: `"easy"`, `"medium"` or `"hard"`, among mazes of this size and kind.
        seed: The same seed gives the same mazes on any machine.
        executor: A `concurrent.futures.Executor` or a Dask client to share the work with.

    Raises:
        InputError: An argument is invalid, or there are not that many different mazes.

    Example:
        >>> len({str(maze) for maze in generate_many(2, 2, 4)})
        4
    """
    design = method, loops, ends, level, seed, shape, mask, word
    return _with_warning(MazeGenerator(rows, cols, count, *design)).mazes(executor)


def _with_warning(generator: "MazeGenerator") -> "MazeGenerator":
    if generator.notice:
        warnings.warn(generator.notice, stacklevel=3)
    return generator


class MazeGenerator:
    def __init__(
        self,
        rows: int,
        cols: int | None,
        count: int,
        method: str = DEFAULT_METHOD,
        loops: int = 0,
        ends: str = DEFAULT_ENDS,
        level: str | None = None,
        seed: int | None = None,
        shape: str = "square",
        mask: object = None,
        word: str | None = None,
    ) -> None:
        self.builder, self.notice = builder_for(
            (rows, cols), method, loops, ends, shape, mask, word
        )
        self._count = whole_number("count", count, 0)
        check_count(self._count, self.builder)
        self.seed = secrets.randbits(128) if seed is None else whole_number("seed", seed, 0)
        self._level = None if level is None else one_of("level", level, LEVELS)
        self._wanted = None if level is None else difficulties_at(level, self.builder)
        self._block_size = 1 + BLOCK_CELLS // self.builder.cells

    def block(self, number: int) -> Iterator[RawMaze]:
        """Those of a block that are at the level asked for."""
        for index in range(number * self._block_size, (number + 1) * self._block_size):
            raw = self.builder.raw(self.seed, index)
            if self._wanted is None or self.builder.difficulty(raw) in self._wanted:
                yield raw

    def raw_mazes(self) -> Iterator[RawMaze]:
        """They never run out, as each level holds a maze of the sample that bounded it."""
        return chain.from_iterable(map(self.block, counter()))

    def finish(self, raw: RawMaze) -> AnyMaze:
        maze = self.builder.finish(raw)
        maze.level = self._level
        return maze

    def first(self, trace: Trace | None) -> AnyMaze:
        raw = next(self.raw_mazes())
        maze = self.finish(raw)
        if trace is not None:  # The one that was picked is made again; the rest leave no trace.
            scene = maze.scene()
            board = with_shapes(scene, (s for s in content_of(scene).shapes if s.kind == "wall"))
            self.builder.raw(self.seed, raw.number, restart(trace, self.builder.method, board))
            maze.trace = trace
        return maze

    def mazes(self, executor: object) -> Iterator[AnyMaze]:
        return self.distinct(executor, lambda maze: maze)

    def distinct(
        self, executor: object, render: Callable[[AnyMaze], Rendered]
    ) -> Iterator[Rendered]:
        """What `render` makes of each maze. It runs on the workers."""
        made = (_rendered((self, render), raw) for raw in self.raw_mazes())
        if executor is not None:
            pool = WorkerPool(executor, (self, render), is_shared=False)
            made = (each for block in pool.in_order(_rendered_block, counter()) for each in block)
        seen: set[bytes] = set()
        repeats = 0
        with closing(made):
            while len(seen) < self._count:
                digest, maze = next(made)
                if digest not in seen:
                    seen.add(digest)
                    repeats = 0
                    yield maze
                elif (repeats := repeats + 1) > MAX_REPEATS + REPEATS_A_MAZE * len(seen):
                    raise InputError(self._only_repeats(len(seen), repeats))

    def _only_repeats(self, made: int, repeats: int) -> str:
        method, size = self.builder.method, self.builder.size
        remedies = "ask for fewer, or for a larger size"
        remedies += ", or leave out the level" * (self._level is not None)
        remedies += ", or use method wilson, which can make any" * (method != "wilson")
        mazes = f"{self._level} mazes" if self._level else "mazes"
        return (
            f"method {method} made only {made:,} different {mazes} of {size}, "
            f"and then {repeats:,} repeats in a row; {remedies}"
        )


def _rendered(task: Task[Rendered], raw: RawMaze) -> tuple[bytes, Rendered]:
    """A digest of a maze's walls, and the maze as it is wanted."""
    generator, render = task
    digest, maze = blake2b(raw.passages.data, digest_size=16).digest(), generator.finish(raw)
    return digest, render(maze)


def _rendered_block(task: Task[Rendered], number: int) -> list[tuple[bytes, Rendered]]:
    return [_rendered(task, raw) for raw in task[0].block(number)]
