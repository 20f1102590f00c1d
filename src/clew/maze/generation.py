"""Making mazes: one, or a stream of different ones.

A seed has a maze at each place: 0, 1, 2 and so on. The places are cut into blocks that need
nothing from each other, so they may be made anywhere and in any order. Only the dropping of
repeats goes through them in turn.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import closing
from hashlib import blake2b
from itertools import chain
from itertools import count as counter
from typing import Any

from clew.errors import InputError, one_of, whole_number
from clew.maze.census import check_count
from clew.maze.levels import LEVELS, difficulties_at
from clew.maze.maze import Maze
from clew.maze.workshop import Draft, Workshop, checked_design
from clew.parallel.crew import Crew
from clew.search.trace import Trace, restart, trace_for

USUAL_METHOD, USUAL_ENDS = "backtracker", "corners"
BLOCK_CELLS = 2**17
# Tries in vain in a row, after which no new maze is expected: so many, and more for each one made.
PATIENCE, PATIENCE_A_MAZE = 20_000, 20


def generate(
    rows: int,
    cols: int | None = None,
    *,
    method: str = USUAL_METHOD,
    loops: int = 0,
    ends: str = USUAL_ENDS,
    level: str | None = None,
    seed: int | None = None,
    trace: bool | Trace = False,
) -> Maze:
    """A maze with a `start` and a goal, and one route between any two cells unless it has `loops`.

    It is square without `cols`. `method` is "backtracker", "kruskal", "prim", "wilson" or "eller".
    The `ends` are at opposite "corners", or the two cells that are "farthest" apart. `level` is
    "easy", "medium" or "hard", among mazes of this size and kind. A seed gives the same maze on
    any machine.

    With `trace`, `maze.trace` tells how it was carved. Its board is the finished maze, and its
    nodes are cells. To play it, begin with every wall standing: an `enter` event with a parent
    takes down the wall between that and its own cell, and one without begins a new tree. No other
    event changes a wall. `reach` puts a cell on Prim's frontier, `deduce` is a step of one of
    Wilson's walks, `back` leaves a dead end, and `prune` keeps a wall.

    >>> len(generate(20, 30, method="wilson", seed=7).shortest_path().moves) >= 19 + 29
    True
    """
    filled = trace_for(trace)
    maker = Maker(rows, cols, 1, method, loops, ends, level, seed)
    draft = next(maker.drafts())
    maze = maker.finish(draft)
    if filled is not None:  # The one that was picked is made again, and the rest leave no trace.
        maker.workshop.draft(maker.seed, draft.place, restart(filled, method, maze._ground.scene()))
        maze.trace = filled
    return maze


def generate_many(
    rows: int,
    cols: int | None,
    count: int,
    *,
    method: str = USUAL_METHOD,
    loops: int = 0,
    ends: str = USUAL_ENDS,
    level: str | None = None,
    seed: int | None = None,
    executor: Any = None,
) -> Iterator[Maze]:
    """So many mazes, lazily, no two with the same walls. With the same seed, a smaller count gives
    the first of them, and `generate` the very first. An `executor` changes none of them.
    """
    return Maker(rows, cols, count, method, loops, ends, level, seed).distinct(executor)


class Maker:
    def __init__(
        self,
        rows: int,
        cols: int | None,
        count: int,
        method: str = USUAL_METHOD,
        loops: int = 0,
        ends: str = USUAL_ENDS,
        level: str | None = None,
        seed: int | None = None,
    ) -> None:
        design = checked_design(rows, rows if cols is None else cols, method, loops, ends)
        self._count = whole_number("count", count, 0)
        check_count(self._count, design)
        self.seed = secrets.randbits(128) if seed is None else whole_number("seed", seed, 0)
        self._level = None if level is None else one_of("level", level, LEVELS)
        self.workshop = Workshop(design)
        self._wanted = None if level is None else difficulties_at(level, self.workshop)
        self._block_size = 1 + BLOCK_CELLS // (design.rows * design.cols)

    def block(self, number: int) -> Iterator[Draft]:
        """Those of a block that are at the level asked for."""
        for place in range(number * self._block_size, (number + 1) * self._block_size):
            draft = self.workshop.draft(self.seed, place)
            if self._wanted is None or self.workshop.difficulty(draft) in self._wanted:
                yield draft

    def drafts(self) -> Iterator[Draft]:
        """They never run out, as each level holds a maze of the sample that bounded it."""
        return chain.from_iterable(map(self.block, counter()))

    def finish(self, draft: Draft) -> Maze:
        maze = self.workshop.finish(draft)
        maze.level = self._level
        return maze

    def distinct(
        self, executor: Any = None, render: Callable[[Maze], Any] | None = None
    ) -> Iterator[Any]:
        """The mazes, or what `render` makes of each, which the workers can then see to as well."""
        made = (_product((self, render), draft) for draft in self.drafts())
        if executor is not None:
            crew = Crew(executor, (self, render), is_shared=False)
            made = (each for block in crew.in_order(_products, counter()) for each in block)
        seen: set[bytes] = set()
        in_vain = 0
        with closing(made):
            while len(seen) < self._count:
                digest, product = next(made)
                if digest not in seen:
                    seen.add(digest)
                    in_vain = 0
                    yield product
                elif (in_vain := in_vain + 1) > PATIENCE + PATIENCE_A_MAZE * len(seen):
                    raise InputError(self._hopeless(len(seen), in_vain))

    def _hopeless(self, made: int, in_vain: int) -> str:
        rows, cols, method, *_ = self.workshop.design
        remedies = "ask for fewer, or for a larger size"
        remedies += ", or leave out the level" * (self._level is not None)
        remedies += ", or use method wilson, which can make any" * (method != "wilson")
        mazes = f"{self._level} mazes" if self._level else "mazes"
        return (
            f"method {method} made only {made:,} different {mazes} of {rows} x {cols} cells, "
            f"and then {in_vain:,} repeats in a row; {remedies}"
        )


def _product(order: tuple[Maker, Any], draft: Draft) -> tuple[bytes, Any]:
    """A digest of a maze's walls, and the maze as it is wanted."""
    maker, render = order
    digest, maze = blake2b(draft.passages.data, digest_size=16).digest(), maker.finish(draft)
    return digest, render(maze) if render else maze


def _products(order: tuple[Maker, Any], number: int) -> list[tuple[bytes, Any]]:
    return [_product(order, draft) for draft in order[0].block(number)]
