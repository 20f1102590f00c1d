import random
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from mazes import METHODS, cells, facts, graph_of, walls_of
from scipy.stats import chisquare

import clew
from clew.maze import generate, generate_many
from clew.maze.census import perfect_mazes
from clew.maze.generation import Maker
from clew.native.chance import below, next_word, seeded
from clew.native.kernel import kernel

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
    maker = Maker(*shape, 1, method, seed=5)
    return Counter(maker.workshop.draft(5, place).passages.tobytes() for place in range(tries))


@pytest.mark.parametrize(
    ("shape", "trees"), [((2, 2), 4), ((2, 3), 15), ((4, 2), 56), ((3, 3), 192)]
)
def test_wilson_is_uniform(shape, trees):
    counts = frequencies("wilson", shape, 20_000)
    assert len(counts) == trees and chisquare([*counts.values()]).pvalue > 0.001


def test_that_test_tells_kruskal_from_uniform():
    counts = frequencies("kruskal", (3, 3), 20_000)
    assert len(counts) == 192 and chisquare([*counts.values()]).pvalue < 1e-9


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


def test_a_maze_depends_only_on_its_seed_and_place():
    run = [*map(facts, generate_many(100, 100, 30, method="wilson", seed=7))]
    assert facts(generate(100, 100, method="wilson", seed=7)) == run[0]
    maker = Maker(100, 100, 1, "wilson", seed=7)
    second, first = ([facts(maker.finish(each)) for each in maker.block(n)] for n in (1, 0))
    assert len(first) > 1 and first + second == run[: 2 * len(first)]
    assert facts(generate(100, 100, method="wilson", seed=8)) not in run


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


def test_unseeded_mazes_differ_and_leave_other_generators_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    assert len({str(generate(9, 9)) for _ in range(5)}) == 5
    assert before == (random.getstate(), np.random.get_state()[1].tolist())


@kernel
def draw(chance, stop, numbers):
    for index in range(len(numbers)):
        numbers[index] = below(chance, stop) if stop else next_word(chance)


def test_the_random_numbers():
    numbers = np.zeros(30_000, np.int64)
    draw(np.array([1, 2, 3, 4], np.uint32), 0, numbers)
    assert numbers[:5].tolist() == [11520, 0, 5927040, 70819200, 2031721883]  # As published.
    draw(seeded(1, 0), 3 * 2**29, numbers)  # Without rejection, a third would be 2/3 as likely.
    assert chisquare(np.bincount(numbers % 3)).pvalue > 0.001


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


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(1, 1), (4, 6), (130, 140)], ids=["one", "small", "large"])
def test_a_trace_carves_the_same_maze(method, shape, tmp_path):
    kind = {"method": method, "loops": min(shape) - 1, "seed": 3}
    maze = generate(*shape, trace=True, **kind)
    assert walls_of(maze) == walls_of(generate(*shape, **kind)) and maze.trace.method == method
    events = maze.trace._log.events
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
        assert [*loaded] == [*maze.trace] and len(loaded.at(-1).scene._shapes) == 1


def test_a_full_trace_does_not_stop_the_carving():
    trace = clew.Trace(max_events=10)
    maze = generate(200, 200, level="hard", seed=2, trace=trace)
    assert maze.trace is trace and trace.truncated and len(trace) == 10
    assert facts(maze) == facts(generate(200, 200, level="hard", seed=2))
    assert cells(maze.shortest_path().path)[-1] == (199, 199)


def test_ctrl_c_ends_a_long_carving(ctrl_c_soon):
    generate(2, 2, method="wilson")
    with ctrl_c_soon():
        generate(2, 60_000, method="wilson", seed=1)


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
