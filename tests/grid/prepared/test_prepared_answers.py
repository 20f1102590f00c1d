import math

import numpy as np
import pytest
from support.oracle import COSTS, RULES, World, pick, random_world
from support.prepared import no_plain_search, terrain
from support.shapes import check_route, distances, every_shape, worlds

import clew
from clew.grid.prepared.network import FIRST_ROOM
from clew.grid.query.batch import SHORTEST_ROOM


def check(world, result, start, goals, costs):
    best = min(costs.get(goal, math.inf) for goal in goals)
    if best == math.inf:
        assert (result.status, result.path, result.cost) == ("none", None, None)
    else:
        assert result.cost == pytest.approx(best, rel=1e-12, abs=0)
        world.check(result, start, goals)


def check_queries(rng, world, starts=2, goals=12):
    grid, places, size = world.grid(), world.places(), world.size
    grid.prepare(size=size, threads=1)
    with no_plain_search():
        for start in pick(rng, places, starts):
            costs, ends = world.distances(start), pick(rng, places, goals)
            batch = grid.shortest_path_many(start, ends, size=size)
            for goal, result in zip(ends, batch, strict=True):
                check(world, result, start, [goal], costs)
                check(world, grid.shortest_path(start, goal, size=size), start, [goal], costs)
            check(world, grid.shortest_path(start, ends[:3], size=size), start, ends[:3], costs)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("costs", COSTS)
def test_squares_agree_with_the_oracle(costs, rule):
    rng = np.random.default_rng([len(costs), *rule])
    for size in (1, 1, 1, 2, 3):
        check_queries(rng, random_world(rng, costs, rule, size, largest=20))


@pytest.mark.parametrize("rule", RULES)
def test_subgoals_among_long_walls_and_slopes(rule):
    rng = np.random.default_rng(rule)
    for _ in range(5):
        costs = np.ones((40, 40))
        for _ in range(rng.integers(2, 14)):
            line = np.linspace(*rng.integers(40, size=(2, 2)), rng.integers(5, 60)).astype(int)
            costs[tuple(line[: rng.integers(3, 40)].T)] = math.inf
        check_queries(rng, World(costs, *rule), goals=30)


@pytest.mark.parametrize("palette", [[1, 2, 1e200], [0, 1e-300, 1, 1e15], [0.1, 0.3, 1e9], [0]])
@pytest.mark.parametrize("diagonal", [False, True])
def test_costs_of_very_different_sizes(palette, diagonal):
    rng = np.random.default_rng(len(palette))
    for _ in range(4):
        check_queries(rng, World(rng.choice([*palette, *palette, math.inf], (14, 14)), diagonal))


@every_shape
def test_every_shape_with_links(axes, options):
    for rng, world in worlds(axes, options, 5):
        grid, graph = world.grid(), world.graph()
        grid.prepare(threads=1)
        start = world.somewhere_free(rng)
        costs, goals = distances(graph, start), [world.somewhere_free(rng) for _ in range(6)]
        with no_plain_search():
            for goal, result in zip(goals, grid.shortest_path_many(start, goals), strict=True):
                for each in (result, grid.shortest_path(start, goal)):
                    check_route(graph, each, start, [goal], costs.get(goal, math.inf))


@every_shape
def test_a_games_options(axes, options):
    for rng, world in worlds(axes, options, 2, least_side=3):
        grid, plain = world.grid(), world.grid()
        grid.prepare(threads=1)
        for _ in range(6):
            start, goal = world.somewhere_free(rng), world.somewhere_free(rng)
            blocked = [
                cell for _ in range(rng.integers(3)) if (cell := world.anywhere(rng)) != start
            ]
            asked = {
                "within": int(rng.integers(3)),
                "max_cost": [None, 6][rng.integers(2)],
                "nearest": rng.random() < 0.3,
                "blocked": blocked,
            }
            result, expected = (each.shortest_path(start, goal, **asked) for each in (grid, plain))
            assert (result.status, result.cost) == (expected.status, pytest.approx(expected.cost))
            if result:
                goals = world.within([goal], asked["within"])
                check_route(world.graph(blocked), result, start, goals, expected.cost)
                grid.scene(result)


def test_a_blocked_cell_beside_a_diagonal_step_is_a_corner():
    grid = clew.Grid(costs=[[1, 2, 9], [3, 1, 9], [9, 9, 9]], diagonal=True)
    grid.prepare()
    assert grid.shortest_path((0, 0), (1, 1), blocked=[(1, 0)]).moves == ["E", "S"]
    with no_plain_search():
        assert grid.shortest_path((0, 0), (0, 1), blocked=[(2, 2)]).cost == 2


def test_a_maze_with_a_path_longer_than_any_buffer():
    maze = clew.maze.generate(400, 400, seed=1)
    start, costs = (0, 0), maze.field((0, 0)).distances
    goal = np.unravel_index(costs.argmax(), costs.shape)
    assert costs[goal] > max(FIRST_ROOM, SHORTEST_ROOM)
    expected = maze.shortest_path(start, goal).path
    maze.prepare()
    with no_plain_search():
        assert (maze.shortest_path(start, goal).path == expected).all()
    for count in (1, 5):
        assert all(
            (each.path == expected).all() for each in maze.shortest_path_many([start] * count, goal)
        )


@pytest.mark.parametrize("diagonal", [False, True])
def test_a_corner_at_the_end_of_a_long_sweep(diagonal):
    walls = np.zeros((600, 600), bool)
    walls[590, :590] = True
    grid = clew.Grid(walls, diagonal=diagonal)
    expected = grid.shortest_path((0, 0), (599, 0)).cost
    grid.prepare()
    with no_plain_search():
        assert grid.shortest_path((0, 0), (599, 0)).cost == expected


def test_a_side_too_long_for_subgoals():
    grid = clew.Grid(np.zeros((2, 40_000)), diagonal=True)
    grid.prepare()
    with no_plain_search():
        assert grid.shortest_path((0, 0), (1, 39_999)).cost == pytest.approx(39_998 + 2**0.5)


def test_water_is_kept_apart_from_land(tmp_path):
    rows = "\n".join(["..WW..", ".WW@W.", "..WWW.", "......"])
    (tmp_path / "a.map").write_text(f"type octile\nheight 4\nwidth 6\nmap\n{rows}\n")
    grid = clew.load(tmp_path / "a.map")
    cells = [cell for cell in np.ndindex(4, 6) if cell != (1, 3)]
    pairs = np.random.default_rng(0).choice(cells, (2, 200))
    expected = [result.cost for result in grid.shortest_path_many(*pairs)]
    grid.prepare()
    with no_plain_search():
        assert [result.cost for result in grid.shortest_path_many(*pairs)] == expected
    assert None in expected


def test_it_expands_far_fewer_nodes():
    grid = terrain(100)
    before = grid.shortest_path((0, 0), (99, 99))
    grid.prepare()
    after = grid.shortest_path((0, 0), (99, 99))
    assert after.cost == before.cost and after.stats.expanded * 20 < before.stats.expanded


def test_what_the_tables_cannot_do_is_done_as_before():
    grid, plain = terrain(30), terrain(30)
    grid.prepare()
    for asked in (
        {"method": "astar"},
        {"fewest_turns": True},
        {"turn_cost": 2},
        {"trace": True},
        {"max_nodes": 2},
        {"timeout": 0},
    ):
        ours, theirs = (each.shortest_path((0, 0), (29, 29), **asked) for each in (grid, plain))
        assert (ours.status, ours.cost, ours.stats[:2]) == (
            theirs.status,
            theirs.cost,
            theirs.stats[:2],
        )
    assert grid.shortest_path_many((0, 0), (29, 29), max_nodes=2)[0].status == "stopped"
    with pytest.raises(clew.InputError, match="on a wall"):
        grid.shortest_path((0, 0), np.argwhere(grid.walls)[0])
