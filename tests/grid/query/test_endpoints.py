"""A grid's own start, goals and frame."""

import numpy as np
import pytest

import clew


@pytest.fixture
def grid():
    return clew.Grid(walls=[[0, 1, 0], [0, 0, 0]])


@pytest.mark.parametrize("goals", [(0, 2), [0, 2], [(0, 2)], np.array([[0, 2]]), {(0, 2)}])
def test_endpoints_are_kept_as_plain_positions(grid, goals):
    grid.start, grid.goals = np.array([0, 0]), goals
    assert (grid.start, grid.goals) == ((0, 0), [(0, 2)])
    assert grid.shortest_path().cost == 4


@pytest.mark.parametrize("name", ["start", "goals"])
@pytest.mark.parametrize("end", [(2, 0), (-1, 0), (0.5, 1), "ab"])
def test_a_bad_endpoint_is_refused_as_it_is_set(grid, name, end):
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


def test_goals_can_be_cleared_and_a_slip_in_their_name_is_caught(grid):
    grid.goals = None
    assert grid.goals == [] and grid.frame.to_cell(iter([])).shape == (0, 2)
    with pytest.raises(AttributeError, match="goals, not goal"):
        grid.goal = (0, 2)


@pytest.mark.parametrize(
    ("ask", "text"),
    [
        (lambda grid: grid.shortest_path((0, 1), (0, 3)), ".S#G"),
        (lambda grid: [grid.shortest_path((0, 1), (0, 3)) for _ in range(2)][1], ".S#G"),
        (lambda grid: grid.shortest_path_many([(0, 1)] * 2, (0, 3))[1], ".S#G"),
        (lambda grid: grid.shortest_path_many([(0, 1)], (0, 3), timeout=0)[0], ".S#G"),
        (lambda grid: grid.field((0, 3)).path((0, 1)), ".S#G"),
        (lambda grid: grid.smooth(grid.shortest_path((0, 0), (0, 3), nearest=True)), "S•#G"),
    ],
)
def test_a_miss_is_drawn_with_the_endpoints_that_were_asked_for(ask, text, tmp_path):
    grid = clew.Grid(walls=[[0, 0, 1, 0]])
    grid.start, grid.goals = (0, 0), (0, 1)
    clew.save(grid, tmp_path / "miss.txt", result=(miss := ask(grid)))
    assert (tmp_path / "miss.txt").read_text("utf-8") == text + "\n"
    with pytest.raises(clew.InputError, match="another map"):
        clew.Grid(walls=[[0, 0]]).scene(miss)


def test_an_endpoint_does_not_hide_a_wall_in_a_saved_map(grid, tmp_path):
    grid.start, grid.goals = (0, 0), (0, 1)
    with pytest.raises(clew.InputError, match="lie on a wall"):
        clew.save(grid, tmp_path / "map.txt")
    clew.save(grid, tmp_path / "map.json")
    loaded = clew.load(tmp_path / "map.json")
    assert (loaded.walls.tolist(), loaded.goals) == ([[0, 1, 0], [0, 0, 0]], [(0, 1)])


def test_only_a_result_that_fits_the_map_is_drawn():
    grid = clew.Grid(walls=np.zeros((2, 5)))
    wide = grid.shortest_path((0, 0), (0, 3), size=2)
    grid[1, 2] = clew.WALL
    for board, given in [(grid, wide), (grid, wide.path), (clew.Sudoku([0] * 16), wide.path)]:
        with pytest.raises(clew.InputError):
            board.scene(given)
