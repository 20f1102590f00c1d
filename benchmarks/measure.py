"""What the benchmarks share: timing, peak memory, the public maps, and printing tables."""

import argparse
import csv
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

import clew

MAPS = ("den520d", "brc202d", "Aftershock", "Berlin_0_1024", "maze512-8-0", "random512-10-0")
CLEW = str(Path(sys.executable).with_name("clew"))

T = TypeVar("T")
Position = tuple[int, int]
Ends = tuple[Position, Position]


class Map(NamedTuple):
    name: str
    walls: np.ndarray
    ends: list[Ends]
    lengths: dict[str, list[float]]  # By column of the queries' table.


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def load_maps(data: Path) -> list[Map]:
    maps = []
    for name in MAPS:
        with (data / "grids" / f"{name}.queries.tsv").open() as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        ends = [
            (
                (int(row["start_row"]), int(row["start_col"])),
                (int(row["goal_row"]), int(row["goal_col"])),
            )
            for row in rows
        ]
        columns = ("four_way", "eight_way", "any_angle")
        lengths = {column: [float(row[column] or "nan") for row in rows] for column in columns}
        maps.append(Map(name, clew.load(data / "grids" / f"{name}.map").walls, ends, lengths))
    return maps


def best_time(
    work: Callable[[], Any], passes: int = 3, clock: Callable[[], float] = time.process_time
) -> tuple[float, Any]:
    """The least time that some passes of the work took, and what the last one gave."""
    best = math.inf
    for _ in range(passes):
        outcome = None  # Freeing the last pass's answers is no part of this one.
        began = clock()
        outcome = work()
        best = min(best, clock() - began)
    return best, outcome


def in_turns(*works: Callable[[], T], passes: int = 5) -> list[tuple[float, T]]:
    """`best_time` of each work, with their passes in alternation, so that a noisy minute hits all.

    A C++ peer allocates arrays the size of the map for each query. Whether those come as fresh
    pages, which can make it three times slower, depends on the largest block that glibc has yet
    freed. So one of the largest size that it heeds is freed first, which gives the peer its best.
    """
    np.empty(31 * 2**20, np.uint8)
    turns = [[_turn(work) for work in works] for _ in range(passes)]
    return [min(timings, key=itemgetter(0)) for timings in zip(*turns, strict=True)]


def _turn(work: Callable[[], T]) -> tuple[float, T]:
    """A short pass is mostly the refilling of caches that the others emptied, so it is repeated."""
    timing = best_time(work, 1)
    return timing if timing[0] > 0.1 else best_time(work, 3)


def run(*command: object, **variables: str) -> Run:
    """The wall time and peak memory of a command, which must succeed."""
    environment = {**os.environ, **variables}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    # A process inherits its parent's peak, so a small one stands between.
    go_between = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    arguments = [sys.executable, "-c", go_between, *map(str, command)]
    done = subprocess.run(arguments, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    seconds, kilobytes = map(float, figures.split())
    return Run(seconds, kilobytes * 1024 / 1e6, output)


def require_close(found: Iterable[float], expected: Iterable[float], within: float = 1e-6) -> None:
    np.testing.assert_allclose(list(found), list(expected), rtol=within)


def geometric_mean(values: Iterable[float]) -> float:
    return math.exp(np.mean(np.log(list(values))))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def main(parts: dict[str, Callable[..., None]], **peers: str) -> None:
    """Each part takes the data folder, and the path of each peer that is built from source."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    for peer, description in peers.items():
        parser.add_argument(f"--{peer}", type=Path, help=description)
    arguments = parser.parse_args()
    for name in arguments.only:
        parts[name](arguments.data, **{peer: getattr(arguments, peer) for peer in peers})
