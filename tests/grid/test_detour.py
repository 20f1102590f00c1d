import math
import pickle
from itertools import pairwise

import numpy as np
import pytest
from geometry import Plane, awkward_world, check_walk
from oracle import RULES, World, drawn, pick

import clew
from clew.grid.natural import shortcuts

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
    result = drawn(picture, diagonal=rule[0], cut_corners=rule[1]).find_path(polish="none")
    assert result and len(np.unique(result.path, axis=0)) == len(result.path)


def serpentine(rows, cols):
    walls = np.zeros((rows, cols), bool)
    walls[1::4, :-1] = walls[3::4, 1:] = True
    return walls


@pytest.mark.parametrize("polish", POLISHES[:2])
def test_a_path_has_no_cap_on_its_length(polish):
    result = clew.Grid(serpentine(2001, 600)).find_path((0, 0), (2000, 0), polish=polish)
    assert len(result.path) > 600_000 and result.path[-1].tolist() == [2000, 0]


def test_skipping_what_is_out_of_view_changes_no_shortcut():
    rng = np.random.default_rng(5)
    walls = np.kron(serpentine(61, 20), np.ones((3, 3), bool)) | (rng.random((183, 60)) < 0.04)
    grid = clew.Grid(walls)
    turns = grid.find_path(*np.argwhere(~walls)[[5, -5]], method="backtrack").waypoints
    assert len(turns) > 2 * shortcuts.FEW
    kept = [0]
    while kept[-1] < len(turns) - 1:
        seen = (grid.line_of_sight(turns[kept[-1]], turn) for turn in turns[::-1])
        kept.append(len(turns) - 1 - next(back for back, sees in enumerate(seen) if sees))
    with grid._depot.job(grid._depot.terrain(1), clew.search.limits.Limits()) as job:
        assert shortcuts.shortcut(job, turns).tolist() == turns[kept].tolist()


@pytest.mark.parametrize("polish", POLISHES)
def test_the_trace_has_each_layer_and_ends_on_the_route(polish):
    grid = drawn("......./...#.../S..#..G/...#...")
    result = grid.find_path(polish=polish, trace=True)
    layers = {
        name: [e.state for e in result.trace if e.move == name]
        for name in ("line", "trace", "shortcut")
    }
    assert layers["line"] == [f"(2, {col})" for col in range(1, 7)]
    assert {"(0, 3)", "(3, 6)", "(0, 0)"} <= {*layers["trace"]}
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


def test_smoothing_pitfalls():
    grid = drawn("S......G")
    assert len(grid.smooth(grid.shortest_path()).waypoints) == 2
    grid = drawn("S#.../....G")
    Plane(World(grid.costs)).check(grid.smooth(grid.shortest_path()))
    assert grid.smooth([(0, 0), (1, 0), (1, 2), (1, 0), (0, 0)]).waypoints.tolist() == [[0, 0]]
    assert drawn("S#G").smooth(drawn("S#G").shortest_path()).status == "none"


@pytest.mark.parametrize("anchor", ["center", "corner"])
def test_smoothing_does_not_lengthen_an_any_angle_path(anchor):
    grid = drawn("...../S.#.G/..#..", diagonal=True)
    line = grid.any_angle_path(anchor=anchor)
    assert grid.smooth(line).cost == line.cost < grid.smooth(line.path).cost


@pytest.mark.parametrize("rule", RULES)
def test_smoothing_any_path_keeps_it_clear_and_no_longer(rule):
    rng = np.random.default_rng(rule)
    for _ in range(60):
        world = awkward_world(rng, rule)
        grid, ends = world.grid(), pick(rng, world.places(), 2)
        rough = grid.find_path(*ends, method=pick(rng, ["backtrack", "astar", "detour"]))
        if rough:
            smooth = grid.smooth(rough)
            Plane(world).check(smooth)
            check_walk(world, smooth)
            assert smooth.cost <= rough.cost + 1e-9
            assert smooth.path[[0, -1]].tolist() == rough.path[[0, -1]].tolist()


@pytest.mark.parametrize("rule", RULES)
def test_a_walker_never_stands_on_a_cell_twice_while_nothing_changes(rule):
    rng = np.random.default_rng(rule)
    for _ in range(60):
        world = awkward_world(rng, rule, largest=24)
        start, target = pick(rng, world.places(), 2)
        walker, walk = world.grid().walker(start), [start]
        if target not in world.distances(start):
            assert walker.step(target) is None and walker.position == start
            continue
        while walk[-1] != target:
            walk.append(walker.step(target))
            assert walk[-1] not in walk[:-1] and world.step_cost(*walk[-2:])
        assert walker.step(target) == target


def test_a_walker_follows_edits_and_a_target_that_fidgets():
    rng = np.random.default_rng(8)
    for _ in range(30):
        grid = awkward_world(rng, pick(rng, RULES)).grid()
        walker = grid.walker(pick(rng, World(grid.costs).places()), nearest=True)
        target = tuple(rng.integers(0, grid.shape).tolist())
        for _ in range(15):
            here, cell = walker.position, tuple(rng.integers(0, grid.shape).tolist())
            grid[cell] = 1 if cell == here else pick(rng, [1, clew.WALL])
            world = World(grid.costs, grid.diagonal, grid.cut_corners)
            assert walker.step(target) == here or world.step_cost(here, walker.position)
        one = pick(rng, [*world.distances(walker.position)])
        other = next((cell for cell, _ in world.steps(one)), one)
        for turn in range(math.prod(grid.shape)):
            if walker.step((one, other)[turn % 2]) in (one, other):
                break
        assert walker.position in (one, other)


def test_a_limit_on_repeating_keeps_the_route_so_far():
    grid = drawn("...../S.#.G/..#..", diagonal=True)
    polished = grid.find_path(polish="shortcut")
    cut_short = grid.find_path(polish="repeat", max_nodes=polished.stats.expanded + 1)
    assert cut_short and cut_short.cost == polished.cost


def test_an_edit_that_changes_nothing_does_not_turn_a_walker_back():
    picture = "##....##...#/...#.##..###/#..#..#..##./.#........#./.#.##..#..#."
    grid = drawn(picture, diagonal=True)
    walker, walk = grid.walker((0, 3)), [(0, 3)]
    while walk[-1] != (4, 6):
        grid[0, 0] = clew.WALL
        walk.append(walker.step((4, 6)))
        assert walk[-1] not in walk[:-1]


def test_repeating_in_a_maze_does_not_go_round_the_whole_of_it_for_each_pair():
    grid = clew.maze.generate(40, 40, seed=1).to_grid(diagonal=True)
    once, repeated = (grid.find_path(polish=polish) for polish in POLISHES[1:])
    assert repeated.cost <= once.cost
    assert repeated.stats.expanded < 50 * once.stats.expanded


@pytest.mark.parametrize(
    "plan",
    [
        lambda grid: grid.shortest_path(size=2),
        lambda grid: [grid.shortest_path((0, 0), (0, 3), size=2) for _ in range(2)][1],
        lambda grid: grid.shortest_path_many((0, 0), (0, 3), size=2)[0],
        lambda grid: grid.field(size=2).path((0, 0)),
        lambda grid: next(grid.all_paths(size=2)),
        lambda grid: next(grid.all_shortest_paths(size=2)),
        lambda grid: grid.smooth(grid.find_path(method="detour", size=2)),
        lambda grid: pickle.loads(pickle.dumps(grid.any_angle_path(size=2))),
    ],
)
def test_smoothing_keeps_a_large_unit_out_of_a_small_door(plan):
    grid = drawn("S.#G./...../..#../...../.....", diagonal=True)
    result = plan(grid)
    assert [3, 2] in grid.smooth(result).path.tolist()
    assert grid.smooth(result, size=1).cost < grid.smooth(result).cost


def test_a_walker_waits_while_a_door_is_shut_on_it():
    grid = drawn("S..G")
    walker = grid.walker()
    grid[walker.step((0, 3))] = clew.WALL
    assert walker.step((0, 3)) is None and walker.position == (0, 1)
    grid[0, 1] = 1
    assert walker.step((0, 3)) == (0, 2)
