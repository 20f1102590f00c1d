import numpy as np
import pytest
from support.drawings import ROUTE, cells_in, frames_of, sampled, where

import clew
from clew.draw.animation import gif
from clew.draw.paint import palette
from clew.puzzles import Frogs, Queens


@pytest.fixture(autouse=True)
def small_frames(monkeypatch):
    monkeypatch.setattr(gif, "SIDE", 360)


def test_each_frame_shows_the_search_as_its_trace_has_it(tmp_path):
    grid = clew.Grid(np.eye(4, 6, 1, dtype=bool) & (np.arange(6) < 4))
    result = grid.shortest_path((0, 0), (0, 5), method="dijkstra", trace=True)
    clew.save(grid, tmp_path / "search.gif", result=result)
    *frames, last = frames_of(tmp_path / "search.gif")
    assert len(frames) == len(result.trace) > 20
    corners = np.moveaxis(np.indices(grid.shape), 0, -1) + 0.35  # Clear of the line and the ends.
    for index, frame in enumerate(frames):
        cells, moment = sampled(frame, grid.shape, corners), result.trace.at(index)
        for name in ("visited", "frontier"):
            tinted = cells_in(where(cells, palette.TINTS[name]))
            assert {*map(str, tinted)} == {*getattr(moment, name)}
    on_route = where(sampled(last, grid.shape), ROUTE)
    assert cells_in(on_route) == {*map(tuple, result.path[1:-1].tolist())}


@pytest.mark.parametrize("method", ["backtracker", "kruskal", "prim", "wilson", "eller"])
def test_a_carving_takes_down_one_wall_at_a_time(tmp_path, method):
    maze = clew.maze.generate(3, 5, method=method, loops=1, seed=1, trace=True)
    clew.save(maze, tmp_path / "carving.gif")
    inner = [*np.argwhere(np.ones((2, 5))) + np.array([0.5, 0])]
    inner += [*np.argwhere(np.ones((3, 4))) + np.array([0, 0.5])]
    standing = np.array(
        [
            sampled(each, (3, 5), inner).max(axis=1) < 60
            for each in frames_of(tmp_path / "carving.gif")
        ]
    )
    assert standing[0].all()
    assert {*np.diff(standing.sum(axis=1)).tolist()} == {0, -1}
    assert [*standing[-2]] == [*maze.horizontal[1:-1].ravel(), *maze.vertical[:, 1:-1].ravel()]


def test_a_long_search_has_a_bounded_number_of_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(gif, "MOST_FRAMES", 20)
    result = clew.find_path(queens := Queens(6), trace=True)
    assert len(result.trace) > gif.MOST_FRAMES
    clew.save(queens, tmp_path / "queens.gif", result=result)
    assert len(frames_of(tmp_path / "queens.gif")) == gif.MOST_FRAMES


def test_a_solution_without_a_trace_is_played_move_by_move(tmp_path):
    clew.save(Frogs(2), tmp_path / "frogs.gif", result=clew.shortest_path(Frogs(2)))
    frames = frames_of(tmp_path / "frogs.gif")
    assert len(frames) == 9
    blue, amber = (palette.ROLE_COLORS[role].disc for role in ("first", "second"))

    def is_blue_left(frame):
        return where(frame, blue).nonzero()[1].max() < where(frame, amber).nonzero()[1].min()

    assert [*map(is_blue_left, frames)] == [True, True] + [False] * 7


def test_a_saved_trace_plays_without_its_problem(tmp_path):
    trace = clew.find_path(Queens(4), trace=True).trace
    trace.save(tmp_path / "trace.json")
    clew.save(trace, tmp_path / "live.gif")
    clew.save(clew.Trace.load(tmp_path / "trace.json"), tmp_path / "loaded.gif")
    assert len(frames_of(tmp_path / "loaded.gif")) > 8
    assert (tmp_path / "loaded.gif").read_bytes() == (tmp_path / "live.gif").read_bytes()
