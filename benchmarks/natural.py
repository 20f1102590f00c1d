"""How long the routes of the detour planner are, and how soon a first one comes.

`grids.py` times these planners beside nano-astar.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from measure import Ends, Map, best_time, load_maps, main, require_close, table
from scipy import ndimage

import clew

PLANNERS: dict[str, Callable[..., clew.Result]] = {
    "`shortest_path`": clew.Grid.shortest_path,
    "`any_angle_path`": clew.Grid.any_angle_path,
    'Detour, `polish="none"`': partial(clew.Grid.find_path, polish="none"),
    'Detour, `polish="shortcut"`': partial(clew.Grid.find_path, polish="shortcut"),
    'Detour, `polish="repeat"`': partial(clew.Grid.find_path, polish="repeat"),
}


def lengths(data: Path) -> None:
    maps = [*load_maps(data), *generated_maps(seed=100)]
    grids = [clew.Grid(map.walls, diagonal=True) for map in maps]
    optima = [*map(true_lengths, grids, maps)]

    def cell(plan: Callable[..., clew.Result], index: int) -> str:
        results = [plan(grids[index], *ends) for ends in maps[index].ends]
        over = 100 * excess(maps[index], results, optima[index])
        return f"{over.mean():.2f} ({over.max():.1f})"

    plans = {name: plan for name, plan in PLANNERS.items() if plan != clew.Grid.any_angle_path}
    rows = (
        (map.name, *(cell(plan, index) for plan in plans.values()))
        for index, map in enumerate(maps)
    )
    table(["Percent over the shortest line: mean (worst)", *plans], rows)


def generated_maps(seed: int, side: int = 1024) -> list[Map]:
    """Large, winding obstacles, cut from smooth noise, with 100 queries between connected cells."""
    rng = np.random.default_rng(seed)

    def noise(blur: float) -> np.ndarray:
        field = ndimage.gaussian_filter(rng.normal(size=(side, side)), blur)
        return field / field.std()

    def with_queries(name: str, walls: np.ndarray) -> Map:
        labels = ndimage.label(~walls)[0]
        places = np.argwhere(labels == np.bincount(labels[~walls]).argmax())
        pairs = rng.choice(places, (100, 2)).tolist()
        return Map(name, walls, [(tuple(start), tuple(goal)) for start, goal in pairs], {})

    return [
        with_queries("Generated: lakes", noise(20) + 0.15 * noise(3) > 0.3),
        with_queries("Generated: ridges", (abs(noise(30)) < 0.2) & (noise(20) < 0.8)),
    ]


def excess(map: Map, results: Sequence[clew.Result], optima: Sequence[float]) -> np.ndarray:
    """By what share each route is too long, once it is checked."""
    for result, ends in zip(results, map.ends, strict=True):
        require_walkable(map.walls, result, ends)
    shares = np.array([result.cost for result in results]) / optima - 1
    assert shares.min() > -1e-9
    return shares


def true_lengths(grid: clew.Grid, map: Map) -> list[float]:
    """Between centres. The reference lengths, which are between corners, vouch for the planner."""
    for ends, length in zip(map.ends, map.lengths.get("any_angle", ()), strict=False):
        if not math.isnan(length):
            require_close([grid.any_angle_path(*ends, anchor="corner").cost], [length])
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
    main({part.__name__: part for part in (lengths, from_scratch)})
