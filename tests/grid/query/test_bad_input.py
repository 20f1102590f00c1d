import math

import numpy as np
import pytest
from support.oracle import drawn

import clew


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "needs walls="),
        ({"walls": []}, "2-D array"),
        ({"walls": np.zeros((0, 3))}, "at least one cell"),
        ({"walls": [0, 1]}, "2-D array"),
        ({"costs": np.ones((2, 2, 2, 2))}, r"shape \(2, 2, 2, 2\)"),
        ({"walls": [[0, 1], [0]]}, "one length"),
        ({"walls": "maze.txt"}, "clew.load"),
        ({"walls": [[0, 7]]}, r"cell \(0, 1\) holds 7.*costs="),
        ({"walls": [[0, math.nan]]}, "holds nan"),
        ({"costs": [[1, 1], [math.nan, 1]]}, r"cell \(1, 0\) holds nan"),
        ({"costs": [[1, -2]]}, r"cell \(0, 1\) holds -2"),
        ({"costs": [[1, -math.inf]]}, "holds -inf"),
        ({"costs": [[1, 1e308]]}, "from 0 to 1e"),
        ({"costs": [[1j]]}, "must hold numbers"),
        ({"costs": [[None]]}, "must hold numbers"),
        ({"costs": [[True]]}, "not true or false"),
        ({"costs": np.ma.masked_equal([[1, 2]], 2)}, "masked"),
        ({"walls": [[0]], "costs": [[1, 1]]}, "shape"),
        ({"walls": np.broadcast_to(False, (100_000, 100_000))}, "over the limit"),
    ],
)
def test_bad_maps(arguments, message):
    with pytest.raises(clew.InputError, match=message):
        clew.Grid(**arguments)


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize("role", ["start", "goal"])
@pytest.mark.parametrize(
    ("end", "message"),
    [
        ((0, 1), r"\(0, 1\) is on a wall"),
        ((2, 0), "outside the map"),
        ((0, -1), "outside the map"),
        ((0, 10**30), "outside the map"),
        ((0.5, 0), "whole numbers"),
        ((0, 0, 0), "whole numbers"),
        (7, "whole numbers"),
        ("ab", "whole numbers"),
        (np.array(3), "whole numbers"),
    ],
)
def test_bad_endpoints(warm, role, end, message):
    grid = drawn("S#./..G")
    if warm:
        grid.shortest_path()
    ends = {"start": (0, 0), "goal": (1, 2)} | {role: end}
    with pytest.raises(clew.InputError, match=f"{role}.*{message}"):
        grid.shortest_path(**ends)
    with pytest.raises(clew.InputError, match=f"index 1, the {role}.*{message}"):
        grid.shortest_path_many([(0, 0), ends["start"]], [(0, 0), ends["goal"]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": []}, "empty"),
        ({"goal": (5, 5), "nearest": True}, "outside"),
        ({"size": 0}, "size must be"),
        ({"size": 1.0}, "size must be"),
        ({"size": 10**12}, "no room"),
        ({"method": "magic"}, "one of backtrack, bfs"),
        ({"method": "jps"}, "cost the same"),
        ({"method": "bfs"}, "need not find"),
        ({"timeout": -1}, "timeout"),
        ({"timeout": math.nan}, "timeout"),
        ({"max_nodes": 1.5}, "max_nodes"),
        ({"trace": "out.json"}, "clew.Trace"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(clew.InputError, match=message):
        drawn("S2./..G").shortest_path(**options)


def test_endpoints_are_needed():
    with pytest.raises(clew.InputError, match="no start"):
        clew.Grid([[0]]).shortest_path()
    with pytest.raises(clew.InputError, match="2 starts but 3 goals"):
        clew.Grid([[0]]).shortest_path_many([(0, 0)] * 2, [(0, 0)] * 3)
    assert len(clew.Grid([[0]]).shortest_path_many([], [])) == 0


@pytest.mark.parametrize(
    ("key", "cost"),
    [
        ((0, 1), math.nan),
        ((0, 1), -1),
        ((0, 1), True),
        ((0, 1), "wall"),
        ((0, 3), 1),
        ((0, -1), 1),
        ((0.5, 1), 1),
        ((0, 1, 0), 1),
        (False, 5),
        ([True, False], 5),
        (np.s_[0, :], [1, 2]),
        (np.s_[0, :], [1, 2, -3]),
    ],
)
def test_a_bad_edit_changes_nothing(key, cost):
    grid = drawn("S#./..G")
    before = grid.costs
    with pytest.raises(clew.InputError):
        grid[key] = cost
    assert (grid.costs == before).all()


def test_the_map_cannot_be_changed_behind_the_grids_back():
    grid = drawn("S.G")
    for table in (grid.walls, grid.costs):
        with pytest.raises(ValueError, match="read-only"):
            table[0, 1] = 1
