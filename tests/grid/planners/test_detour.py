from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from scipy import ndimage
from support.geometry import Plane, awkward_world, check_walk
from support.oracle import RULES, World, check_long_path, drawn, pick

import clew
from clew.grid.grid import model_of
from clew.grid.runtime import driver
from clew.grid.runtime.polyline_buffer import Polylines

POLISHES = ("none", "shortcut", "repeat")


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("size", "goal_count"), [(1, 1), (2, 1), (1, 3)])
def test_a_route_is_found_whenever_one_exists_and_each_stage_is_no_longer(rule, size, goal_count):
    rng = np.random.default_rng([*rule, size, goal_count])
    for _ in range(60):
        world = awkward_world(rng, rule, size, largest=18)
        plane = Plane(world)
        start, *goals = pick(rng, world.places(), 1 + goal_count)
        stages = [
            world.grid().find_path(start, goals, method="detour", polish=polish, size=size)
            for polish in POLISHES
        ]
        exists = bool(world.distances(start).keys() & goals)
        assert {stage.status for stage in stages} == {"found" if exists else "none"}
        if exists:
            world.check(stages[0], start, goals)
            for stage in stages:
                plane.check(stage)
                check_walk(world, stage)
                path = [*map(tuple, stage.path.tolist())]
                assert path[0] == start and path[-1] in goals and not {*path[:-1]} & {*goals}
                assert {*map(tuple, stage.waypoints.tolist())} <= {*path}
            best = world.grid().any_angle_path(start, goals, size=size)
            # Among several goals, a shortcut may meet another one first.
            chain = [*stages, best] if goal_count == 1 else [stages[2], best]
            assert all(a.cost >= b.cost - 1e-9 for a, b in pairwise(chain))


@pytest.mark.parametrize("diagonal", [False, True])
def test_the_first_guess_hugs_the_true_line(diagonal):
    grid = clew.Grid(np.ones((15, 15), bool), diagonal=diagonal)
    for goal in np.ndindex(15, 15):
        line, reach = grid.line((7, 7), goal), np.subtract(goal, 7)
        steps = np.abs(np.diff(line, axis=0))
        assert line[[0, -1]].tolist() == [[7, 7], [*goal]] and steps.max(initial=0) <= 1
        assert len(steps) == (abs(reach).max() if diagonal else abs(reach).sum())
        assert 2 * abs((line - 7) @ (reach[1], -reach[0])).max() <= len(steps)


def test_a_thin_wall_is_passed_over_its_nearer_end():
    grid = drawn(
        "/".join(
            [".........", "....#....", "....#....", "S...#...G"] + ["....#...."] * 3 + ["........."]
        ),
        diagonal=True,
        cut_corners=True,
    )
    rough = grid.find_path(method="detour", polish="none")
    assert rough.waypoints.tolist() == [[3, 0], [3, 3], [0, 3], [0, 5], [3, 5], [3, 8]]
    polished = grid.find_path(method="detour")
    assert (polished.waypoints.tolist(), polished.cost) == ([[3, 0], [0, 4], [3, 8]], 10)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("picture", ["S../.#G", "G../.#./.S.", "S.../..#G"])
def test_pitfalls(picture, rule):
    grid = drawn(picture, diagonal=rule[0], cut_corners=rule[1])
    result = grid.find_path(polish="none")
    World(grid.costs, *rule).check(result, grid.start, grid.goals)
    assert len(np.unique(result.path, axis=0)) == len(result.path)


def serpentine(rows, cols):
    walls = np.zeros((rows, cols), bool)
    walls[1::4, :-1] = walls[3::4, 1:] = True
    return walls


@pytest.mark.parametrize("polish", POLISHES[:2])
def test_a_path_has_no_cap_on_its_length(polish):
    result = clew.Grid(serpentine(2001, 600)).find_path((0, 0), (2000, 0), polish=polish)
    assert result.path[[0, -1]].tolist() == [[0, 0], [2000, 0]]
    assert check_long_path(serpentine(2001, 600), result.path, False) >= 1000 * 601


@pytest.mark.parametrize("polish", POLISHES)
def test_the_trace_has_each_layer_and_ends_on_the_route(polish):
    grid = drawn("......./...#.../S..#..G/...#...")
    result = grid.find_path(polish=polish, trace=True)
    layers = {
        name: [e.state for e in result.trace if e.move == name]
        for name in ("line", "trace", "shortcut")
    }
    assert layers["line"] == [f"(2, {col})" for col in range(1, 7)]
    assert {"(0, 3)", "(3, 0)"} <= {*layers["trace"]}  # It traces both ways at once.
    assert bool(layers["shortcut"]) == (polish != "none")
    route = result.path if polish == "none" else result.waypoints
    assert result.trace.at(-1).path == [str(tuple(cell)) for cell in route.tolist()]
    assert result.trace[-1].cost == pytest.approx(result.cost)
    assert result.cost == grid.find_path(polish=polish).cost


def test_limits_and_nearest():
    grid = drawn("S..#./.#.#./...#G")
    assert grid.find_path(method="detour", max_nodes=3).status == "stopped"
    assert grid.find_path(method="detour", timeout=0).status == "stopped"
    near = grid.find_path(method="detour", nearest=True)
    assert (near.status, near.path[-1].tolist()) == ("partial", [2, 2])


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: drawn("S2G").find_path(method="detour"), "terrain costs"),
        (lambda: drawn("S2G").any_angle_path(), "terrain costs"),
        (lambda: drawn("S2G").walker(), "terrain costs"),
        (lambda: drawn("S2G").smooth([(0, 0), (0, 1)]), "terrain costs"),
        (lambda: drawn("S.G").shortest_path(method="detour"), "need not find the cheapest"),
        (lambda: drawn("S.G").find_path(polish="wax"), "polish must be one of"),
        (lambda: drawn("S.G").find_path(method="bfs", polish="none"), "is for method detour"),
        (lambda: drawn("S.G").any_angle_path(anchor="middle"), "anchor must be one of"),
        (lambda: drawn("S#G").line_of_sight((0, 0), (0, 1)), "on a wall"),
        (lambda: drawn("S#G").smooth([(0, 0), (0, 2)]), r"blocked between \(0, 0\) and"),
        (lambda: drawn("S.G").smooth([]), "empty"),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(clew.InputError, match=message):
        ask()


def test_a_limit_on_repeating_keeps_the_route_so_far():
    grid = drawn("...../S.#.G/..#..", diagonal=True)
    polished = grid.find_path(polish="shortcut")
    cut_short = grid.find_path(polish="repeat", max_nodes=polished.stats.expanded + 1)
    assert cut_short and cut_short.cost == polished.cost


def test_repeating_in_a_maze_does_not_go_round_the_whole_of_it_for_each_pair():
    grid = clew.maze.generate(40, 40, seed=1).to_grid(diagonal=True)
    once, repeated = (grid.find_path(polish=polish) for polish in POLISHES[1:])
    assert repeated.cost <= once.cost
    assert repeated.stats.expanded < 50 * once.stats.expanded


def winding(seed, side):
    """Long, curved walls with gaps in them: the contours of smooth noise."""
    rng = np.random.default_rng(seed)
    height, gaps = (ndimage.gaussian_filter(rng.normal(size=(side, side)), side / 30) for _ in "ab")
    return (abs(height) < 0.25 * height.std()) & (gaps < 0.7 * gaps.std())


def queries_on(walls, count):
    labels = ndimage.label(~walls)[0]
    places = np.argwhere(labels == np.bincount(labels[~walls]).argmax())
    return places[np.random.default_rng(0).integers(len(places), size=(count, 2))]


@pytest.mark.parametrize("seed", range(3))
def test_routes_among_large_winding_obstacles_are_near_the_shortest(seed):
    grid = clew.Grid(walls := winding(seed, 256), diagonal=True)
    queries = queries_on(walls, 40)
    shortest = np.array([grid.any_angle_path(*ends).cost for ends in queries])
    for polish, mean, worst in (("shortcut", 1.03, 1.25), ("repeat", 1.005, 1.05)):
        ratios = [grid.find_path(*ends, polish=polish).cost for ends in queries] / shortest
        assert ratios.min() > 1 - 1e-9 and ratios.mean() < mean and ratios.max() < worst


@pytest.mark.parametrize("rule", RULES)
def test_one_call_gives_the_route_that_many_short_ones_do(rule, monkeypatch):
    walls = winding(4, 120) | (np.random.default_rng(4).random((120, 120)) < 0.05)
    grid = clew.Grid(walls, diagonal=rule[0], cut_corners=rule[1])
    cramped = clew.Grid(walls, diagonal=rule[0], cut_corners=rule[1])
    plans = (clew.Grid.any_angle_path, partial(clew.Grid.find_path, method="detour"))
    plans += (partial(clew.Grid.find_path, polish="repeat"),)
    work = [(plan, ends) for plan in plans for ends in queries_on(walls, 12)]
    whole = [plan(grid, *ends) for plan, ends in work]
    monkeypatch.setattr(driver, "SLICE", 37)
    monkeypatch.setattr(Polylines.empty.__func__, "__defaults__", (4,))
    for (plan, ends), expected in zip(work, whole, strict=True):
        for limit in ({"timeout": 1000}, {}):  # A limit rules out the fast path.
            model_of(cramped).free_workspaces()
            found = plan(cramped, *ends, **limit)
            assert found.waypoints.tolist() == expected.waypoints.tolist()
            assert found.path.tolist() == expected.path.tolist()
            assert found.cost == pytest.approx(expected.cost)


def test_work_in_clutter_grows_little_faster_than_the_route():
    def work(cols):
        walls = np.random.default_rng(1).random((200, cols)) < 0.2
        walls[98:103, :3] = walls[98:103, -3:] = False
        route = clew.Grid(walls).find_path((100, 0), (100, cols - 1), method="detour")
        return route.stats.expanded / route.cost

    assert work(16_000) < 2 * work(1000)
