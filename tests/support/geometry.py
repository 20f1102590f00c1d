"""Sight and shortest lines among square walls, by brute force. A point is in half cells."""

import heapq
import math
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
from support.oracle import World


class Plane:
    def __init__(self, world):
        self.free = set(world.places())
        self.corners = [
            (2 * row, 2 * col)
            for row, col in product(range(world.rows + 1), range(world.cols + 1))
            if len(self.touching((2 * row, 2 * col))) == 3
        ]

    def touching(self, point):
        """The free cells that hold a point, on their edge or within."""
        rows, cols = ({math.ceil(at / 2) - 1, math.floor(at / 2)} for at in point)
        return self.free.intersection(product(rows, cols))

    def is_pinch(self, point):
        cells = [*self.touching(point)]
        return len(cells) == 2 and cells[0][0] != cells[1][0] and cells[0][1] != cells[1][1]

    def sees(self, one, other):
        """Cut the segment at each grid line. Every piece must touch a free cell."""
        cuts = {Fraction(0), Fraction(1)}
        for a, b in zip(one, other, strict=True):
            cuts |= {Fraction(at - a, b - a) for at in range(min(a, b) + 1, max(a, b))}
        cuts = sorted(cuts)

        def at(share):
            return tuple(a + (b - a) * share for a, b in zip(one, other, strict=True))

        pieces = [at((first + second) / 2) for first, second in pairwise(cuts)]
        for end, piece in ((one, pieces[0]), (other, pieces[-1])):
            if self.is_pinch(end) and (end[0] // 2, end[1] // 2) not in self.touching(piece):
                return False
        return all(map(self.touching, pieces)) and not any(
            self.is_pinch(at(cut)) for cut in cuts[1:-1]
        )

    def shortest(self, start, goals):
        settled, queue = set(), [(0, start)]
        while queue:
            distance, here = heapq.heappop(queue)
            if here in goals:
                return distance / 2
            if here not in settled:
                settled.add(here)
                for there in {*self.corners, *goals} - settled:
                    if self.sees(here, there):
                        heapq.heappush(queue, (distance + math.dist(here, there), there))
        return None

    def check(self, result, inset=1):
        """No leg crosses a wall, and the cost is their length."""
        points = [tuple(int(2 * at + inset) for at in point) for point in result.waypoints.tolist()]
        assert all(one != other and self.sees(one, other) for one, other in pairwise(points))
        assert math.isclose(result.cost, sum(math.dist(*leg) for leg in pairwise(points)) / 2)
        assert result.waypoints[[0, -1]].tolist() == result.path[[0, -1]].tolist()


def check_walk(world, result):
    path = [*map(tuple, result.path.tolist())]
    assert len(set(path)) == len(path) == len(result.moves) + 1
    assert None not in [world.step_cost(*step) for step in pairwise(path)]


def awkward_world(rng, rule, size=1, largest=14):
    """Clutter, a spiral, nested rings, diagonal pinches or blocks, which may meet the edge."""
    while True:
        shape = rng.integers(1, largest + 1, 2)
        rows, cols = np.indices(shape) - rng.integers(0, shape)[:, None, None]
        ring = np.maximum(abs(rows), abs(cols))
        walls = [
            rng.random(shape) < rng.choice([0.05, 0.15, 0.3]),
            np.maximum(abs(rows), abs(cols + (cols > rows))) % 2 == 1,
            ring % rng.integers(2, 4) == 1,
            (abs(rows) + abs(cols)) % rng.integers(3, 6) == 2,
            np.kron(rng.random(shape) < 0.3, np.ones((2, 3), bool))[: shape[0], : shape[1]],
        ][rng.integers(5)]
        walls = walls ^ (rng.random(shape) < rng.choice([0, 0.03, 0.1]))
        walls = np.kron(walls, np.ones((size, size), bool))[:largest, :largest]
        world = World(np.where(walls, math.inf, 1), *rule, size)
        if world.places():
            return world
