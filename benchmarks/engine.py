"""The general engine, with rules in Python and compiled."""

import csv
import math
import random
import tracemalloc
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import networkx as nx
from measure import best_time, in_turns, main, table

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
    main({part.__name__: part for part in (eight_puzzle, lattices, compiled, memory)})
