"""Carry chips and generators upstairs. The floors are frozensets of named tuples, under a key."""

from collections import Counter, namedtuple
from itertools import combinations

Thing = namedtuple("Thing", "element is_chip")
ELEMENTS = "cobalt", "lithium", "radon"
start = (
    0,
    (
        frozenset({Thing(e, False) for e in ELEMENTS} | {Thing("cobalt", True)}),
        frozenset(Thing(e, True) for e in ELEMENTS[1:]),
        frozenset(),
        frozenset(),
    ),
)


def is_safe(floor):
    generators = {thing.element for thing in floor if not thing.is_chip}
    return not generators or all(t.element in generators for t in floor if t.is_chip)


def moves(state):
    at, floors = state
    loads = [set(load) for size in (1, 2) for load in combinations(floors[at], size)]
    for to in filter(lambda n: n in range(4), (at - 1, at + 1)):
        for load in loads:
            new = tuple(
                f - load if n == at else f | load if n == to else f for n, f in enumerate(floors)
            )
            if all(map(is_safe, new)):
                yield to, new


def key(state):
    at, floors = state
    where = {thing: n for n, floor in enumerate(floors) for thing in floor}
    pairs = Counter((where[Thing(e, True)], where[Thing(e, False)]) for e in ELEMENTS)
    return at, frozenset(pairs.items())


def is_goal(state):
    return not any(state[1][:-1])
