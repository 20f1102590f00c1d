"""The general engine, with rules in Python and compiled."""

import csv
import math
import random
import runpy
import tracemalloc
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import networkx as nx
from measure import best_time, main, table

import clew
from clew.puzzles import Queens, Tiles

ALL_STATES = 181_440


class EightPuzzle:
    """Four bits for each cell's tile, then the blank's cell. No state is a goal, so all are met."""

    start = sum(tile << 4 * tile for tile in range(9))

    def moves(self, state: int) -> Iterator[int]:
        blank = state >> 36
        if blank >= 3:
            yield blank - 3
        if blank % 3 > 0:
            yield blank - 1
        if blank % 3 < 2:
            yield blank + 1
        if blank < 6:
            yield blank + 3

    def apply(self, state: int, cell: int) -> int:
        blank, tile = state >> 36, state >> 4 * cell & 15
        return state + (tile << 4 * blank) - (tile << 4 * cell) + ((cell - blank) << 36)

    def is_goal(self, state: int) -> bool:
        return state == 0


def by_hand(puzzle: EightPuzzle) -> int:
    moves, apply, is_goal = puzzle.moves, puzzle.apply, puzzle.is_goal
    parents: dict[int, int | None] = {puzzle.start: None}
    queue = deque(parents)
    while queue and not is_goal(state := queue.popleft()):
        for move in moves(state):
            if (child := apply(state, move)) not in parents:
                parents[child] = state
                queue.append(child)
    return len(parents)


def by_networkx(puzzle: EightPuzzle) -> int:
    graph, queue = nx.DiGraph(), [puzzle.start]
    for state in queue:
        for move in puzzle.moves(state):
            if (child := puzzle.apply(state, move)) not in graph:
                queue.append(child)
            graph.add_edge(state, child)
    return 1 + len(dict(nx.bfs_predecessors(graph, puzzle.start)))


def eight_puzzle(data: Path) -> None:
    puzzle = EightPuzzle()
    compiling, _ = best_time(lambda: clew.shortest_path(clew.compile(puzzle), max_nodes=1), 1)
    ways = {
        "A hand-written loop": lambda: by_hand(puzzle),
        "networkx: build the graph, then search it": lambda: by_networkx(puzzle),
        "clew": lambda: clew.shortest_path(puzzle).stats.expanded,
        f"clew, after {compiling:.1f} s of compiling": lambda: (
            clew.shortest_path(clew.compile(puzzle)).stats.expanded
        ),
    }
    times = dict(zip(ways, in_turns(*ways.values(), passes=7), strict=True))
    assert {states for _, states in times.values()} == {ALL_STATES}
    loop = times["A hand-written loop"][0]
    rows = ((name, seconds * 1000, loop / seconds) for name, (seconds, _) in times.items())
    table(["All states of the 8-puzzle", "Milliseconds", "Speed, the loop = 1"], rows)


def in_turns(*works: Callable[[], object], passes: int = 3) -> list[tuple[float, object]]:
    """The least time of each, and its answer. A slow spell of the machine falls on them all."""
    rounds = [[best_time(work, passes=1) for work in works] for _ in range(passes)]
    return [min(times, key=lambda each: each[0]) for times in zip(*rounds, strict=True)]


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


def by_clew(rules: SimpleNamespace, aim: str) -> object:
    cost = getattr(rules, "cost", None)
    problem = clew.problem(rules.start, rules.moves, rules.is_goal, cost=cost)
    return clew.count_paths(problem) if aim == "count" else clew.shortest_path(problem).cost


def uncompiled(data: Path) -> None:
    """On the puzzles in everyday Python, whose folder is beside that of the data."""

    def measured(name: str, aim: str, answer: str) -> tuple[object, ...]:
        rules = SimpleNamespace(**runpy.run_path(str(data.parent / "rules" / f"{name}.py")))
        by_cost = heapq_loop if hasattr(rules, "cost") else deque_loop
        loop = recursive_loop if aim == "count" else by_cost
        theirs, ours = in_turns(partial(loop, rules), partial(by_clew, rules, aim), passes=2)
        assert theirs[1] == ours[1] == int(answer)
        return name, theirs[0], ours[0], ours[0] / theirs[0]

    with (data.parent / "rules" / "expected.tsv").open() as file:
        rows = [row[:3] for row in csv.reader(file, delimiter="\t")][1:]
    header = ["Uncompiled", "A plain loop, seconds", "clew, seconds", "Time, the loop = 1"]
    table(header, (measured(*row) for row in rows))


def lattices(data: Path) -> None:
    graph, rng, ends = nx.grid_2d_graph(60, 60), random.Random(1), ((0, 0), (59, 59))
    nx.set_edge_attributes(graph, {edge: rng.randint(1, 9) for edge in graph.edges}, "weight")

    def networkx_routes() -> list[float]:
        paths = islice(nx.shortest_simple_paths(graph, *ends, "weight"), 20)
        return [nx.path_weight(graph, path, "weight") for path in paths]

    def clew_routes() -> list[float]:
        routes = clew.all_paths(clew.graph_problem(graph, *ends), cheapest_first=True)
        return [route.cost for route in islice(routes, 20)]

    def onward(cell: tuple[int, int]) -> list[tuple[int, int]]:
        return [to for to in [(cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)] if max(to) <= 30]

    theirs, ours = best_time(networkx_routes, passes=1), best_time(clew_routes)
    counting, count = best_time(lambda: clew.count_paths(clew.problem((0, 0), onward, (30, 30))))
    assert theirs[1] == ours[1] and count == math.comb(60, 30)
    rows = [
        ("The 20 cheapest routes across 60 x 60, by networkx", theirs[0] * 1000),
        ("The same by clew, with the reading of the graph", ours[0] * 1000),
        ("Counting the paths across 30 x 30", counting * 1000),
    ]
    table(["On a lattice", "Milliseconds"], rows)


def compiled(data: Path) -> None:
    with (data / "puzzles" / "korf100.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[:10]
    boards = [clew.compile(Tiles([*map(int, row["tiles"].split(","))])) for row in rows]
    clew.shortest_path(boards[4])  # Compiles.
    seconds, results = best_time(lambda: [*map(clew.shortest_path, boards)], passes=1)
    assert [result.cost for result in results] == [int(row["moves"]) for row in rows]
    generated = sum(result.stats.generated for result in results)
    queens = clew.compile(Queens(13))
    counting, count = best_time(lambda: clew.count_paths(queens), passes=6)
    assert count == 73_712
    figures = [
        (
            "IDA* on Korf's first ten 15-puzzles",
            f"{generated / seconds / 1e6:.0f} million nodes generated a second; {seconds:.0f} s",
        ),
        ("Counting 13 queens", f"{counting:.3f} s"),
    ]
    table(["Compiled rules", ""], figures)


SIDE = 100


def steps_from(cell: int, visited: Any) -> list[int]:
    row, col = divmod(cell, SIDE)
    around = ((row, col + 1), (row, col - 1), (row + 1, col), (row - 1, col))
    cells = [row * SIDE + col for row, col in around if 0 <= row < SIDE and 0 <= col < SIDE]
    return [cell for cell in cells if not visited[cell]]


class SnapshotWalk:
    start = 0, b"\1".ljust(SIDE * SIDE, b"\0")

    def moves(self, state: tuple[int, bytes]) -> list[int]:
        return steps_from(*state)

    def apply(self, state: tuple[int, bytes], cell: int) -> tuple[int, bytes]:
        return cell, state[1][:cell] + b"\1" + state[1][cell + 1 :]

    def is_goal(self, state: tuple[int, bytes]) -> bool:
        return 0 not in state[1]


class ReversibleWalk:
    def __init__(self) -> None:
        self.trail, self.visited = [0], bytearray(SnapshotWalk.start[1])

    def moves(self) -> list[int]:
        return steps_from(self.trail[-1], self.visited)

    def do(self, cell: int) -> None:
        self.trail.append(cell)
        self.visited[cell] = 1

    def undo(self, cell: int) -> None:
        self.visited[self.trail.pop()] = 0

    def is_goal(self) -> bool:
        return 0 not in self.visited

    def snapshot(self) -> tuple[int, bytes]:
        return self.trail[-1], bytes(self.visited)


def memory(data: Path) -> None:
    def peak(problem: object) -> float:
        tracemalloc.start()
        assert clew.find_path(problem).cost == SIDE * SIDE - 1
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most / 1e6

    clew.find_path(Queens(1))  # Imports the engine.
    snapshots, reversible = peak(SnapshotWalk()), peak(ReversibleWalk())
    header = ["Walking every cell of 100 x 100", "Snapshots", "Reversible", "Times smaller"]
    table(header, [("Peak MB, at a byte a cell", snapshots, reversible, snapshots / reversible)])


if __name__ == "__main__":
    main({part.__name__: part for part in (eight_puzzle, uncompiled, lattices, compiled, memory)})
