"""Visit every stop on a map. Distances come from a cached search inside the rules."""

import math
from collections import deque
from functools import lru_cache

TOWN = ["a..#..b.", ".#.#.#..", ".#.c.#.d", ".####...", "e..@..#f"]
STOPS = {ch: (r, c) for r, row in enumerate(TOWN) for c, ch in enumerate(row) if ch not in ".#"}
start = ("@", "abcdef")


@lru_cache(maxsize=None)  # noqa: UP033
def distances_from(name):
    found, queue = {STOPS[name]: 0}, deque([STOPS[name]])
    while queue:
        r, c = cell = queue.popleft()
        for near in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            try:
                is_open = min(near) >= 0 and TOWN[near[0]][near[1]] != "#"
            except IndexError:
                continue
            if is_open and near not in found:
                found[near] = found[cell] + 1
                queue.append(near)
    return found


def moves(state):
    return [(stop, state[1].replace(stop, "")) for stop in state[1]]


def cost(state, after):
    return distances_from(state[0])[STOPS[after[0]]]


def estimate(state):
    return max((math.dist(STOPS[state[0]], STOPS[stop]) for stop in state[1]), default=0)


def is_goal(state):
    return state[1] == ""
