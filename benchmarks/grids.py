"""Shortest paths on the six public maps, beside nano-astar and pyastar2d."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import nano_astar
import numpy as np
import pyastar2d
from measure import (
    CLEW,
    MAPS,
    Map,
    Position,
    best_time,
    geometric_mean,
    load_maps,
    main,
    require_close,
    run,
    table,
)

import clew

Row = Sequence[object]
Shape = tuple[int, ...]

COSTS: dict[str, Callable[[np.random.Generator, Shape], np.ndarray]] = {
    "integers 1 to 9": lambda rng, shape: rng.integers(1, 10, shape),
    "floats 1 to 9": lambda rng, shape: rng.uniform(1, 9, shape),
    "floats 1 to 1.05": lambda rng, shape: rng.uniform(1, 1.05, shape),
    "floats 1 to 9, one in 1,000 at 1e6": lambda rng, shape: np.where(
        rng.random(shape) < 0.001, 1e6, rng.uniform(1, 9, shape)
    ),
}


def time_clew(grid: clew.Grid, map: Map, passes: int = 5) -> tuple[float, list[float]]:
    """Microseconds a query, and the costs found. So do the peers' functions below."""
    seconds, results = best_time(lambda: [grid.shortest_path(*ends) for ends in map.ends], passes)
    return seconds / len(map.ends) * 1e6, [result.cost for result in results]


def time_nano(map: Map, diagonal: bool) -> tuple[float, list[float]]:
    walls = map.walls.astype(np.uint8)
    options = {"heuristic": "octile" if diagonal else "manhattan", "diagonal": diagonal}
    seconds, found = best_time(
        lambda: [nano_astar.astar(walls, *ends, **options) for ends in map.ends]
    )
    return seconds / len(map.ends) * 1e6, [cost for _, cost in found]


def time_pyastar(map: Map, costs: np.ndarray) -> tuple[float, list[float]]:
    seconds, paths = best_time(lambda: [pyastar2d.astar_path(costs, *ends) for ends in map.ends])
    totals = [costs[tuple(path[1:].T)].sum(dtype=float) for path in paths]
    return seconds / len(map.ends) * 1e6, totals


def compared(label: str, ours: list[float], peer: str, theirs: list[float]) -> Iterator[Row]:
    ratios = [slow / fast for slow, fast in zip(theirs, ours, strict=True)]
    yield f"{label}: clew", *ours, ""
    yield peer, *theirs, ""
    yield "times faster", *ratios, geometric_mean(ratios)


def checked(timed: tuple[float, list[float]], expected: list[float]) -> float:
    require_close(timed[1], expected)
    return timed[0]


def uniform(data: Path) -> None:
    maps = load_maps(data)

    def rows() -> Iterator[Row]:
        lengths = [map.lengths["eight_way"] for map in maps]
        pairs = list(zip(maps, lengths, strict=True))
        ours = [checked(time_clew(clew.Grid(m.walls, diagonal=True), m), want) for m, want in pairs]
        nano = [checked(time_nano(m, True), want) for m, want in pairs]
        yield from compared("8-way", ours, "nano-astar", nano)
        edited, nano = zip(*(time_edits(map) for map in maps), strict=True)
        yield from compared("Edit a cell, then 8-way", [*edited], "nano-astar", [*nano])
        pairs = [(map, map.lengths["four_way"]) for map in maps]
        ours = [checked(time_clew(clew.Grid(m.walls), m), want) for m, want in pairs]
        peers = [
            min(
                checked(time_nano(m, False), want),
                checked(time_pyastar(m, np.where(m.walls, np.inf, 1).astype(np.float32)), want),
            )
            for m, want in pairs
        ]
        yield from compared("4-way", ours, "the faster of nano-astar and pyastar2d", peers)

    table(["Microseconds a query", *MAPS, "Mean"], rows())


def time_edits(map: Map) -> tuple[float, float]:
    """Before each query, a cell in the middle of its route is walled up, or opened again."""
    grid, walls = clew.Grid(map.walls, diagonal=True), map.walls.astype(np.uint8)
    taken = {end for ends in map.ends for end in ends}
    work = []
    for ends in map.ends[::2]:
        path = grid.shortest_path(*ends).path
        if (door := tuple(path[len(path) // 2].tolist())) not in taken:
            work += [(door, True, ends), (door, False, ends)]

    def ours() -> Iterator[float]:
        for door, shut, ends in work:
            grid[door] = clew.WALL if shut else 1
            yield grid.shortest_path(*ends).cost or np.inf

    def theirs() -> Iterator[float]:
        for door, shut, ends in work:
            walls[door] = shut
            yield (nano_astar.astar(walls, *ends) or (None, np.inf))[1]

    our_time, our_costs = best_time(lambda: [*ours()])
    their_time, their_costs = best_time(lambda: [*theirs()])
    require_close(our_costs, their_costs)
    return our_time / len(work) * 1e6, their_time / len(work) * 1e6


def weighted(data: Path) -> None:
    def ratio(map: Map, draw: Callable[[np.random.Generator, Shape], np.ndarray]) -> float:
        costs = draw(np.random.default_rng(1), map.walls.shape)
        costs = np.where(map.walls, np.inf, costs).astype(np.float32)
        ours, our_costs = time_clew(clew.Grid(costs=costs), map, passes=3)
        theirs, their_costs = time_pyastar(map, costs)
        require_close(our_costs, their_costs, within=1e-4)  # The peer adds in single precision.
        assert all(np.array(our_costs) <= np.array(their_costs) * (1 + 1e-12))
        return theirs / ours

    maps = load_maps(data)
    ratios = ((name, [ratio(map, draw) for map in maps]) for name, draw in COSTS.items())
    rows = ((name, *each, geometric_mean(each)) for name, each in ratios)
    table(["4-way costs: times faster than pyastar2d", *MAPS, "Mean"], rows)


def latency(data: Path) -> None:
    berlin = next(map for map in load_maps(data) if map.name.startswith("Berlin"))
    grid = clew.Grid(berlin.walls, diagonal=True)
    start, far = berlin.ends[-1]
    distances = clew.Grid(berlin.walls).field(start).distances
    near = tuple(np.argwhere(distances == 2)[0].tolist())
    near_cost = grid.shortest_path(start, near, method="dijkstra").cost
    shut_in = tuple(np.argwhere(np.isinf(distances) & ~berlin.walls)[0].tolist())

    def each(goal: Position, cost: float) -> float:
        seconds, results = best_time(lambda: [grid.shortest_path(start, goal) for _ in range(1000)])
        require_close((result.cost or np.inf for result in results), [cost] * len(results))
        return seconds * 1000

    def first(goal: Position, cost: float) -> float:
        seconds, result = best_time(
            lambda: clew.Grid(berlin.walls, diagonal=True).shortest_path(start, goal)
        )
        require_close([result.cost or np.inf], [cost])
        return seconds * 1000

    ends = np.array(berlin.ends * 100)

    def batch(threads: int) -> float:
        seconds, results = best_time(
            lambda: grid.shortest_path_many(ends[:, 0], ends[:, 1], threads=threads),
            passes=7,
            clock=time.perf_counter,
        )
        require_close((result.cost for result in results), berlin.lengths["eight_way"] * 100)
        return seconds * 1000

    alone, paired = batch(1), batch(2)
    rows = [
        ("A two-step query", each(near, near_cost), "µs"),
        ("An unreachable goal, after the first", each(shut_in, np.inf), "µs"),
        ("From array to first answer", first(far, berlin.lengths["eight_way"][-1]), "ms"),
        ("The same, to an unreachable goal", first(shut_in, np.inf), "ms"),
        ("10,000 queries on one thread", alone, "ms"),
        ("The same on two threads", alone / paired, "times faster"),
    ]
    table(["Berlin 1024, 8-way", "", ""], rows)


def command(data: Path) -> None:
    maze = Path(__file__).parent.parent / "examples" / "garden.txt"
    with tempfile.TemporaryDirectory() as cache:
        runs = [run(CLEW, "solve", maze, NUMBA_CACHE_DIR=cache) for _ in range(6)]
    moves = len(clew.load(maze).shortest_path(method="dijkstra").moves)
    assert all(f" {moves} moves" in each.output for each in runs)
    cold, *warm = (each.seconds for each in runs)
    rows = [
        ("The very first `clew solve`", cold),
        ("`clew solve` on a small maze", min(warm)),
        ("`clew --help`", min(run(CLEW, "--help").seconds for _ in range(5))),
    ]
    table(["Whole command", "Seconds"], rows)


ONE_QUERY = """
import sys, time, numpy as np, clew
side, kind = int(sys.argv[1]), sys.argv[2]
rng = np.random.default_rng(1)
walls = rng.integers(0, 10, (side, side), np.uint8) == 0
walls[:3, :3] = walls[-3:, -3:] = False
costs = rng.random(walls.shape, np.float32) + 1 if kind == "costs" else None
began = time.perf_counter()
grid = clew.Grid(walls, costs, diagonal=costs is None)
route = grid.shortest_path((0, 0), (side - 1, side - 1))
print(time.perf_counter() - began)
steps, entered = np.diff(route.path, axis=0), tuple(route.path[1:].T)
assert abs(steps).max() == 1 and (steps.sum(axis=0) == side - 1).all() and not walls[entered].any()
assert np.isclose(route.cost, (np.hypot(*steps.T) * (1 if costs is None else costs[entered])).sum())
"""


def scale(data: Path) -> None:
    def row(kind: str, label: str) -> Row:
        run(sys.executable, "-c", ONE_QUERY, 8, kind)  # Compiles.
        runs = [run(sys.executable, "-c", ONE_QUERY, side, kind) for side in sides]
        return label, *(f"{float(each.output):.2f} s, {each.megabytes:,.0f} MB" for each in runs)

    sides = (1024, 2048, 4096, 8192)
    kinds = {"walls": "8-way, a tenth walls", "costs": "4-way, with float costs too"}
    table(["Corner to corner, from the array", *map(str, sides)], map(row, kinds, kinds.values()))


if __name__ == "__main__":
    main({part.__name__: part for part in (uniform, weighted, latency, command, scale)})
