"""A grid's own start, goals and frame."""

import numpy as np
import pytest

import clew


@pytest.fixture
def grid():
    return clew.Grid(walls=[[0, 1, 0], [0, 0, 0]])


@pytest.mark.parametrize("goals", [(0, 2), [0, 2], [(0, 2)], np.array([[0, 2]]), {(0, 2)}])
def test_ends_are_kept_as_plain_positions(grid, goals):
    grid.start, grid.goals = np.array([0, 0]), goals
    assert (grid.start, grid.goals) == ((0, 0), [(0, 2)])
    assert grid.shortest_path().cost == 4


@pytest.mark.parametrize("name", ["start", "goals"])
@pytest.mark.parametrize("end", [(2, 0), (-1, 0), (0.5, 1), "ab"])
def test_a_bad_end_is_refused_as_it_is_set(grid, name, end):
    with pytest.raises(clew.InputError):
        setattr(grid, name, end)
    assert (grid.start, grid.goals) == (None, [])


def test_a_frame_converts_one_or_many(grid):
    assert grid.frame.to_xy((1, 2)) == (2, 1) and grid.frame.to_cell((2.5, 1)) == (1, 2)
    assert grid.frame.to_xy([(0, 1), (1, 2)]).tolist() == [[1, 0], [2, 1]]
    assert grid.frame.to_cell(np.array([(1, 0), (2, 1)])).tolist() == [[0, 1], [1, 2]]


@pytest.mark.parametrize("point", [(3, 0), (0, -0.5), (np.nan, 0), "12", (1, 1, 1), [(0, 0), (1,)]])
def test_a_frame_refuses_what_is_no_point_on_the_map(grid, point):
    with pytest.raises(clew.InputError):
        grid.frame.to_cell(point)
