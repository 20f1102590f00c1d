import numpy as np
import pytest
from support.oracle import RULES, World, pick

import clew
from clew.grid.planners import delta_stepping

COSTS = {
    "whole": lambda rng, shape: rng.integers(1, 10, shape),
    "fractions": lambda rng, shape: rng.uniform(0.1, 9, shape),
    "nearly equal": lambda rng, shape: rng.uniform(1, 1.001, shape),
    "spikes": lambda rng, shape: np.where(rng.random(shape) < 0.3, 1e6, rng.uniform(1, 9, shape)),
    "any scale": lambda rng, shape: 10 ** rng.uniform(-12, 12, shape),
    "tiny": lambda rng, shape: rng.integers(1, 10, shape) * 1e-310,
    "huge": lambda rng, shape: rng.uniform(1, 9, shape) * 1e199,
}


@pytest.fixture
def answers(monkeypatch):
    """What delta-stepping made of each query."""
    seen, reaches = [], delta_stepping.reaches
    monkeypatch.setattr(
        delta_stepping, "reaches", lambda *query: seen.append(reaches(*query)) or seen[-1]
    )
    return seen


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("kind", COSTS)
def test_costs_agree_with_the_oracle(rule, kind, answers):
    rng = np.random.default_rng([*rule, len(kind)])
    for size in (1, 1, 1, 2):
        shape = rng.integers(5, 30, 2)
        walls = rng.random(shape) < rng.choice([0.05, 0.35]) / size**2
        world = World(np.where(walls, np.inf, COSTS[kind](rng, shape)), *rule, size)
        grid, (start, *goals) = world.grid(), pick(rng, world.places(), 12)
        distances = world.distances(start)
        for goal in goals:
            result = grid.shortest_path(start, goal, size=size)
            assert bool(result) == (goal in distances)
            if result:
                world.check(result, start, [goal])
                assert result.cost == pytest.approx(distances[goal], rel=1e-12, abs=0)
    assert (True in answers) == (kind != "tiny")


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("kind", COSTS)
def test_large_maps_take_little_more_work_than_with_astar(kind, diagonal):
    rng = np.random.default_rng(1)
    grid = clew.Grid(costs=COSTS[kind](rng, (300, 300)), diagonal=diagonal)
    for ends in rng.integers(0, 300, (5, 2, 2)):
        quick, plain = (grid.shortest_path(*ends, method=method) for method in (None, "astar"))
        assert quick.cost == pytest.approx(plain.cost, rel=1e-12, abs=0)
        assert quick.stats.expanded < 4 * plain.stats.expanded + 3 * delta_stepping.GRACE


def test_a_plateau_is_left_to_astar(answers):
    costs = np.ones((600, 600))
    costs[50:550, 50:550] = 2
    result = clew.Grid(costs=costs).shortest_path((0, 0), (599, 599))
    assert (result.cost, answers) == (1198, [None])
    assert result.stats.expanded < 5000


def test_a_full_bucket_is_left_to_astar(answers, monkeypatch):
    monkeypatch.setattr(delta_stepping, "MOST_ROOM", 16)
    grid = clew.Grid(costs=COSTS["whole"](np.random.default_rng(1), (99, 99)))
    ends = (0, 0), (98, 98)
    assert grid.shortest_path(*ends).cost == grid.shortest_path(*ends, method="dijkstra").cost
    assert answers == [None]
