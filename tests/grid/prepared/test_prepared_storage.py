import json
import pickle
from copy import deepcopy

import numpy as np
import pytest
from support.prepared import (
    assert_answers_as_dijkstra,
    is_prepared,
    no_plain_search,
    random_pairs,
    terrain,
)

import clew
from clew.core.array_codec import pack, unpack
from clew.formats.json_forms import documents
from clew.grid.grid import model_of
from clew.grid.prepared.stored import digest_of


def with_links():
    grid = terrain(16)
    grid.link((0, 0), (15, 14), 7.5)
    grid.link((1, 1), (1, 2), clew.WALL)
    return grid


MAPS = {
    "terrain": lambda: terrain(16),
    "floats": lambda: clew.Grid(costs=terrain(16).costs / 7, diagonal=True),
    "uniform": lambda: clew.Grid(terrain(16).walls, diagonal=True),
    "hexes": lambda: terrain(16, hex="odd-r", wrap="both"),
    "voxels": lambda: clew.Grid(costs=terrain(16).costs.reshape(4, 8, 8), diagonal=True),
    "maze": lambda: clew.maze.generate(12, 12, seed=1),
    "links": with_links,
}


def by_file(grid):
    return documents.loads(documents.dumps(grid))


def by_pickle(grid):
    return pickle.loads(pickle.dumps(grid))


def document_of(grid):
    grid.prepare()
    return json.loads(documents.dumps(grid))


def opened(document, **options):
    return documents.loads(json.dumps(document).encode(), **options)


@pytest.mark.parametrize("keep", [by_file, by_pickle, deepcopy])
@pytest.mark.parametrize("name", MAPS)
def test_the_tables_are_kept(name, keep):
    grid = MAPS[name]()
    pairs = random_pairs(grid, 60)
    expected = [result.cost for result in grid.shortest_path_many(*pairs)]
    grid.prepare()
    with no_plain_search():
        results = keep(grid).shortest_path_many(*pairs)
    assert [result.cost for result in results] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("keep", [by_file, by_pickle, deepcopy])
def test_each_size_is_kept_while_a_door_is_shut(keep):
    grid = terrain(20)
    for size in (1, 2):
        grid.prepare(size=size)
    before = grid.shortest_path((0, 0), (19, 19))
    cost, grid[before.path[15]] = grid[before.path[15]], clew.WALL
    twin = keep(grid)
    assert_answers_as_dijkstra(twin)
    twin[before.path[15]] = cost
    with no_plain_search():
        assert twin.shortest_path((0, 0), (19, 19)).cost == before.cost
        assert twin.shortest_path((0, 0), (1, 1), size=2)


def test_a_worker_process_is_sent_the_tables():
    (grid := terrain(16)).prepare()
    assert by_pickle(model_of(grid)).prepared


def test_tables_for_another_map_or_rule_give_no_wrong_answer(tmp_path):
    stored = {name: document_of(make()) for name, make in MAPS.items()}
    stored["other"] = document_of(terrain(16, seed=1))
    for document in stored.values():
        for other in stored.values():
            assert_answers_as_dijkstra(opened(document | {"prepared": other["prepared"]}), 10)
    (tmp_path / "a.json").write_text(json.dumps(stored["terrain"]))
    assert is_prepared(clew.load(tmp_path / "a.json"))
    assert not is_prepared(clew.load(tmp_path / "a.json", diagonal=True))


def test_damaged_tables_are_passed_over():
    document = document_of(with_links())
    (tables,) = document["prepared"]
    wrongs = [None, 2, "x", [], {}, ["uint32", 10**30, ""], "\ud800"]
    spoiled = [[tables | {key: wrong}] for key in tables for wrong in wrongs]
    spoiled += [[{key: tables[key] for key in tables if key != lost}] for lost in tables]
    kind, count, text = tables["ends"]
    spoiled += [[tables | {"ends": [kind, count, pack(unpack(text, np.uint32, count)[::-1])]}]]
    for prepared in [*spoiled, *wrongs, wrongs]:
        grid = opened(document | {"prepared": prepared})
        assert not is_prepared(grid)
    assert_answers_as_dijkstra(grid)


@pytest.mark.parametrize("name", ["terrain", "uniform", "links"])
def test_nonsense_under_a_true_digest_crashes_nothing(name):
    grid, rng = MAPS[name](), np.random.default_rng(0)
    document, pairs, kept = document_of(grid), random_pairs(grid, 20), 0
    (tables,) = document["prepared"]
    layers = [key for key, value in tables.items() if isinstance(value, list) and value[1]]
    for key in 12 * layers:
        kind, count, text = tables[key]
        layer = unpack(text, np.dtype(kind).type, count).copy()
        layer[rng.integers(count)] = rng.choice(
            [*rng.choice(layer, 3), *np.array([0, -1]).astype(kind)]
        )
        changed = tables | {key: [kind, count, pack(layer)]}
        changed["digest"] = digest_of(changed, model_of(grid).lattice)
        twin = opened(document | {"prepared": [changed]})
        kept += is_prepared(twin)
        for result in twin.shortest_path_many(*pairs):
            assert result.path is None or not grid.walls[tuple(result.path.T)].any()
    assert 0 < kept < 12 * len(layers)
