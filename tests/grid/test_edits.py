"""What an edit does to the fields made before it, and to the queries of other threads."""

import copy
import math
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from oracle import RULES, World, drawn, pick, random_world

import clew
from clew.grid import planner


@pytest.mark.parametrize(
    "look",
    [
        lambda field: field.distances[0, 0] == 4,
        lambda field: field.directions[0, 0].tolist() == [1, 0],
        lambda field: field.step((0, 0)) == (1, 0),
        lambda field: field.path((0, 0)).moves == ["S", "E", "E", "N"],
    ],
)
def test_an_older_field_leads_round_a_new_wall(look):
    grid = drawn("S.G/...")
    field = grid.field()
    twin, twins_field = pickle.loads(pickle.dumps((grid, field)))
    assert not look(field)
    grid[0, 1] = clew.WALL
    assert look(field) and not look(twins_field)
    twin[0, 1] = clew.WALL
    assert look(twins_field)


def test_a_field_searches_again_only_after_a_change():
    grid = drawn("S.G")
    field = grid.field()
    distances = field.distances
    grid[0, 1] = 1
    assert field.distances is distances
    grid[0, 2] = clew.WALL
    assert field.step((0, 0)) is None and field.path((0, 2)).status == "none"
    grid[0, 2] = 3
    assert field.distances[0, 0] == 4


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("size", [1, 2])
def test_a_field_follows_any_edits(rule, size):
    rng = np.random.default_rng(1)
    for _ in range(5):
        world = random_world(rng, rule=rule, size=size, largest=6)
        table, grid, goals = np.array(world.costs), world.grid(), pick(rng, world.places(), 2)
        field = grid.field(goals, size=size)
        for _ in range(6):
            cell = tuple(rng.integers(table.shape))
            table[cell] = grid[cell] = pick(rng, [1, 4, math.inf])
            world = World(table, *rule, size)
            for cell in np.ndindex(table.shape):
                reach = world.distances(cell) if world.fits(*cell) else {}
                best = min(reach.get(goal, math.inf) for goal in goals)
                assert field.distances[cell] == pytest.approx(best)


ENDS = (0, 0), (22, 22)
QUERIES = {
    "express": lambda grid: grid.shortest_path(*ENDS).cost,
    "large": lambda grid: grid.shortest_path(*ENDS, size=2, nearest=True).cost,
    "any-angle": lambda grid: grid.any_angle_path(*ENDS).cost,
    "detour": lambda grid: grid.find_path(*ENDS, polish="repeat").cost,
    "walker": lambda grid: grid.walker(ENDS[0]).step(ENDS[1]),
    "batch": lambda grid: {
        r.cost for r in grid.shortest_path_many([ENDS[0]] * 9, ENDS[1], threads=2)
    },
    "field": lambda grid: grid.field(ENDS[1]).distances.tolist(),
    "listing": lambda grid: next(grid.all_shortest_paths(*ENDS)).cost,
    "costs": lambda grid: grid.costs.tolist(),
    "pickle": lambda grid: pickle.loads(pickle.dumps(grid)).costs.tolist(),
    "copy": lambda grid: copy.copy(grid).costs.tolist(),
}


@pytest.fixture
def hasty_threads(monkeypatch):
    monkeypatch.setattr("clew.grid.ground.BAND_CELLS", 48)  # So that an edit has many stages.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.parametrize("name", QUERIES)
@pytest.mark.usefixtures("hasty_threads")
def test_a_query_sees_the_map_before_an_edit_or_after_it(name):
    rng, query = np.random.default_rng(3), QUERIES[name]
    maps = [np.where(rng.random((24, 24)) < 0.15, math.inf, cost) for cost in (1, 2)]
    for table, cost in zip(maps, (1, 2), strict=True):
        table[:2, :2] = table[-2:, -2:] = cost
    right = [query(clew.Grid(costs=table, diagonal=True)) for table in maps]
    grid, done = clew.Grid(costs=maps[0], diagonal=True), threading.Event()

    def ask():
        try:
            return query(grid)
        except clew.InputError as error:
            assert "edited while its paths were being listed" in str(error)
            return right[0]

    def edit():
        while not done.is_set():
            for table in maps:
                grid[:, :] = table

    with ThreadPoolExecutor(3) as pool:
        editor = pool.submit(edit)
        try:
            answers = [future.result() for future in [pool.submit(ask) for _ in range(40)]]
        finally:
            done.set()
        editor.result()
    assert all(answer in right for answer in answers)


@pytest.mark.parametrize("grid", [drawn("S.G"), clew.maze.generate(1, 3, seed=1)])
def test_an_edit_waits_for_a_search_under_way(grid, monkeypatch):
    editor = threading.Thread(target=grid.__setitem__, args=((0, 1), clew.WALL))
    answer = planner.answer

    def interrupted(*arguments):
        editor.start()
        editor.join(0.05)
        assert not grid.walls.any()  # A query within a query goes ahead of the edit.
        return answer(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(planner, "answer", interrupted)
        assert grid.shortest_path(method="astar").cost == 2
    editor.join()
    assert grid.shortest_path().status == "none"


def test_an_executors_batch_is_refused_if_an_edit_parts_it():
    grid = drawn("S.G")

    class Editing(ThreadPoolExecutor):
        def submit(self, *arguments):
            grid[0, 1] += 1
            return super().submit(*arguments)

    with Editing(1) as pool, pytest.raises(clew.InputError, match="edited while"):
        grid.shortest_path_many([(0, 0)] * 20, (0, 2), executor=pool)


def test_an_edit_from_within_a_query_is_refused_and_leaves_the_grid_editable():
    grid = drawn("S.G")

    def goals():
        grid[0, 1] = 5
        yield 0, 2

    with pytest.raises(clew.InputError, match="within one of its own queries"):
        grid.shortest_path(goal=goals())
    grid[0, 1] = 3
    assert grid.shortest_path().cost == 4
