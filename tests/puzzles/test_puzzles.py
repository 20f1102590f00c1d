import csv
import itertools
import json

import pytest

import clew
from clew.core.scene import content_of
from clew.puzzles import Frogs, Jugs, Knight, Queens, Tiles


def arrangements(side):
    pads = range(2 * side + 1)
    for empty in pads:
        for lefts in itertools.combinations([pad for pad in pads if pad != empty], side):
            yield "".join("_" if pad == empty else "L" if pad in lefts else "R" for pad in pads)


@pytest.mark.parametrize("method", ["dfs", "bfs"])
def test_three_frogs_from_the_rules_and_from_the_graph(method):
    frogs = Frogs(3)
    graph = clew.state_graph(frogs, states=arrangements(3))
    assert (len(graph), len(clew.state_graph(frogs))) == (140, 72)
    for problem in (frogs, clew.graph_problem(graph, "LLL_RRR", "RRR_LLL")):
        one, other = (result.path for result in clew.all_paths(problem, method=method))
        assert len(one) == 16
        assert [pads[::-1].translate(str.maketrans("LR", "RL")) for pads in one] == other


@pytest.mark.parametrize(("left", "right"), [(0, 0), (0, 2), (2, 5), (4, 3)])
def test_any_number_of_frogs(left, right):
    result = clew.find_path(Frogs(left, right))
    assert result.path[-1] == "R" * right + "_" + "L" * left
    assert not left or result.cost == left * right + left + right


def test_the_table_of_frogs(data):
    with (data / "puzzles/frogs.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            side, total, reachable, solutions, moves = map(int, row.values())
            frogs = Frogs(side)
            assert len(clew.state_graph(frogs)) == reachable
            assert [result.cost for result in clew.all_paths(frogs)] == [moves] * solutions
            if side <= 7:
                assert len(clew.state_graph(frogs, states=arrangements(side))) == total


def test_queens():
    counts = [1, 0, 0, 2, 10, 4, 40, 92]
    assert [clew.count_paths(Queens(size)) for size in range(1, 9)] == counts
    assert [clew.count_paths(clew.compile(Queens(size))) for size in range(1, 9)] == counts
    slow, fast = (
        [r.path[-1] for r in clew.all_paths(p)] for p in (Queens(8), clew.compile(Queens(8)))
    )
    assert slow == fast and slow[0] == (0, 4, 7, 5, 2, 6, 1, 3)


def test_tiles_know_what_can_be_solved():
    reachable = clew.state_graph(Tiles([0, 1, 2, 3]))
    assert len(reachable) == 12
    for board in itertools.permutations(range(4)):
        result = clew.shortest_path(Tiles(board))
        assert bool(result) == (board in reachable)
        assert result or result.stats.expanded == 1
    assert clew.count_paths(Tiles([1, 0, 2, 3])) == 2
    assert len(list(clew.all_paths(Tiles([1, 3, 2, 0]), cheapest_first=True))) == 2
    assert clew.shortest_path(Tiles([0, 2, 1, *range(3, 16)])).status == "none"


def test_tiles_that_were_moved_by_hand_may_go_straight_back():
    board = Tiles([1, 2, 5, 6, 0, 4, 7, 3, 8])
    board.do(0)
    result = clew.shortest_path(board)
    assert (result.cost, result.moves[0]) == (9, 3)


class ListedTiles(Tiles):
    def moves(self):
        return [move for move in range(4) if self._ways[self._blank] >> move & 1]


class UnprunedTiles(Tiles):
    way_back = None


def test_deepening_does_not_try_the_way_back():
    tiles = [1, 4, 2, 6, 5, 8, 7, 3, 0][::-1]
    problems = Tiles(tiles), clew.compile(Tiles(tiles)), clew.compile(ListedTiles(tiles))
    *pruned, plain = map(clew.shortest_path, [*problems, UnprunedTiles(tiles)])
    assert plain and all(result.moves == plain.moves for result in pruned)
    [generated] = {result.stats.generated for result in pruned}
    assert generated < 0.8 * plain.stats.generated


def test_the_hardest_8_puzzle():
    board = Tiles([8, 0, 6, 5, 4, 7, 2, 3, 1])
    slow, fast = clew.shortest_path(board), clew.shortest_path(clew.compile(board))
    assert slow.cost == 31 and slow.moves == fast.moves
    assert fast.path[-1] == tuple(range(9))


def test_korfs_15_puzzles(data):
    with (data / "puzzles/korf100.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in (rows[4], rows[8]):
        board = clew.compile(Tiles(json.loads(f"[{row['tiles']}]")))
        assert clew.shortest_path(board).cost == int(row["moves"])


@pytest.mark.parametrize(("rows", "cols"), [(5, 5), (3, 4), (8, 8), (50, 50)])
def test_a_knights_tour(rows, cols):
    tour = [(0, 0), *clew.find_path(Knight(rows, cols), max_nodes=10**4).moves]
    assert len(set(tour)) == len(tour) == rows * cols
    assert all(abs((a[0] - b[0]) * (a[1] - b[1])) == 2 for a, b in itertools.pairwise(tour))


def test_no_tour_and_no_measure():
    assert clew.find_path(Knight(4)).status == "none"
    assert clew.shortest_path(Jugs((2, 6), 5)).status == "none"
    assert clew.shortest_path(Jugs((3, 5), 4)).cost == 6


@pytest.mark.parametrize(
    "make",
    [
        lambda: Frogs(-1),
        lambda: Queens(0),
        lambda: Knight(0),
        lambda: Jugs((), 1),
        lambda: Tiles([0, 1, 1, 2]),
        lambda: Frogs(1.5),
        lambda: Queens("8"),
        lambda: Knight(3, 2.5),
        lambda: Jugs(3, 5),
        lambda: Jugs((1.5, 2), 1),
        lambda: Tiles([[0, 1], [2, 3]]),
        lambda: Tiles(range(5)),
    ],
)
def test_bad_sizes(make):
    with pytest.raises(clew.InputError):
        make()


def test_a_saved_trace_keeps_labels_and_scenes(tmp_path):
    trace = clew.find_path(Queens(4), trace=True).trace
    trace.save(tmp_path / "queens.json")
    loaded = clew.Trace.load(tmp_path / "queens.json")
    assert list(loaded.steps()) == list(trace.steps())
    assert "dead end; backs up to (0,)" in loaded.steps()
    end = loaded.at(-1)
    assert end.path[-1] == "(1, 3, 0, 2)" and "(0, 2)" in end.abandoned
    queens = [shape.points.tolist() for shape in content_of(end.scene).shapes if shape.text == "Q"]
    assert queens == [[[0, 1]], [[1, 3]], [[2, 0]], [[3, 2]]]


def test_every_slide_is_an_edge_of_the_state_graph():
    board = Tiles([1, 3, 2, 0])
    assert clew.shortest_path(board).cost == 2
    graph = clew.state_graph(board)
    assert [len(onward) for onward in graph.values()] == [2] * 12
    assert all(state in graph[other] for state in graph for other in graph[state])
    assert clew.state_graph(Tiles([0, 2, 1, 3])) == {(0, 2, 1, 3): {}}
