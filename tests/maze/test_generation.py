import random
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from support.mazes import METHODS, cells, facts

import clew
from clew.maze import generate, generate_many
from clew.maze.count_limit import perfect_mazes
from clew.maze.generation import MazeGenerator


def test_a_maze_depends_only_on_its_seed_and_index():
    run = [*map(facts, generate_many(100, 100, 30, method="wilson", seed=7))]
    assert facts(generate(100, 100, method="wilson", seed=7)) == run[0]
    generator = MazeGenerator(100, 100, 1, "wilson", seed=7)
    second, first = ([facts(generator.finish(each)) for each in generator.block(n)] for n in (1, 0))
    assert len(first) > 1 and first + second == run[: 2 * len(first)]
    assert facts(generate(100, 100, method="wilson", seed=8)) not in run


def test_unseeded_mazes_differ_and_leave_other_generators_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    assert len({str(generate(9, 9)) for _ in range(5)}) == 5
    assert before == (random.getstate(), np.random.get_state()[1].tolist())


def test_the_count_of_perfect_mazes_is_kirchhoffs():
    for shape in [(1, 1), (1, 7), (2, 2), (2, 16), (3, 3), (3, 8), (4, 5), (5, 5)]:
        trees = nx.number_of_spanning_trees(nx.grid_2d_graph(*shape))
        assert perfect_mazes(*shape) == round(trees)


@pytest.mark.parametrize("method", METHODS)
def test_all_four_mazes_of_two_by_two(method):
    assert len({*map(str, generate_many(2, 2, 4, method=method))}) == 4
    with pytest.raises(clew.InputError, match="only 4 mazes of 2 x 2 cells without loops exist"):
        generate_many(2, 2, 5, method=method)


@pytest.mark.parametrize("loops", range(5))
def test_every_maze_that_exists_can_be_had_and_no_more(loops):
    lattice = nx.grid_2d_graph(3, 3)
    exist = sum(
        nx.is_connected(nx.restricted_view(lattice, [], walls))
        for walls in combinations(lattice.edges, 4 - loops)
    )
    kind = {"method": "wilson", "loops": loops, "seed": 1}
    assert len({*map(str, generate_many(3, 3, exist, **kind))}) == exist
    with pytest.raises(clew.InputError, match=f"only {exist} "):
        [*generate_many(3, 3, exist + 1, **kind)]


def test_a_method_that_cannot_make_them_all_says_so():
    with pytest.raises(clew.InputError, match=r"backtracker made only 14 .*wilson"):
        [*generate_many(2, 3, 15, seed=1)]


def test_a_full_trace_does_not_stop_the_carving():
    trace = clew.Trace(max_events=10)
    maze = generate(200, 200, level="hard", seed=2, trace=trace)
    assert maze.trace is trace and trace.truncated and len(trace) == 10
    assert facts(maze) == facts(generate(200, 200, level="hard", seed=2))
    assert cells(maze.shortest_path().path)[-1] == (199, 199)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rows": 0}, "rows must be a whole number of at least 1"),
        ({"cols": 2.5}, "cols must be a whole number"),
        ({"rows": 10**5, "cols": 10**5}, "over the limit"),
        ({"rows": 10**6, "method": "wilson"}, "longer side"),
        ({"method": "sidewinder"}, "one of backtracker, kruskal"),
        ({"loops": 10}, "has 9 to spare"),
        ({"loops": 0.1}, "loops must be a whole number"),
        ({"ends": "middle"}, "one of corners, farthest"),
        ({"level": "fiendish"}, "one of easy, medium, hard"),
        ({"level": "hard", "rows": 1}, "no levels"),
        ({"seed": -1}, "seed must be"),
        ({"count": -1}, "count must be"),
        ({"count": 10**10, "rows": 50}, "at most 1,000,000,000"),
        ({"count": 2, "rows": 1}, "only 1 maze of 1 x 4 cells without loops exists"),
        ({"count": 2, "rows": 900, "cols": 900, "loops": 899**2}, "only 1 maze"),
    ],
)
def test_bad_requests_are_refused_at_once(arguments, message):
    with pytest.raises(clew.InputError, match=message):
        generate_many(**{"rows": 4, "cols": 4, "count": 1} | arguments)
