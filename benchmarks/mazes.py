"""Generating mazes: beside labmaze, at growing sizes, and by the hundred thousand."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import labmaze
import numpy as np
from measure import CLEW, best_time, main, run, table

import clew
from clew.core.methods import names_for

SIDE = 500
SEEDS = range(10)  # The time of Wilson's walks varies from maze to maze.
STREAM = 100_000


def require_perfect(maze: clew.Maze) -> None:
    passages = (~maze.horizontal[1:-1]).sum() + (~maze.vertical[:, 1:-1]).sum()
    assert passages == maze.shape[0] * maze.shape[1] - 1
    assert np.isfinite(maze.field().distances).all()


def seconds_a_maze(side: int, method: str, seeds: range = SEEDS) -> float:
    make = partial(clew.maze.generate, side, side, method=method)
    seconds, mazes = best_time(lambda: [make(seed=seed) for seed in seeds])
    for maze in mazes:
        require_perfect(maze)
    return seconds / len(seeds)


def methods(_: Path) -> None:
    def by_labmaze() -> labmaze.RandomMaze:
        """It counts walls as cells. Its default of filling in dead ends takes minutes."""
        blocks = 2 * SIDE + 1
        return labmaze.RandomMaze(
            blocks, blocks, max_rooms=0, extra_connection_probability=0, simplify=False
        )

    peer, maze = best_time(by_labmaze)
    assert (np.asarray(maze.entity_layer) != "*")[1::2, 1::2].sum() == SIDE**2

    def rows() -> Iterator[Sequence[object]]:
        yield "`labmaze`", peer * 1000, 1
        for method in names_for("maze"):
            seconds = seconds_a_maze(SIDE, method)
            yield method, seconds * 1000, peer / seconds

    table([f"A {SIDE} x {SIDE} maze", "Milliseconds", "Speed"], rows())


def sizes(_: Path) -> None:
    sides = (500, 1000, 2000, 5000)
    each = (seconds_a_maze(side, "backtracker", range(1)) / side**2 * 1e9 for side in sides)
    table(["Backtracker", *(f"{side} x {side}" for side in sides)], [("Nanoseconds a cell", *each)])


def stream(_: Path) -> None:
    def row(*options: str) -> Sequence[object]:
        command = CLEW, "generate", "maze", "--size", "10x10", "--seed", 1, "--json", *options
        run(*command)  # It may have to compile.
        with TemporaryDirectory() as folder:
            file = Path(folder) / "mazes.jsonl"
            done = run("sh", "-c", '"$@" > "$0"', file, *command, "--count", STREAM)
            with file.open() as lines:
                ends = {each["maze"]: each["path"][-1] for each in map(json.loads, lines)}
        assert len(ends) == STREAM and all(end == [9, 9] for end in ends.values())
        return f"`{' '.join(options)}`", done.seconds, done.megabytes

    rows = (row("--method", "backtracker"), row("--method", "wilson"), row("--level", "hard"))
    table([f"{STREAM:,} distinct 10 x 10 mazes with routes, to JSON Lines", "Seconds", "MB"], rows)


if __name__ == "__main__":
    main({part.__name__: part for part in (methods, sizes, stream)})
