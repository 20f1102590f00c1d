"""Robots that slide until they are stopped: enums, and dataclasses within a dataclass."""

import random
from dataclasses import dataclass, replace
from enum import Enum


class Dir(Enum):
    UP = (-1, 0)
    DOWN = (1, 0)
    LEFT = (0, -1)
    RIGHT = (0, 1)

    def __init__(self, dr, dc):
        self.dr, self.dc = dr, dc


@dataclass(frozen=True, slots=True, order=True)
class Pos:
    r: int
    c: int

    def __add__(self, d):
        return Pos(self.r + d.dr, self.c + d.dc)


@dataclass(frozen=True, kw_only=True)
class State:
    red: Pos
    others: frozenset = frozenset()


rng = random.Random(3)
FLOOR = {Pos(r, c) for r in range(6) for c in range(6) if rng.random() > 0.12} | {
    Pos(0, 0),
    Pos(5, 5),
    Pos(0, 5),
}
start = State(red=Pos(0, 0), others=frozenset([Pos(5, 5), Pos(0, 5)]))


def slide(p, d, blocked):
    while (n := p + d) in FLOOR and n not in blocked:
        p = n
    return p


def moves(s):
    for d in Dir:
        yield replace(s, red=slide(s.red, d, s.others))
        for o in s.others:
            rest = s.others - {o}
            yield replace(s, others=rest | {slide(o, d, rest | {s.red})})


def is_goal(s):
    return s.red == Pos(2, 2)
