import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import command
from support.prepared import (
    assert_answers_as_dijkstra,
    is_prepared,
    no_plain_search,
    random_pairs,
    terrain,
)

import clew
from clew.cli.solving import scenarios
from clew.core import progress
from clew.core.limits import CLOCK
from clew.grid.grid import model_of
from clew.grid.query import preparing


def test_threads_make_the_same_tables():
    grids = [terrain(130, diagonal=True) for _ in range(2)]
    grids[0].prepare(threads=1)
    grids[1].prepare(threads=3)
    assert model_of(grids[0]).stored_preparations() == model_of(grids[1]).stored_preparations()
    assert_answers_as_dijkstra(grids[1])


def test_progress_is_told_and_shown(capsys, monkeypatch):
    shares = []
    terrain(30).prepare(progress=shares.append)
    assert len(shares) > 5 and shares == sorted(shares) and shares[0] > 0 and shares[-1] == 1
    monkeypatch.setattr(progress, "FIRST_WAIT", 0.001)
    terrain(100).prepare()
    assert capsys.readouterr() == ("", "")  # It is no terminal.
    terrain(100).prepare(progress=True)
    assert "Preparing the map (" in capsys.readouterr().err


@pytest.mark.parametrize("is_uniform", [False, True])
def test_a_timeout_loses_no_work(is_uniform, monkeypatch):
    """The clock ticks each time that it is read, so this stops every stage in turn."""
    monkeypatch.setattr(CLOCK, "now", itertools.count().__next__)
    grid, stops = clew.Grid(terrain(24).walls) if is_uniform else terrain(24), 0
    for stops in range(1000):
        try:
            grid.prepare(timeout=6)
            break
        except clew.Stopped:
            if stops == 3:
                grid[5:20, 12] = clew.WALL
            assert_answers_as_dijkstra(grid, 2)
    assert 10 < stops < 999
    expected = grid.shortest_path((0, 0), (23, 23), method="dijkstra").cost
    with no_plain_search():
        assert grid.shortest_path((0, 0), (23, 23)).cost == expected


def test_ctrl_c_leaves_the_grid_sound():
    def interrupt(share):
        if share > 0.3:
            raise KeyboardInterrupt

    grid = terrain(30)
    with pytest.raises(KeyboardInterrupt):
        grid.prepare(progress=interrupt)
    assert not is_prepared(grid)
    grid.prepare()
    assert repr(grid) == "<Grid 30x30, 4-way, prepared>"
    assert_answers_as_dijkstra(grid)


def test_an_edit_need_not_wait_for_it():
    grid, cells = terrain(30), itertools.product(range(5, 25), repeat=2)
    with ThreadPoolExecutor(1) as pool:
        grid.prepare(progress=lambda _: pool.submit(grid.__setitem__, next(cells), 20).result(30))
    assert is_prepared(grid)
    assert_answers_as_dijkstra(grid)


@pytest.mark.parametrize(
    "options",
    [
        {"size": 0},
        {"size": [2]},
        {"threads": 0},
        {"threads": 1.5},
        {"timeout": -1},
        {"progress": "yes"},
    ],
)
def test_bad_options(options):
    with pytest.raises(clew.InputError, match=next(iter(options))):
        terrain(8).prepare(**options)


def test_maps_that_are_too_large_or_have_no_room(monkeypatch):
    clew.Grid(np.ones((3, 3))).prepare()
    clew.Grid(np.ones((3, 3)), hex="odd-r").prepare()
    terrain(8).prepare(size=20)
    monkeypatch.setattr(preparing, "MOST_CELLS", 50)
    with pytest.raises(clew.InputError, match="at most 50 can be prepared"):
        terrain(10).prepare()


def test_only_a_batch_that_repays_it_prepares():
    grid = terrain(100)
    starts, goals = random_pairs(grid, 5000)
    expected = [each.cost for each in grid.shortest_path_many(starts[:300], goals[:300])]
    grid.shortest_path_many(starts, starts)
    grid.shortest_path_many(starts, goals, timeout=0)
    assert not is_prepared(grid)
    results = grid.shortest_path_many(starts, goals, threads=2)
    assert is_prepared(grid) and [each.cost for each in results[:300]] == expected
    with no_plain_search(), ThreadPoolExecutor(2) as pool:
        results = grid.shortest_path_many(starts[:300], goals[:300], executor=pool)
    assert [each.cost for each in results] == expected


def test_a_scenario_file_is_judged_as_a_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(scenarios, "QUERIES_AT_ONCE", 100)
    for name in ("PER_QUERY", "PER_PREPARATION", "PER_CORNER"):
        monkeypatch.setattr(preparing, name, 0)
    grid = clew.Grid(terrain(30).walls, diagonal=True)
    rows = "\n".join("".join(".@"[wall] for wall in row) for row in grid.walls.tolist())
    (tmp_path / "a.map").write_text(f"type octile\nheight 30\nwidth 30\nmap\n{rows}\n")
    starts, goals = random_pairs(grid, 400)
    lines = (
        f"0 a.map 30 30 {a[1]} {a[0]} {b[1]} {b[0]} 0" for a, b in zip(starts, goals, strict=True)
    )
    (tmp_path / "a.scen").write_text("version 1\n" + "\n".join(lines))
    expected = [grid.shortest_path(*ends).cost for ends in zip(starts, goals, strict=True)]
    monkeypatch.setattr("clew.grid.query.batch._answer_many", None)
    _, answers = command.answers("solve", tmp_path / "a.scen")
    assert [each.get("cost") for each in answers] == pytest.approx(expected)
