"""Every verb of a grid must heed the walls between a maze's cells, or refuse."""

import copy
import math
import pickle

import networkx as nx
import numpy as np
import pytest
from support.mazes import cells, facts, graph_of, scattered

import clew
from clew.core.scene import content_of


def turns(path):
    return int(np.diff(path, 2, axis=0).any(axis=1).sum())


@pytest.mark.parametrize("seed", range(60))
def test_one_route_against_networkx(seed):
    rng = np.random.default_rng(seed)
    maze = scattered(rng)
    graph = graph_of(maze)
    ends = [cells(rng.integers(0, maze.shape, (2, 2))) for _ in range(6)]
    batch = maze.shortest_path_many(*zip(*ends, strict=True), threads=2)
    for (start, goal), batched in zip(ends, batch, strict=True):
        distances = nx.shortest_path_length(graph, start)
        results = [batched, maze.shortest_path(start, goal), maze.field(goal).path(start)]
        results += [maze.shortest_path(start, goal, method=name) for name in ("astar", "dijkstra")]
        results.append(straightest := maze.shortest_path(start, goal, fewest_turns=True))
        assert {result.cost for result in results} == {distances.get(goal)}
        results.append(robot := maze.find_path(start, goal, method="backtrack"))
        assert bool(robot) == (goal in distances) and nx.is_path(graph, cells(robot.walk))
        assert all(nx.is_path(graph, cells(result.path)) for result in results if result)
        if straightest:
            least = min(map(turns, nx.all_shortest_paths(graph, start, goal)))
            assert turns(straightest.path) == least
        near = maze.shortest_path(start, goal, nearest=True)
        best = min((math.dist(cell, goal), moves) for cell, moves in distances.items())
        assert (math.dist(near.path[-1], goal), near.cost) == best


@pytest.mark.parametrize("seed", range(25))
def test_every_route_against_networkx(seed):
    maze = scattered(np.random.default_rng(seed), largest=4)
    paths = sorted(nx.all_simple_paths(graph_of(maze), maze.start, maze.goals[0]))
    assert maze.count_paths() == len(paths)
    for options in ({}, {"method": "bfs"}, {"cheapest_first": True}):
        assert sorted(cells(each.path) for each in maze.all_paths(**options)) == paths
    shortest = [path for path in paths if len(path) == min(map(len, paths))]
    assert sorted(cells(each.path) for each in maze.all_shortest_paths()) == shortest


@pytest.mark.parametrize("seed", range(25))
def test_edits_to_cells_keep_the_walls_between_them(seed):
    rng = np.random.default_rng(seed)
    maze = scattered(rng)
    start, goal = maze.start, maze.goals[0]
    for _ in range(15):
        maze[tuple(rng.integers(0, maze.shape))] = rng.choice([clew.WALL, clew.WALL, 1, 1, 4])
        maze[start] = maze[goal] = 1
        costs = nx.shortest_path_length(graph_of(maze), start, weight=lambda _, to, __: maze[to])
        assert maze.shortest_path().cost == costs.get(goal)
        assert maze.to_grid().shortest_path().cost == (2 * costs[goal] if goal in costs else None)


def test_as_a_grid_the_route_is_the_same():
    maze = clew.maze.generate(7, 9, seed=1)
    grid = maze.to_grid()
    assert type(grid) is clew.Grid and grid.shape == (15, 19)
    assert (grid.shortest_path().path[::2] == 2 * maze.shortest_path().path + 1).all()
    assert maze.to_grid(diagonal=True).diagonal
    assert grid.any_angle_path().path[[0, -1]].tolist() == [[1, 1], [13, 17]]


@pytest.mark.parametrize(
    "ask",
    [
        lambda maze: maze.shortest_path(method="jps"),
        lambda maze: maze.shortest_path_many((0, 0), (1, 1), method="jps"),
        lambda maze: maze.find_path(method="detour"),
        lambda maze: maze.find_path(polish="none"),
        lambda maze: maze.any_angle_path(),
        lambda maze: maze.line_of_sight((0, 0), (1, 1)),
        lambda maze: maze.smooth(maze.shortest_path()),
        lambda maze: maze.walker(),
    ],
)
def test_what_would_overlook_thin_walls_says_so(ask):
    with pytest.raises(clew.InputError, match=r"between its cells.*to_grid"):
        ask(clew.maze.generate(4, 4, seed=1))


def test_a_large_unit_does_not_fit():
    with pytest.raises(clew.InputError, match="one cell wide"):
        clew.maze.generate(4, 4).shortest_path(size=2)


@pytest.mark.parametrize(
    ("horizontal", "vertical", "message"),
    [
        ([[1]], [[1, 1]], r"\(rows \+ 1, cols\)"),
        ([[1], [2]], [[1, 1]], "horizontal holds true or 1"),
        ([[1], [1]], [1, 1], "vertical must be a 2-D array"),
        ("+-+", "| |", "must hold numbers"),
    ],
)
def test_bad_walls(horizontal, vertical, message):
    with pytest.raises(clew.InputError, match=message):
        clew.Maze(horizontal, vertical)


@pytest.mark.parametrize("seed", range(10))
def test_the_scene_has_each_wall_once(seed):
    maze = scattered(np.random.default_rng(seed))
    for scene in (maze.scene(), maze.shortest_path(trace=True).trace.at(0).scene):
        drawn = [np.zeros(walls.shape, int) for walls in (maze.horizontal, maze.vertical)]
        corners = [
            point
            for shape in content_of(scene).shapes
            if shape.kind == "wall"
            for point in shape.points
        ]
        for (top, left), (bottom, right) in np.int64(np.reshape(corners, (-1, 2, 2)) + 0.5):
            drawn[0][top : top + 1, left:right] += 1
            drawn[1][top:bottom, left : left + 1] += 1
        assert (drawn[0] == maze.horizontal).all() and (drawn[1] == maze.vertical).all()


def test_copies_are_mazes_of_their_own():
    maze = clew.maze.generate(5, 5, seed=1, level="easy")
    route = cells(maze.shortest_path().path)
    for twin in (copy.copy(maze), pickle.loads(pickle.dumps(maze))):
        assert facts(twin) == facts(maze) and twin.__clew_caption__() == "easy, 5 x 5"
        twin[route[1]] = clew.WALL
        assert not twin.shortest_path() and cells(maze.__clew_answer__().path) == route


def test_jupyter_shows_the_scene_of_a_maze_or_a_grid():
    mazes = [clew.maze.generate(3, 3, seed=seed) for seed in (1, 2)]
    subjects = [*mazes, *(maze.to_grid() for maze in mazes)]
    shown = [subject._repr_mimebundle_(include=None) for subject in subjects]
    assert shown == [subject.scene()._repr_mimebundle_() for subject in subjects]
    assert len({bundle["image/svg+xml"] for bundle in shown}) == 4
