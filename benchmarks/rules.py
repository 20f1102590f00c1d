"""Puzzles in everyday Python: a plain loop, and clew on the same rules, uncompiled and compiled.

The puzzles are those that `rules/expected.tsv` lists, beside the folder of data sets.
"""

import csv
import math
import runpy
import sys
import tempfile
import time
from collections import deque
from collections.abc import Hashable
from functools import partial
from heapq import heappop, heappush
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from measure import geometric_mean, in_turns, main, run, table

import clew


class Puzzle(NamedTuple):
    file: Path
    aim: str
    answer: int


def puzzles_beside(data: Path) -> list[Puzzle]:
    folder = data.parent / "rules"
    with (folder / "expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [Puzzle(folder / f"{row['name']}.py", row["aim"], int(row["answer"])) for row in rows]


def rules_in(file: Path | str) -> SimpleNamespace:
    return SimpleNamespace(**runpy.run_path(str(file)))


def deque_loop(rules: SimpleNamespace) -> int | None:
    moves, is_goal = rules.moves, rules.is_goal
    depths, queue = {rules.start: 0}, deque([rules.start])
    while queue:
        depth = depths[state := queue.popleft()] + 1
        for child in moves(state):
            if child not in depths:
                if is_goal(child):
                    return depth
                depths[child] = depth
                queue.append(child)
    return None


def heapq_loop(rules: SimpleNamespace) -> int | None:
    moves, is_goal, cost = rules.moves, rules.is_goal, rules.cost
    best, heap = {rules.start: 0}, [(0, rules.start)]
    while heap:
        so_far, state = heappop(heap)
        if so_far > best[state]:
            continue
        if is_goal(state):
            return so_far
        for child in moves(state):
            total = so_far + cost(state, child)
            if total < best.get(child, math.inf):
                best[child] = total
                heappush(heap, (total, child))
    return None


def recursive_loop(rules: SimpleNamespace) -> int:
    moves, is_goal = rules.moves, rules.is_goal

    def count(state: Hashable) -> int:
        return 1 if is_goal(state) else sum(count(child) for child in moves(state))

    return count(rules.start)


def by_loop(rules: SimpleNamespace, aim: str) -> int | None:
    if aim == "count":
        return recursive_loop(rules)
    return heapq_loop(rules) if hasattr(rules, "cost") else deque_loop(rules)


def by_clew(
    rules: SimpleNamespace, aim: str, compiles: bool, max_nodes: int | None = None
) -> float | None:
    problem = clew.problem(rules.start, rules.moves, rules.is_goal, cost=vars(rules).get("cost"))
    problem = clew.compile(problem) if compiles else problem
    if aim != "count":
        return clew.shortest_path(problem, max_nodes=max_nodes).cost
    try:
        return clew.count_paths(problem, max_nodes=max_nodes)
    except clew.Stopped:
        return None


def speed(data: Path) -> None:
    rows = []
    for file, aim, answer in puzzles_beside(data):
        ways = by_loop, partial(by_clew, compiles=False), partial(by_clew, compiles=True)
        timings = in_turns(*(partial(way, rules_in(file), aim) for way in ways), passes=3)
        assert {found for _, found in timings} == {answer}
        loop, plain, compiled = (seconds for seconds, _ in timings)
        rows.append((file.stem, loop, plain / loop, compiled, loop / compiled))
    means = [geometric_mean(row[column] for row in rows) for column in (2, 4)]
    header = ["Puzzle", "The loop, seconds", "Uncompiled, the loop's time = 1"]
    header += ["Compiled, seconds", "Times faster"]
    table(header, [*rows, ("Mean", "", means[0], "", means[1])])


def peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def report(file: str, aim: str, way: str) -> None:
    """Print the seconds until a search is under way, and then how far it raises peak memory."""
    rules, began = rules_in(file), time.process_time()
    if way == "compiled":
        by_clew(rules, aim, compiles=True, max_nodes=5000)
    seconds = time.process_time() - began
    Path("/proc/self/clear_refs").write_text("5")  # Linux then forgets the peak so far.
    before = peak_megabytes()
    answer = by_clew(rules, aim, compiles=True) if way == "compiled" else by_loop(rules, aim)
    print(answer, seconds, peak_megabytes() - before)


def processes(data: Path) -> None:
    def measured(puzzle: Puzzle) -> tuple[object, ...]:
        def process(way: str) -> list[float]:
            script = f"import rules; rules.report({str(puzzle.file)!r}, {puzzle.aim!r}, {way!r})"
            places = {"NUMBA_CACHE_DIR": cache, "PYTHONPATH": str(Path(__file__).parent)}
            output = run(sys.executable, "-c", script, **places).output
            answer, *figures = map(float, output.split())
            assert answer == puzzle.answer
            return figures

        with tempfile.TemporaryDirectory() as cache:
            first, _ = process("compiled")
            later, ours = min(process("compiled") for _ in range(3))
            _, theirs = process("loop")
        share = ours / theirs if puzzle.aim != "count" else "Neither stores states"
        return puzzle.file.stem, first, later, theirs, ours, share

    header = ["Puzzle", "First compilation, seconds", "A later process, seconds"]
    header += ["The loop, MB", "Compiled, MB", "Share of the loop's"]
    table(header, map(measured, puzzles_beside(data)))


if __name__ == "__main__":
    main({"speed": speed, "processes": processes})
