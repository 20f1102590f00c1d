"""Push every box onto a goal, in the fewest steps: clew studio examples/sokoban.py

A level is in the usual notation: # wall, @ player, $ box, . goal, * box on a goal, + player on one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import clew

LEVEL = """\
########
#   #  #
# $  . #
##$# . #
#  $@. #
#   #  #
########"""
STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}

Cell = tuple[int, int]


class State(NamedTuple):
    player: Cell
    boxes: frozenset[Cell]

    def __str__(self) -> str:
        return f"{self.player}, boxes {' '.join(map(str, sorted(self.boxes)))}"


def step(cell: Cell, move: str) -> Cell:
    down, right = STEPS[move]
    return cell[0] + down, cell[1] + right


class Sokoban:
    def __init__(self, level: str = LEVEL) -> None:
        lines = level.splitlines()
        marks = {(r, c): mark for r, line in enumerate(lines) for c, mark in enumerate(line)}

        def find(wanted: str) -> frozenset[Cell]:
            return frozenset(cell for cell, mark in marks.items() if mark in wanted)

        self.size = len(lines), max(map(len, lines))
        self.walls, self.floor, self.goals = find("#"), find(" @$.*+"), find(".*+")
        self.start = State(min(find("@+")), find("$*"))

    def moves(self, state: State) -> Iterator[str]:
        for move in STEPS:
            ahead = step(state.player, move)
            if ahead in state.boxes:
                beyond = step(ahead, move)
                if beyond in self.floor and beyond not in state.boxes:
                    yield move
            elif ahead in self.floor:
                yield move

    def apply(self, state: State, move: str) -> State:
        ahead = step(state.player, move)
        if ahead in state.boxes:
            return State(ahead, state.boxes - {ahead} | {step(ahead, move)})
        return State(ahead, state.boxes)

    def is_goal(self, state: State) -> bool:
        return state.boxes <= self.goals

    def scene(self, state: State) -> clew.Scene:
        scene = clew.Scene(*self.size)
        for cell in sorted(self.walls):
            scene.cell(*cell, "wall")
        for cell in sorted(self.goals):
            scene.cell(*cell, "goal")
        for cell in sorted(state.boxes):
            scene.disc(*cell, "$", "second")
        return scene.disc(*state.player, "@", "first")
