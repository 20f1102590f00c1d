"""The problems of the checkpoints beside this file. An edit makes them other problems."""

from collections import defaultdict

import clew

HOLES = defaultdict(bool, {(2, 2): True})
SIDE = 6


def inside(cell):
    return max(cell) < SIDE


TESTS = [inside]


def right_and_down(cell):
    row, col = cell
    onward = (row, col + 1), (row + 1, col)
    return [each for each in onward if TESTS[0](each) and not HOLES[each]]


class Lattice:
    start = 0, 0

    def __init__(self):
        self.goal = SIDE - 1, SIDE - 1

    def moves(self, cell):
        return right_and_down(cell)

    def apply(self, cell, move):
        return move

    def is_goal(self, cell):
        return cell == self.goal


def roads():
    return {a: {b: b - a for b in range(a + 1, 9)} for a in range(9)}


PROBLEMS = {
    "class": Lattice,
    "function": lambda: clew.problem((0, 0), right_and_down, (5, 5)),
    "goals": lambda: clew.problem(0, roads().get, [7, 8]),
    "graph": lambda: clew.graph_problem(roads(), 0, 8),
    "frogs": lambda: clew.puzzles.Frogs(3),
    "jugs": lambda: clew.puzzles.Jugs((3, 5), 4),
    "knight": lambda: clew.puzzles.Knight(3, 4),
    "queens": lambda: clew.puzzles.Queens(6),
    "tiles": lambda: clew.puzzles.Tiles([3, 2, 1, 0]),
}
