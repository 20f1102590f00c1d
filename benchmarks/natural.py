"""The detour planner and any-angle paths on the six public maps, beside nano-astar."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from grids import checked, time_nano
from measure import (
    MAPS,
    Ends,
    Map,
    best_time,
    geometric_mean,
    load_maps,
    main,
    require_close,
    table,
)

import clew

GAME_AND_CITY = 4  # The first maps.
PLANNERS: dict[str, Callable[..., clew.Result]] = {
    "`shortest_path`, 8-way": clew.Grid.shortest_path,
    "`any_angle_path`": clew.Grid.any_angle_path,
    'Detour, `polish="none"`': partial(clew.Grid.find_path, polish="none"),
    'Detour, `polish="shortcut"`': partial(clew.Grid.find_path, polish="shortcut"),
    'Detour, `polish="repeat"`': partial(clew.Grid.find_path, polish="repeat"),
}


def planners(data: Path) -> None:
    maps = load_maps(data)
    grids = [clew.Grid(map.walls, diagonal=True) for map in maps]
    optima = [*map(true_lengths, grids, maps)]
    peer = [checked(time_nano(map, True), map.lengths["eight_way"]) for map in maps]

    def measure(plan: Callable[..., clew.Result], index: int) -> tuple[float, ...]:
        """Microseconds a query, and the mean and the worst percentage over the optimum."""
        grid, queries = grids[index], maps[index].ends
        plan(grid, *queries[0])
        passes = 1 if getattr(plan, "keywords", {}).get("polish") == "repeat" else 5
        seconds, results = best_time(lambda: [plan(grid, *ends) for ends in queries], passes)
        for result, ends in zip(results, queries, strict=True):
            require_walkable(maps[index].walls, result, ends)
        excess = np.array([result.cost for result in results]) / optima[index] - 1
        assert excess.min() > -1e-9
        return seconds / len(queries) * 1e6, 100 * abs(excess.mean()), 100 * excess.max()

    def rows() -> Iterator[Sequence[object]]:
        yield "nano-astar, 8-way", *peer, 1, 1
        for name, plan in PLANNERS.items():
            figures = [measure(plan, index) for index in range(len(maps))]
            ratios = [theirs / ours for theirs, (ours, *_) in zip(peer, figures, strict=True)]
            cells = [f"{time:,.0f}; +{mean:.1f}% ({worst:.0f}%)" for time, mean, worst in figures]
            yield name, *cells, geometric_mean(ratios[:GAME_AND_CITY]), geometric_mean(ratios)

    means = ["Speed, first four", "Speed, all six"]
    table(["Microseconds; mean (worst) length over the optimum", *MAPS, *means], rows())


def true_lengths(grid: clew.Grid, map: Map) -> list[float]:
    """Between centres. The reference lengths, which are between corners, vouch for the planner."""
    known = zip(map.ends, map.lengths["any_angle"], strict=True)
    queries, lengths = zip(*(pair for pair in known if not math.isnan(pair[1])), strict=True)
    require_close((grid.any_angle_path(*ends, anchor="corner").cost for ends in queries), lengths)
    return [grid.any_angle_path(*ends).cost for ends in map.ends]


def require_walkable(walls: np.ndarray, result: clew.Result, ends: Ends) -> None:
    """Its legs join the ends and add up to its cost, and its path keeps off the walls."""
    for line in (result.waypoints, result.path):
        assert (line[[0, -1]] == ends).all()
    require_close([result.cost], [np.hypot(*np.diff(result.waypoints, axis=0).T).sum()])
    assert abs(np.diff(result.path, axis=0)).max(initial=0) <= 1
    assert not walls[tuple(result.path.T)].any()


def from_scratch(data: Path) -> None:
    berlin = next(map for map in load_maps(data) if map.name.startswith("Berlin"))
    maze, corners = clew.maze.generate(1000, 1000, seed=1).to_grid().walls, ((1, 1), (1999, 1999))

    def first(walls: np.ndarray, plan: Callable[..., clew.Result], ends: Ends) -> float:
        seconds, result = best_time(lambda: plan(clew.Grid(walls), *ends))
        require_walkable(walls, result, ends)
        return seconds * 1000

    rows = (
        (name, first(berlin.walls, plan, berlin.ends[-1]), first(maze, plan, corners))
        for name, plan in [*PLANNERS.items()][1:4]
    )
    table(["Milliseconds from array to first answer", "Berlin 1024", "A 2001 x 2001 maze"], rows)


if __name__ == "__main__":
    main({part.__name__: part for part in (planners, from_scratch)})
