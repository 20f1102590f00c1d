import numpy as np
import pytest
from oracle import drawn

import clew
from clew.search.limits import CLOCK

SEARCHES = [{}, {"method": "bfs"}, {"fewest_turns": True}, {"nearest": True}]


@pytest.mark.parametrize("options", SEARCHES)
def test_max_nodes_is_exact(options):
    grid = drawn("S.#../.##.#/....G")
    needed = grid.shortest_path(**options).stats.expanded
    assert grid.shortest_path(max_nodes=10 * needed, **options)
    stopped = grid.shortest_path(max_nodes=2, **options)
    assert (stopped.status, stopped.path, stopped.stats.expanded) == ("stopped", None, 2)
    assert not stopped


def test_a_search_may_use_all_its_nodes():
    grid = drawn("S.#../.##.#/....G")
    assert grid.shortest_path(max_nodes=grid.shortest_path().stats.expanded)


def test_limits_on_batches_and_fields():
    grid = drawn("S.#../.##.#/....G")
    starts = [(2, 3), (0, 1)]
    assert [r.status for r in grid.shortest_path_many(starts, (2, 4), max_nodes=3)] == [
        "found",
        "stopped",
    ]
    assert {r.status for r in grid.shortest_path_many(starts, (2, 4), timeout=0)} == {"stopped"}
    with pytest.raises(clew.Stopped) as stop:
        grid.field(max_nodes=4)
    assert stop.value.stats.expanded == 4


def walled_off():
    walls = np.random.default_rng(9).random((1500, 1500)) < 0.002
    walls[:2, :2] = walls[-2:, -2:] = False
    walls[-3, -3:] = walls[-3:, -3] = True
    return clew.Grid(walls), (0, 0), (1499, 1499)


@pytest.mark.parametrize("options", SEARCHES)
def test_a_timeout_at_any_moment_leaves_the_grid_sound(options, monkeypatch):
    """The clock ticks each time that it is read, so this stops every stage in turn."""
    ticks = iter(range(10**9))
    monkeypatch.setattr(CLOCK, "now", lambda: next(ticks))
    grid, start, goal = walled_off()
    statuses = [grid.shortest_path(start, goal, timeout=2**n, **options).status for n in range(11)]
    assert statuses[0] == "stopped" and "found" not in statuses
    assert statuses[-1] == ("partial" if "nearest" in options else "none")
    assert grid.shortest_path(start, (1400, 1499), nearest=True).cost == 2899


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_a_batch_that_would_take_hours(threads, ctrl_c_soon):
    grid, start, goal = walled_off()
    grid.shortest_path(start, start, method="dijkstra")
    with ctrl_c_soon():
        grid.shortest_path_many([start] * 100_000, goal, method="dijkstra", threads=threads)
    assert grid.shortest_path(start, (1, 1), method="dijkstra").cost == 2
