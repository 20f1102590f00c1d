import csv

import numpy as np
import pytest
from support.oracle import check_long_path

import clew

MAPS = ["den520d", "brc202d", "Aftershock", "Berlin_0_1024", "maze512-8-0", "random512-10-0"]


def walls_of(path):
    return np.array([[cell != "." for cell in row] for row in path.read_text().split()[7:]])


@pytest.mark.parametrize("name", [*MAPS, "arena"])
def test_every_scenario(data, name):
    walls = walls_of(data / f"grids/{name}.map")
    lines = (data / f"grids/{name}.map.scen").read_text().strip().splitlines()[1:]
    scenarios = clew.load(data / f"grids/{name}.map.scen")
    results = scenarios.grid.shortest_path_many(scenarios.starts, scenarios.goals, threads=2)
    for line, result in zip(lines, results, strict=True):
        start_x, start_y, goal_x, goal_y, length = map(float, line.split()[4:])
        assert result.path[[0, -1]].tolist() == [[start_y, start_x], [goal_y, goal_x]]
        assert check_long_path(walls, result.path, True) == pytest.approx(result.cost)
        assert result.cost == pytest.approx(length, rel=1e-5)


@pytest.mark.parametrize("name", MAPS)
@pytest.mark.parametrize("method", [None, "astar"])
@pytest.mark.parametrize(("diagonal", "column"), [(False, "four_way"), (True, "eight_way")])
def test_reference_queries(data, name, method, diagonal, column):
    walls = walls_of(data / f"grids/{name}.map")
    grid = clew.load(data / f"grids/{name}.map", diagonal=diagonal)
    with (data / f"grids/{name}.queries.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            ends = [[int(row[f"{end}_row"]), int(row[f"{end}_col"])] for end in ("start", "goal")]
            result = grid.shortest_path(*ends, method=method)
            assert result.path[[0, -1]].tolist() == ends
            assert check_long_path(walls, result.path, diagonal) == pytest.approx(result.cost)
            assert result.cost == pytest.approx(float(row[column]), abs=1e-6)
