"""Shortest paths on the six public maps, beside nano-astar and pyastar2d."""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from itertools import starmap
from pathlib import Path

import nano_astar
import numpy as np
import pyastar2d
from measure import (
    CLEW,
    MAPS,
    Map,
    Position,
    T,
    best_time,
    geometric_mean,
    in_turns,
    load_maps,
    main,
    require_close,
    run,
    table,
)
from natural import PLANNERS, excess, true_lengths

import clew

Row = Sequence[object]
Shape = tuple[int, ...]
Work = Callable[[], list[T]]

GAME_AND_CITY = 4  # The first maps.
EDITED = ("`shortest_path`", "`any_angle_path`", 'Detour, `polish="shortcut"`')
COSTS: dict[str, Callable[[np.random.Generator, Shape], np.ndarray]] = {
    "integers 1 to 9": lambda rng, shape: rng.integers(1, 10, shape),
    "floats 1 to 9": lambda rng, shape: rng.uniform(1, 9, shape),
    "floats 1 to 1.05": lambda rng, shape: rng.uniform(1, 1.05, shape),
    "floats 1 to 9, one in 1,000 at 1e6": lambda rng, shape: np.where(
        rng.random(shape) < 0.001, 1e6, rng.uniform(1, 9, shape)
    ),
}


def eight_way(data: Path) -> None:
    """Every planner in one run, so that all are set against one timing of the peer."""
    maps = load_maps(data)
    nano, *timings = zip(*map(time_planners, maps), strict=True)
    speed_table("8-way", nano, dict(zip(PLANNERS, timings, strict=True)))


def edited(data: Path) -> None:
    nano, *timings = zip(*map(time_edits, load_maps(data)), strict=True)
    speed_table("8-way, after an edit", nano, dict(zip(EDITED, timings, strict=True)))


def speed_table(title: str, peer: Sequence[float], planners: dict[str, Sequence[float]]) -> None:
    def row(name: str, times: Sequence[float]) -> Row:
        ratios = [theirs / ours for theirs, ours in zip(peer, times, strict=True)]
        return name, *times, geometric_mean(ratios[:GAME_AND_CITY]), geometric_mean(ratios)

    header = [f"{title}: microseconds a query", *MAPS, "Speed, first four", "Speed, all six"]
    table(header, starmap(row, ({"nano-astar": peer} | planners).items()))


def each_query(map: Map, plan: Callable[..., T], *given: object, **options: object) -> Work[T]:
    return lambda: [plan(*given, *ends, **options) for ends in map.ends]


def time_planners(map: Map) -> list[float]:
    """Microseconds a query for nano-astar, and then for each planner."""
    grid = clew.Grid(map.walls, diagonal=True)
    optima = true_lengths(grid, map)
    peer = each_query(map, nano_astar.astar, map.walls.astype(np.uint8))
    timings = in_turns(peer, *(each_query(map, plan, grid) for plan in PLANNERS.values()))
    theirs, stepwise, exact, *detours = (answers for _, answers in timings)
    require_close((cost for _, cost in theirs), map.lengths["eight_way"])
    require_close((result.cost for result in stepwise), map.lengths["eight_way"])
    require_close((result.cost for result in exact), optima)
    for results in (exact, *detours):
        excess(map, results, optima)
    return [seconds / len(map.ends) * 1e6 for seconds, _ in timings]


def time_edits(map: Map) -> list[float]:
    """Before each query, a cell in the middle of its route is walled up, or opened again."""
    grid, walls = clew.Grid(map.walls, diagonal=True), map.walls.astype(np.uint8)
    taken = {end for ends in map.ends for end in ends}
    work = []
    for ends in map.ends[::2]:
        path = grid.shortest_path(*ends).path
        if (door := tuple(path[len(path) // 2].tolist())) not in taken:
            work += [(door, True, ends), (door, False, ends)]

    def ours(plan: Callable[..., clew.Result], grid: clew.Grid) -> list[float]:
        costs = []
        for door, shut, ends in work:
            grid[door] = clew.WALL if shut else 1
            costs.append(plan(grid, *ends).cost or np.inf)
        return costs

    def theirs() -> list[float]:
        costs = []
        for door, shut, ends in work:
            walls[door] = shut
            costs.append((nano_astar.astar(walls, *ends) or (None, np.inf))[1])
        return costs

    # Each has a grid of its own, and so repairs only the tables that it needs.
    planners = (partial(ours, PLANNERS[name], copy(grid)) for name in EDITED)
    timings = in_turns(theirs, *planners)
    peer, stepwise, exact, detour = (np.array(costs) for _, costs in timings)
    require_close(stepwise, peer)
    assert (exact <= np.minimum(stepwise, detour) + 1e-9).all()
    assert (np.isinf(exact) == np.isinf(peer)).all() and (np.isinf(detour) == np.isinf(peer)).all()
    return [seconds / len(work) * 1e6 for seconds, _ in timings]


def four_way(data: Path) -> None:
    def timed(map: Map) -> tuple[float, float]:
        ones = np.where(map.walls, np.inf, 1).astype(np.float32)
        walls = map.walls.astype(np.uint8)
        (ours, results), (nano, found), (pyastar, paths) = in_turns(
            each_query(map, clew.Grid(map.walls).shortest_path),
            each_query(map, nano_astar.astar, walls, heuristic="manhattan", diagonal=False),
            each_query(map, pyastar2d.astar_path, ones),
        )
        require_close((result.cost for result in results), map.lengths["four_way"])
        require_close((cost for _, cost in found), map.lengths["four_way"])
        require_close((len(path) - 1 for path in paths), map.lengths["four_way"])
        return ours / len(map.ends) * 1e6, min(nano, pyastar) / len(map.ends) * 1e6

    ours, theirs = zip(*map(timed, load_maps(data)), strict=True)
    ratios = [slow / fast for slow, fast in zip(theirs, ours, strict=True)]
    rows = [
        ("clew", *ours, ""),
        ("The faster of nano-astar and pyastar2d", *theirs, ""),
        ("Times faster", *ratios, geometric_mean(ratios)),
    ]
    table(["4-way: microseconds a query", *MAPS, "Mean"], rows)


def weighted(data: Path) -> None:
    def ratio(map: Map, draw: Callable[[np.random.Generator, Shape], np.ndarray]) -> float:
        costs = draw(np.random.default_rng(1), map.walls.shape)
        costs = np.where(map.walls, np.inf, costs).astype(np.float32)
        (ours, results), (theirs, paths) = in_turns(
            each_query(map, clew.Grid(costs=costs).shortest_path),
            each_query(map, pyastar2d.astar_path, costs),
            passes=3,
        )
        our_costs = np.array([result.cost for result in results])
        their_costs = np.array([costs[tuple(path[1:].T)].sum(dtype=float) for path in paths])
        require_close(our_costs, their_costs, within=1e-4)  # The peer adds in single precision.
        assert all(our_costs <= their_costs * (1 + 1e-12))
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


def precompile(data: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (run(CLEW, "precompile", NUMBA_CACHE_DIR=cache).seconds for _ in range(2))
    table(["`clew precompile`", "Seconds"], [("With an empty cache", cold), ("Again", warm)])


ONE_QUERY = """
import sys, time, numpy as np, clew
side, kind = int(sys.argv[1]), sys.argv[2]
rng = np.random.default_rng(1)
walls = rng.integers(0, 10, (side, side), np.uint8) == 0
walls[:3, :3] = walls[-3:, -3:] = False
costs = rng.random(walls.shape, np.float32) + 1 if kind == "costs" else None
began = time.process_time()
grid = clew.Grid(walls, costs, diagonal=costs is None)
route = grid.shortest_path((0, 0), (side - 1, side - 1))
print(time.process_time() - began)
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
    parts = eight_way, edited, four_way, weighted, latency, command, precompile, scale
    main({part.__name__: part for part in parts})
