import random

import networkx as nx
import pytest
from support.mazes import METHODS, graph_of

import clew
from clew.maze import generate, generate_many

SHAPES = [(1, 1), (1, 2), (2, 1), (1, 9), (9, 1), (2, 2), (2, 13), (13, 2), (5, 8), (11, 7)]


@pytest.mark.parametrize("method", METHODS)
def test_loops_and_farthest_ends(method):
    for seed in range(25):
        rng = random.Random(seed)
        rows, cols = rng.randint(1, 9), rng.randint(1, 9)
        most = (rows - 1) * (cols - 1)
        loops = rng.choice([0, min(2, most), most // 3, most])
        maze = generate(rows, cols, method=method, loops=loops, ends="farthest", seed=seed)
        graph = graph_of(maze)
        assert len(nx.cycle_basis(graph)) == loops
        assert maze.shortest_path().cost == nx.diameter(graph)


def naive_difficulty(maze):
    graph = graph_of(maze)
    route = nx.shortest_path(graph, maze.start, maze.goals[0])
    turns = [turn for cell in route[:-1] for turn in graph[cell] if turn not in route]
    graph.remove_nodes_from(route)
    return sum(len(nx.node_connected_component(graph, turn)).bit_length() for turn in turns)


@pytest.mark.parametrize("method", METHODS)
def test_difficulty_counts_the_wrong_turns_by_their_size(method):
    for seed, shape in enumerate(SHAPES):
        maze = generate(*shape, method=method, seed=seed)
        assert maze.difficulty == naive_difficulty(maze)
        maze.goals = [(shape[0] // 2, shape[1] // 2)]
        assert maze.difficulty == naive_difficulty(maze)


def test_length_alone_is_no_difficulty():
    assert generate(1, 600_000).difficulty == 0
    cut = clew.Maze([[1, 1]] * 2, [[1, 1, 1]])
    cut.start, cut.goals = (0, 0), [(0, 1)]
    assert cut.difficulty is None


@pytest.mark.parametrize("kind", [{}, {"method": "prim", "loops": 4, "ends": "farthest"}])
def test_levels_do_not_overlap(kind):
    easy, medium, hard = (
        [maze.difficulty for maze in generate_many(12, 12, 15, level=level, seed=1, **kind)]
        for level in ("easy", "medium", "hard")
    )
    assert max(easy) < min(medium) and max(medium) < min(hard)
    assert generate(12, 12, level="hard").level == "hard" and generate(3).level is None
