import itertools
import sys

import numpy as np
import pytest
from support.oracle import drawn

import clew
from clew.core.limits import CLOCK
from clew.grid.model import cost_map, window

SEARCHES = [{}, {"method": "bfs"}, {"fewest_turns": True}, {"nearest": True}]


@pytest.mark.parametrize("options", SEARCHES)
def test_max_nodes_is_exact(options):
    grid = drawn("S.#../.##.#/....G")
    needed = grid.shortest_path(**options).stats.expanded
    assert grid.shortest_path(max_nodes=10 * needed, **options).cost == 6
    stopped = grid.shortest_path(max_nodes=2, **options)
    assert (stopped.status, stopped.path, stopped.stats.expanded) == ("stopped", None, 2)
    assert not stopped


def test_a_search_may_use_all_its_nodes():
    grid = drawn("S.#../.##.#/....G")
    assert grid.shortest_path(max_nodes=grid.shortest_path().stats.expanded).cost == 6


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


def test_an_edit_cut_short_at_any_line_leaves_a_map_that_is_searched_rightly(monkeypatch):
    monkeypatch.setattr(cost_map, "BAND_CELLS", 12)
    monkeypatch.setattr(window, "BAND_CELLS", 12)
    rng = np.random.default_rng(3)
    mixed = rng.choice([0.25, 0.5, 0.75, 7, clew.WALL], (4, 6))
    framed = np.pad(mixed, [(1, 1), (0, 0)], constant_values=9)
    for before, after in [(2.0, mixed), (rng.integers(5, 9, (6, 6)), mixed), (framed, 9)]:
        for lines in itertools.count():
            grid = clew.Grid(costs=np.broadcast_to(before, (6, 6)))
            is_whole = cut_short(lines, grid.__setitem__, np.s_[1:5], after)
            for _ in range(2):
                right = clew.Grid(costs=grid.costs).field((5, 5)).distances[0]
                assert [grid.shortest_path((0, col), (5, 5)).cost for col in range(6)] == [*right]
                grid[2, 2] = 4
            if is_whole:
                break
        assert lines > 30


def cut_short(lines, call, *arguments):
    """Press Ctrl-C after so many lines of `cost_map`, and say whether the call ended first."""
    left = itertools.count(lines, -1)

    def tracer(frame, event, _):
        if frame.f_code.co_filename != cost_map.__file__:
            return None
        if event == "line" and not frame.f_code.co_name.startswith("<") and next(left) == 0:
            raise KeyboardInterrupt
        return tracer

    previous = sys.gettrace()
    sys.settrace(tracer)
    try:
        call(*arguments)
    except KeyboardInterrupt:
        return False
    finally:
        sys.settrace(previous)
    return True
