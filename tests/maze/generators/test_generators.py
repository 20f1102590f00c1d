from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy.stats import chisquare
from support.mazes import METHODS, graph_of, walls_of

import clew
from clew.core.scene import content_of
from clew.core.trace.trace import log_of
from clew.maze import generate
from clew.maze.generation import MazeGenerator
from clew.native.kernel import kernel
from clew.native.rng import below, next_word, seeded

SHAPES = [(1, 1), (1, 2), (2, 1), (1, 9), (9, 1), (2, 2), (2, 13), (13, 2), (5, 8), (11, 7)]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_makes_a_spanning_tree(method):
    for shape in SHAPES:
        for seed in range(12):
            maze = generate(*shape, method=method, seed=seed)
            assert maze.shape == shape and nx.is_tree(graph_of(maze))
            assert (maze.start, maze.goals) == ((0, 0), [(shape[0] - 1, shape[1] - 1)])
            assert maze.vertical[:, [0, -1]].all()
            assert np.argwhere(~maze.horizontal[[0, -1]]).tolist() == [[0, 0], [1, shape[1] - 1]]


@pytest.mark.parametrize("method", METHODS)
def test_a_large_maze_outlasts_many_budgets(method):
    maze = generate(700, 900, method=method, loops=5, seed=1)
    inner = (~maze.horizontal[1:-1]).sum() + (~maze.vertical[:, 1:-1]).sum()
    assert inner == 700 * 900 - 1 + 5 and np.isfinite(maze.field().distances).all()


def frequencies(method, shape, tries):
    generator = MazeGenerator(*shape, 1, method, seed=5)
    return Counter(generator.builder.raw(5, index).passages.tobytes() for index in range(tries))


@pytest.mark.parametrize(
    ("shape", "trees"), [((2, 2), 4), ((2, 3), 15), ((4, 2), 56), ((3, 3), 192)]
)
def test_wilson_is_uniform(shape, trees):
    counts = frequencies("wilson", shape, 20_000)
    assert len(counts) == trees and chisquare([*counts.values()]).pvalue > 0.001


def test_that_test_tells_kruskal_from_uniform():
    counts = frequencies("kruskal", (3, 3), 20_000)
    assert len(counts) == 192 and chisquare([*counts.values()]).pvalue < 1e-9


@pytest.mark.parametrize(
    ("method", "moves"),
    [
        ("backtracker", "ESSWSEENEENWNEESESSSS"),
        ("kruskal", "ESESSEENESESS"),
        ("prim", "EEESSWWSEESSEEE"),
        ("wilson", "ESSENEESSENNESSSS"),
        ("eller", "EESSESSESEE"),
    ],
)
def test_a_seed_keeps_its_maze_everywhere(method, moves):
    assert "".join(generate(6, 7, method=method, seed=7).shortest_path().moves) == moves


@kernel
def draw(rng, stop, numbers):
    for index in range(len(numbers)):
        numbers[index] = below(rng, stop) if stop else next_word(rng)


def test_the_random_numbers():
    numbers = np.zeros(30_000, np.int64)
    draw(np.array([1, 2, 3, 4], np.uint32), 0, numbers)
    assert numbers[:5].tolist() == [11520, 0, 5927040, 70819200, 2031721883]  # As published.
    draw(seeded(1, 0), 3 * 2**29, numbers)  # Without rejection, a third would be 2/3 as likely.
    assert chisquare(np.bincount(numbers % 3)).pvalue > 0.001


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(1, 1), (4, 6), (130, 140)], ids=["one", "small", "large"])
def test_a_trace_carves_the_same_maze(method, shape, tmp_path):
    kind = {"method": method, "loops": min(shape) - 1, "seed": 3}
    maze = generate(*shape, trace=True, **kind)
    assert walls_of(maze) == walls_of(generate(*shape, **kind)) and maze.trace.method == method
    events = log_of(maze.trace).events
    entered, carved = set(), []
    for node, parent in events[events["kind"] == 1][["node", "parent"]].tolist():
        if parent >= 0:
            assert parent in entered
            carved.append(sorted(divmod(cell, shape[1]) for cell in (node, parent)))
        entered.add(node)
    assert sorted(carved) == sorted(map(sorted, graph_of(maze).edges))
    if shape == (4, 6):
        maze.trace.save(tmp_path / "trace.json")
        loaded = clew.Trace.load(tmp_path / "trace.json")
        assert [*loaded] == [*maze.trace] and len(content_of(loaded.at(-1).scene).shapes) == 1


def test_ctrl_c_ends_a_long_carving(ctrl_c_soon):
    generate(2, 2, method="wilson")
    with ctrl_c_soon():
        generate(2, 60_000, method="wilson", seed=1)


def test_each_standing_wall_is_as_likely_to_become_a_loop():
    def inner_walls(maze):
        return np.r_[maze.horizontal[1:-1].ravel(), maze.vertical[:, 1:-1].ravel()]

    counts = np.zeros(4, int)
    for seed in range(800):
        before, after = (inner_walls(generate(3, 3, loops=n, seed=seed)) for n in (0, 1))
        counts += ~after[before]
    assert counts.sum() == 800 and chisquare(counts).pvalue > 0.001
