"""Prepared maps: queries, preparation and memory on the six public maps, beside C++ peers."""

import gc
import pickle
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import nano_astar
import numpy as np
import pyastar2d
from grids import each_query
from measure import (
    MAPS,
    Map,
    best_time,
    geometric_mean,
    in_turns,
    load_maps,
    main,
    require_close,
    table,
)

import clew

Figures = dict[str, float]


def print_figures(title: str, figures: list[Figures]) -> None:
    rows = ([name, *(each[name] for each in figures)] for name in figures[0])
    table([title, *MAPS, "Mean"], ([*row, geometric_mean(row[1:])] for row in rows))


def terrain_of(map: Map) -> np.ndarray:
    costs = np.random.default_rng(1).integers(1, 10, map.walls.shape)
    return np.where(map.walls, np.inf, costs).astype(np.float32)


def prepared(make: Callable[[], clew.Grid], map: Map) -> tuple[clew.Grid, float, float]:
    """A prepared grid, the seconds that it took, and the bytes that it added for each free cell."""
    grid = make()
    grid.prepare(threads=1, progress=False)  # Compiles.
    grid.shortest_path(*map.ends[-1])
    grid = make()
    seconds, _ = best_time(lambda: grid.prepare(threads=1, progress=False), 1)
    grid = make()
    tracemalloc.start()
    grid.prepare(threads=1, progress=False)
    grid.shortest_path(*map.ends[-1])
    gc.collect()
    added, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return grid, seconds, added / np.count_nonzero(~map.walls)


def terrain(data: Path) -> None:
    def figures(map: Map) -> Figures:
        costs = terrain_of(map)
        grid, seconds, memory = prepared(lambda: clew.Grid(costs=costs), map)
        (ours, results), (theirs, paths) = in_turns(
            each_query(map, grid.shortest_path),
            each_query(map, pyastar2d.astar_path, costs),
            passes=3,
        )
        optima = [costs[tuple(path[1:].T)].sum(dtype=float) for path in paths]
        assert [result.cost for result in results] == optima
        assert [costs[tuple(result.path[1:].T)].sum(dtype=float) for result in results] == optima
        return {
            "pyastar2d, µs a query": theirs / len(paths) * 1e6,
            "clew, prepared": ours / len(paths) * 1e6,
            "Times faster": theirs / ours,
            "Seconds to prepare": seconds,
            "The same, in the peer's queries": seconds / theirs * len(paths),
            "Bytes a free cell": memory,
        }

    print_figures("4-way, costs 1 to 9", [*map(figures, load_maps(data))])


def uniform(data: Path) -> None:
    def figures(map: Map) -> Figures:
        grid, seconds, memory = prepared(lambda: clew.Grid(map.walls, diagonal=True), map)
        (ours, results), (plain, _), (theirs, found) = in_turns(
            each_query(map, grid.shortest_path),
            each_query(map, clew.Grid(map.walls, diagonal=True).shortest_path),
            each_query(map, nano_astar.astar, map.walls.astype(np.uint8)),
        )
        require_close((cost for _, cost in found), map.lengths["eight_way"])
        require_close((result.cost for result in results), map.lengths["eight_way"])
        assert not any(map.walls[tuple(result.path.T)].any() for result in results)
        return {
            "nano-astar, µs a query": theirs / len(found) * 1e6,
            "clew, unprepared": plain / len(found) * 1e6,
            "clew, prepared": ours / len(found) * 1e6,
            "Times faster than nano-astar": theirs / ours,
            "Seconds to prepare": seconds,
            "Bytes a free cell": memory,
        }

    print_figures("8-way, uniform", [*map(figures, load_maps(data))])


def upkeep(data: Path) -> None:
    def figures(map: Map) -> Figures:
        costs = terrain_of(map)

        def wall_time(threads: int) -> float:
            def work() -> None:
                clew.Grid(costs=costs).prepare(threads=threads, progress=False)

            return best_time(work, 2, time.perf_counter)[0]

        grid, plain = clew.Grid(costs=costs), clew.Grid(costs=costs)
        grid.prepare(progress=False)
        stored = pickle.dumps(grid)
        loading, loaded = best_time(lambda: pickle.loads(stored), 2)
        assert "prepared" in repr(loaded)
        taken = {end for ends in map.ends for end in ends}
        route = grid.shortest_path(*map.ends[-1]).path.tolist()
        door = next(tuple(cell) for cell in route[len(route) // 2 :] if tuple(cell) not in taken)

        def gain_with(cost: float) -> float:
            grid[door] = plain[door] = cost
            (ours, results), (theirs, expected) = in_turns(
                each_query(map, grid.shortest_path), each_query(map, plain.shortest_path), passes=2
            )
            assert [result.cost for result in results] == [result.cost for result in expected]
            return theirs / ours

        return {
            "Preparing on two threads, times faster": wall_time(1) / wall_time(2),
            "Pickled, bytes a free cell": len(stored) / np.count_nonzero(~map.walls),
            "Seconds to unpickle": loading,
            "Times faster than unprepared": gain_with(costs[door]),
            "The same with a cell of the last route walled up": gain_with(clew.WALL),
            "The same with that cell made cheaper": gain_with(0.5),
        }

    print_figures("4-way, costs 1 to 9", [*map(figures, load_maps(data))])


if __name__ == "__main__":
    main({part.__name__: part for part in (terrain, uniform, upkeep)})
