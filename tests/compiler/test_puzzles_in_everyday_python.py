"""Whole puzzles, in many styles, give the same answers compiled."""

import runpy
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise
from pathlib import Path

import pytest

import clew

RULES = Path(__file__).parents[1] / "support" / "rules"
NAMES = sorted(file.stem for file in RULES.glob("*.py"))


def load(name):
    names = runpy.run_path(str(RULES / f"{name}.py"))
    options = {option: names.get(option) for option in ("cost", "estimate", "key")}
    return names.get("problem") or clew.problem(
        names["start"], names["moves"], names["is_goal"], **options
    )


@pytest.mark.parametrize("name", NAMES)
def test_the_cheapest_path_and_any_path(name):
    problem = load(name)
    fast = clew.compile(problem)
    slow, quick = clew.shortest_path(problem), clew.shortest_path(fast)
    assert slow and quick.cost == slow.cost
    for result in (quick, clew.find_path(fast)):
        assert result.path[0] == slow.path[0] and type(result.path[-1]) is type(slow.path[-1])
        if hasattr(problem, "apply"):
            for (state, after), move in zip(pairwise(result.path), result.moves, strict=True):
                has_twins = getattr(problem, "key", None)  # `moves` gives one of those with a key.
                assert move in (problem.neighbors if has_twins else problem.moves)(state)
                assert problem.apply(state, move) == after
            assert problem.is_goal(result.path[-1])


@pytest.mark.parametrize("name", ["coloring", "countdown", "delivery", "latin", "nonogram", "pegs"])
def test_counts_and_listings_alone_and_on_workers(name, tmp_path):
    def listed(problem, **options):
        return sorted((repr(r.moves), r.cost) for r in clew.all_paths(problem, **options))

    problem = load(name)
    fast, paths = clew.compile(problem), listed(problem)
    assert listed(fast) == paths and clew.count_paths(fast) == len(paths) > 1
    with ThreadPoolExecutor(2) as pool:
        assert listed(fast, executor=pool) == paths
        assert clew.count_paths(fast, executor=pool, checkpoint=tmp_path / "c.json") == len(paths)


@pytest.mark.parametrize("name", ["hanoi", "wizard", "flood_it", "cube"])
def test_rules_with_no_order_from_a_set_do_just_the_same(name):
    def facts(result):
        return result.status, result.path, result.cost, result.stats[:3]

    problem = load(name)
    fast = clew.compile(problem)
    for method in ("dfs", "bfs", "astar", "idastar"):
        slow, quick = (clew.find_path(p, method=method, max_nodes=300) for p in (problem, fast))
        assert facts(quick) == facts(slow), method
    slow, quick = ([*map(facts, islice(clew.all_paths(p), 3))] for p in (problem, fast))
    assert quick == slow


def test_moves_from_a_set_of_strings_come_in_one_order_on_every_run(python, monkeypatch):
    script = f"""
import clew, runpy
fast = clew.compile(runpy.run_path({str(RULES / "coloring.py")!r})["problem"])
print(clew.find_path(fast).moves)
"""
    outputs = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        outputs.add(python("-c", script).stdout)
    assert len(outputs) == 1 and "blue" in outputs.pop()


def test_a_checkpoint_goes_on_in_processes_whose_sets_have_another_order(python):
    def count(seed, *options):
        solve = "-m", "clew", "solve", RULES / "coloring.py", "--compile", "--aim", "count"
        return python(*solve, "--checkpoint", "count.json", *options, PYTHONHASHSEED=seed)

    total = str(clew.count_paths(load("coloring")))
    assert "limit" in count("1", "--max-nodes", "300").stderr
    assert total in count("2", "--workers", "2").stdout.replace(",", "")


@pytest.mark.parametrize("name", ["sokoban", "rush_hour"])
def test_the_examples(name):
    names = runpy.run_path(str(RULES.parents[2] / "examples" / f"{name}.py"))
    problem = names[name.title().replace("_", "")]()
    assert clew.shortest_path(clew.compile(problem)).moves == clew.shortest_path(problem).moves
