"""The towers of Hanoi. A state is a tuple of pegs, each a tuple of discs."""

from itertools import permutations

DISCS = 6
start = (tuple(range(DISCS, 0, -1)), (), (), ())


def moves(pegs):
    for source, target in permutations(range(len(pegs)), 2):
        if pegs[source] and (not pegs[target] or pegs[target][-1] > pegs[source][-1]):
            new = list(pegs)
            *rest, disc = pegs[source]
            new[source], new[target] = tuple(rest), (*pegs[target], disc)
            yield tuple(new)


def is_goal(pegs):
    return len(pegs[-1]) == DISCS
