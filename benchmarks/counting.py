"""Counting paths without listing them: beside graphillion, in mazes, and where it is refused."""

import csv
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from measure import best_time, main, run, table

import clew

# Each counter runs in a process of its own, so that its peak memory is its own.
COUNTERS = {
    "graphillion": """
from graphillion import GraphSet
def count(side):
    cells = range(side * side)
    right = [(cell, cell + 1) for cell in cells if (cell + 1) % side]
    down = [(cell, cell + side) for cell in cells[:-side]]
    GraphSet.set_universe(sorted(right + down), traversal="as-is")
    return GraphSet.paths(0, cells[-1]).len()
""",
    "clew": """
import clew
def count(side):
    return clew.Grid([[0] * side] * side).count_paths((0, 0), (side - 1, side - 1))
""",
}
KNOWN = {"Open, 14 x 14": 69450664761521361664274701548907358996488}  # OEIS A007764.
TIMING = """
import sys, time
count(3)
began = time.process_time()
print(count(int(sys.argv[1])), time.process_time() - began)
"""


def corners(data: Path) -> None:
    with (data / "puzzles" / "corner-paths.tsv").open() as file:
        known = {row["cells_a_side"]: row["paths"] for row in csv.DictReader(file, delimiter="\t")}

    def measure(counter: str, side: str) -> tuple[float, float]:
        passes = []
        for _ in range(3):
            done = run(sys.executable, "-c", COUNTERS[counter] + TIMING, side, OMP_NUM_THREADS="1")
            count, seconds = done.output.split()
            assert count == known[side]
            passes.append((float(seconds), done.megabytes))
        return min(passes)

    def rows() -> Iterator[Sequence[object]]:
        for side in ("11", "12"):
            theirs, ours = (measure(counter, side) for counter in COUNTERS)
            yield f"{side} x {side}", *theirs, *ours, theirs[0] / ours[0]

    header = ["`graphillion`, seconds", "MB", "clew, seconds", "MB", "Speed"]
    table(["Corner-to-corner paths", *header], rows())


def maps(_: Path) -> None:
    def room(rows: int, cols: int) -> clew.Grid:
        grid = clew.Grid(np.zeros((rows, cols), bool))
        grid.start, grid.goals = (0, 0), [(rows - 1, cols - 1)]
        return grid

    def count(grid: clew.Grid, *ends: object) -> int | None:
        with suppress(clew.InputError):
            return grid.count_paths(*ends)
        return None

    def row(name: str, grid: clew.Grid) -> Sequence[object]:
        """The second pass is from the other end, so its walk and its blocks are found anew."""
        ends = grid.start, grid.goals[0]
        (one, paths), (other, back) = (
            best_time(partial(count, grid, *ends[::way]), passes=1) for way in (1, -1)
        )
        assert paths == back == KNOWN.get(name, paths)
        return name, "refused" if paths is None else len(str(paths)), min(one, other)

    room(3, 3).count_paths()  # Compiles.
    grids = {
        "A 2000 x 2000 maze with 10 loops": clew.maze.generate(2000, 2000, loops=10, seed=1),
        "A 300 x 300 maze with 400 loops": clew.maze.generate(300, 300, loops=400, seed=1),
        "Open, 6 x 1000": room(6, 1000),
        "Open, 14 x 14": room(14, 14),
        "Open, 30 x 30": room(30, 30),
        "Open, 2000 x 2000": room(2000, 2000),
    }
    table(["Counting paths", "Digits", "Seconds"], (row(*each) for each in grids.items()))


if __name__ == "__main__":
    main({part.__name__: part for part in (corners, maps)})
