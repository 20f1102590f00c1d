"""Peg solitaire on a triangle, as a class of snapshots whose moves are named tuples."""

from typing import NamedTuple


class Jump(NamedTuple):
    source: tuple[int, int]
    over: tuple[int, int]
    target: tuple[int, int]


class Board:
    steps = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1))

    def __init__(self, side):
        self.holes = {(r, c) for r in range(side) for c in range(r + 1)}

    def jumps_from(self, r, c):
        for dr, dc in self.steps:
            if (r + 2 * dr, c + 2 * dc) in self.holes:
                yield Jump((r, c), (r + dr, c + dc), (r + 2 * dr, c + 2 * dc))


class Pegs(Board):
    def __init__(self, side, hole):
        super().__init__(side)
        self.start = frozenset(self.holes - {hole})

    def moves(self, pegs):
        jumps = (jump for peg in pegs for jump in super(Pegs, self).jumps_from(*peg))
        return [jump for jump in jumps if jump.over in pegs and jump.target not in pegs]

    def apply(self, pegs, jump):
        return pegs.difference(jump[:2]).union([jump.target])

    def is_goal(self, pegs):
        return len(pegs) == 1


problem = Pegs(4, (1, 0))
