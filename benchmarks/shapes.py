"""Hexes, voxels, portals, movement ranges and blocked cells, beside w9, tcod and dijkstra3d."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import dijkstra3d
import numpy as np
import tcod.path
from measure import (
    MAPS,
    best_time,
    geometric_mean,
    in_turns,
    load_maps,
    main,
    require_close,
    run,
    table,
)
from w9_pathfinding import envs, pf

import clew

Row = Sequence[object]
Ends = list[tuple[tuple[int, ...], tuple[int, ...]]]

CORNER_TO_CORNER = """
import numpy as np, clew
costs = {}
print(clew.Grid(costs=costs, diagonal={}).shortest_path((0, 0, 0), (255, 255, 255)).cost)
"""


def in_turn(works: Sequence[Callable[[], Any]], passes: int = 3) -> tuple[Sequence[float], ...]:
    """The best times, and the answers."""
    return tuple(zip(*in_turns(*works, passes=passes), strict=True))


def random_ends(rng: np.random.Generator, free: np.ndarray, count: int) -> Ends:
    pairs = rng.choice(np.argwhere(free), (count, 2)).tolist()
    return [(tuple(start), tuple(goal)) for start, goal in pairs]


def routes(grid: clew.Grid, ends: Ends, **options: Any) -> list[float]:
    return [grid.shortest_path(*pair, **options).cost or 0.0 for pair in ends]


def cost_of(costs: np.ndarray, path: Any) -> float:
    """Of a peer's path, which begins with the start."""
    path = np.array(path, int).reshape(-1, costs.ndim)
    lengths = np.linalg.norm(np.diff(path, axis=0), axis=1) if costs.ndim == 3 else 1
    return float((costs[tuple(path[1:].T)] * lengths).sum())


def hex_row(name: str, costs: np.ndarray) -> Row:
    """A cost of 0 is a wall, as tcod has it."""
    ends = random_ends(np.random.default_rng(1), costs > 0, 100)
    grid = clew.Grid(costs == 0, costs, hex="odd-r")
    world = envs.HexGrid(np.where(costs, costs, -1).tolist(), layout=envs.HexLayout.odd_r)
    graph = tcod.path.CustomGraph(costs.shape)
    for parity in (0, 1):
        rows = np.zeros(costs.shape, np.int8)
        rows[parity::2] = 1
        for step in (
            (0, -1),
            (0, 1),
            *((down, parity - left) for down in (-1, 1) for left in (0, 1)),
        ):
            graph.add_edge(step, 1, cost=costs, condition=rows)
    graph.set_heuristic(cardinal=1, diagonal=1)

    def by_w9(finder: Any) -> list[Any]:
        return [finder.find_path(start[::-1], goal[::-1]) for start, goal in ends]

    def by_tcod(start: tuple[int, ...], goal: tuple[int, ...]) -> Any:
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(start)
        return finder.path_to(goal)

    (ours, *theirs), (found, *paths) = in_turn(
        [
            partial(routes, grid, ends),
            partial(by_w9, pf.AStar(world)),
            partial(by_w9, pf.BiAStar(world)),
            lambda: [by_tcod(*pair) for pair in ends],
        ]
    )
    for listed, order in zip(paths, (-1, -1, 1), strict=True):
        require_close(found, (cost_of(costs, [at[::order] for at in path]) for path in listed))
    return name, *(each / len(ends) * 1e6 for each in (ours, *theirs)), min(theirs) / ours


def hexes(_: Path) -> None:
    rng = np.random.default_rng(0)
    costs = rng.integers(1, 10, (128, 128))
    maps = {"1 to 9": costs, "1 to 9, a fifth walls": costs * (rng.random(costs.shape) > 0.2)}
    header = "128 x 128 hexes: µs a route", "clew", "w9, A*", "w9, bidirectional", "tcod"
    table([*header, "Times the fastest"], map(hex_row, maps, maps.values()))


def voxel_row(name: str, costs: np.ndarray, ways: int) -> Row:
    ends = random_ends(np.random.default_rng(1), costs > 0, 20 if ways == 6 else 8)
    grid, field = clew.Grid(costs=costs, diagonal=ways == 26), np.asfortranarray(costs)
    rule = {"connectivity": ways} | ({"anisotropy": (1, 1, 1)} if ways == 26 else {})

    def by_peer(**options: bool) -> list[Any]:
        return [dijkstra3d.dijkstra(field, *pair, **rule, **options) for pair in ends]

    peers = [by_peer, partial(by_peer, compass=True), partial(by_peer, bidirectional=ways == 6)]
    (ours, *theirs), (found, *paths) = in_turn([partial(routes, grid, ends), *peers])
    totals = [[cost_of(costs, path) for path in listed] for listed in paths]
    if ways == 6:  # With diagonals, some of the peer's routes cost a little more.
        require_close(found, totals[0], 1e-5)
    assert (np.array(found) <= np.min(totals, axis=0) * (1 + 1e-5)).all()
    times = (each * 1e3 / len(ends) for each in (ours, *theirs))
    return f"{name}, {ways}-way", *times, min(theirs) / ours


def voxels(_: Path) -> None:
    rng, shape = np.random.default_rng(0), (64, 64, 64)
    whole, fractions = rng.integers(1, 10, shape, np.uint8), rng.uniform(1, 9, shape).astype("f4")
    cases = ("integers", whole, 6), ("floats", fractions, 6), ("floats", fractions, 26)
    header = "64³ voxels, costs 1 to 9: ms a route", "clew", "dijkstra3d", "compass"
    table([*header, "bidirectional", "Times the fastest"], (voxel_row(*case) for case in cases))


def memory(_: Path) -> None:
    def rows() -> Iterator[Row]:
        for name, costs in {
            "`uint8`": "np.random.default_rng(0).integers(1, 10, (256,) * 3, np.uint8)",
            "`float32`": "np.random.default_rng(0).random((256,) * 3, np.float32); costs += 1",
        }.items():
            done = run(sys.executable, "-c", CORNER_TO_CORNER.format(costs, False))
            yield name, done.seconds, done.megabytes

    table(["256³ voxels, corner to corner, with the array", "Seconds", "MB"], rows())


def portal_row(name: str, costs: np.ndarray, diagonal: bool) -> Row:
    rng = np.random.default_rng(1)
    plain, linked = (clew.Grid(costs=costs, diagonal=diagonal) for _ in range(2))
    for pair in random_ends(rng, costs < math.inf, 100):
        linked.link(*pair, 1, both_ways=True)
    ends = random_ends(rng, costs < math.inf, 20)
    works = [partial(routes, plain, ends, method="dijkstra"), partial(routes, linked, ends)]
    works += [partial(grid.field, ends[0][0]) for grid in (plain, linked)]
    seconds, (_, found, *_) = in_turn(works)
    require_close(found, routes(linked, ends, method="dijkstra"))
    milliseconds = (each * 1e3 / len(ends) for each in seconds[:2])
    return name, *milliseconds, seconds[1] / seconds[0], seconds[3] / seconds[2]


def portals(_: Path) -> None:
    rng = np.random.default_rng(0)
    walls = np.where(rng.random((512, 512)) < 0.1, math.inf, 1)
    cases = [
        ("A tenth walls, 4-way", walls, False),
        ("The same, 8-way", walls, True),
        ("With costs of 1 to 9, 4-way", walls * rng.integers(1, 10, walls.shape), False),
    ]
    header = "512 x 512: ms a route", "Plain Dijkstra", "With 100 portals", "Ratio"
    table([*header, "Ratio for a whole field"], (portal_row(*case) for case in cases))


def reach(_: Path) -> None:
    def micros(side: int, options: dict[str, Any]) -> float:
        grid = clew.Grid(np.zeros((side, side), bool), **options)
        starts = [*map(tuple, np.random.default_rng(0).integers(8, side - 8, (300, 2)).tolist())]
        seconds, _ = best_time(lambda: [len(grid.reach(at, 6).cells) for at in starts], 15)
        return seconds / len(starts) * 1e6

    shapes = {"4-way": {}, "8-way": {"diagonal": True}, "Hexes": {"hex": "odd-r"}}
    table(
        ["`reach` with a budget of 6 on open ground: µs", "64 x 64", "512 x 512", "4096 x 4096"],
        ([name, *(micros(side, shapes[name]) for side in (64, 512, 4096))] for name in shapes),
    )


def blocked(data: Path) -> None:
    def ratio(walls: np.ndarray, ends: Ends, diagonal: bool, is_on_route: bool) -> float:
        rng, grid = np.random.default_rng(0), clew.Grid(walls, diagonal=diagonal)
        free, crowds = np.argwhere(~walls), []
        for pair in ends:
            cells, path = rng.choice(free, 50), grid.shortest_path(*pair).path
            if is_on_route and len(path) > 2:
                cells[:10] = rng.choice(path[1:-1], 10)
            crowds.append([*map(tuple, cells.tolist())])

        def among(**options: str) -> list[float]:
            return [
                grid.shortest_path(*pair, blocked=crowd, **options).cost or 0.0
                for pair, crowd in zip(ends, crowds, strict=True)
            ]

        (plain, slower), (_, found) = in_turn([partial(routes, grid, ends), among], 5)
        require_close(found, among(method="astar"))
        return slower / plain

    def rows() -> Iterator[Row]:
        maps = load_maps(data)
        for name, *case in [
            ("8-way, at random", True, False),
            ("8-way, ten on the route", True, True),
            ("4-way, at random", False, False),
        ]:
            ratios = [ratio(each.walls, each.ends, *case) for each in maps]
            yield name, *ratios, geometric_mean(ratios)

    table(["50 blocked cells: times the plain query's time", *MAPS, "Mean"], rows())


if __name__ == "__main__":
    main({part.__name__: part for part in (hexes, voxels, memory, portals, reach, blocked)})
