"""Counting paths without listing them: beside graphillion, in mazes, and where it is refused."""

import csv
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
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

    def digits(grid: clew.Grid) -> object:
        with suppress(clew.InputError):
            return len(str(grid.count_paths()))
        return "refused"

    def row(name: str, grid: clew.Grid) -> Sequence[object]:
        return name, *reversed(best_time(lambda: digits(grid), passes=2))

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
