"""Pictures of mazes in many styles, each with the route that it was drawn to have."""

import cmath
import math
import random
from collections import defaultdict
from io import BytesIO
from typing import NamedTuple

import networkx as nx
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps


def squares(rows, cols=None, keep=lambda row, col: True):
    corners = (0, 1, 1 + 1j, 1j)
    cells = [(row, col) for row in range(rows) for col in range(cols or rows) if keep(row, col)]
    return [[complex(col, row) + corner for corner in corners] for row, col in cells]


def horseshoe(size):
    return squares(
        size, keep=lambda row, col: row > size * 0.6 or abs(2 * col + 1 - size) > size / 2
    )


def hexagons(size):
    span = range(-(size // 2), size // 2 + 1)
    turn = cmath.rect(1, math.pi / 3)
    centres = [a + b * turn for a in span for b in span if a + b in span]
    return [[at + 1j * turn**side / math.sqrt(3) for side in range(6)] for at in centres]


def rings(size):
    def arc(radius, first, stop):
        return [cmath.rect(radius, step * math.tau / 192) for step in range(first, stop + 1)]

    cells = [arc(1, 0, 191)]
    for ring in range(1, size // 2 + 1):
        steps = 192 // (6 * 2 ** int(math.log2(ring)))
        for first in range(0, 192, steps):
            cells.append(
                arc(ring, first, first + steps) + arc(ring + 1, first, first + steps)[::-1]
            )
    return cells


class Plan(NamedTuple):
    """Points are complex numbers, x + yj, in cells."""

    walls: list
    route: list  # The start, the middle of each doorway on the way, and the goal.
    centres: list  # Of the cells on the way.


def plan(cells, seed, ends="gaps", loops=0):
    """`ends` is "gaps", "centre" (one gap), "marks" (no gap) or "mark" (a gap and a mark)."""
    rng, owners, between = random.Random(seed), defaultdict(list), defaultdict(list)
    for number, points in enumerate(cells):
        points = [complex(round(each.real, 6), round(each.imag, 6)) for each in points]
        for side in zip(points, points[1:] + points[:1], strict=True):
            owners[tuple(sorted(side, key=lambda point: (point.real, point.imag)))].append(number)
    for side, pair in owners.items():
        between[tuple(pair)].append(side)
    graph = nx.Graph()
    graph.add_weighted_edges_from((*pair, rng.random()) for pair in between if len(pair) == 2)
    tree = nx.minimum_spanning_tree(graph)
    centres = [np.mean(points) for points in cells]

    rim = [pair[0] for pair in between if len(pair) == 1]
    first = rng.choice(rim)
    far = [
        cell
        for cell in (rim if ends == "gaps" else tree)
        if abs(centres[cell] - centres[first]) > 2.9
    ]
    middle = min(tree, key=lambda cell: abs(centres[cell] - np.mean(centres)))
    way = nx.shortest_path(tree, first, middle if ends == "centre" else rng.choice(far))
    branches = nx.Graph(tree.subgraph(set(tree) - set(way)))
    spare = [
        pair for pair in graph.edges if set(pair) <= set(branches) and nx.has_path(branches, *pair)
    ]
    tree.add_edges_from(rng.sample(spare, min(loops, len(spare))))

    def gap(cell):
        sides = between[(cell,)]
        opened = sides if len(cells[cell]) > 6 else [sides.pop(rng.randrange(len(sides)))]
        between[(cell,)] = [] if opened is sides else sides
        return np.mean(opened)

    start = centres[first] if ends == "marks" else gap(first)
    goal = gap(way[-1]) if ends == "gaps" else centres[way[-1]]
    doors = [np.mean(between[tuple(sorted(pair))]) for pair in nx.utils.pairwise(way)]
    shut = [pair for pair in between if len(pair) == 1 or not tree.has_edge(*pair)]
    walls = [side for pair in shut for side in between[pair]]
    return Plan(walls, [start, *doors, goal], [centres[cell] for cell in way])


class Drawn:
    """A plan on a canvas, to which more may be added. `smooth` is the factor of anti-aliasing."""

    def __init__(
        self, plan, cell=14, line=2, wall="black", floor="white", margin=1.5, smooth=1, turn=0
    ):
        self.plan, self.cell, self._smooth = plan, cell, smooth
        self._turn = cmath.rect(cell, math.radians(turn))
        points = np.ravel(plan.walls) * self._turn
        edge = round(margin * cell) + line / 2
        self._shift = complex(edge - points.real.min(), edge - points.imag.min())
        size = [round(np.ptp(part) + 2 * edge) * smooth for part in (points.real, points.imag)]
        self._image = Image.new("RGBA", size, floor)
        self.pen = ImageDraw.Draw(self._image)
        for number, side in enumerate(plan.walls):
            self.stroke(*side, line, wall if isinstance(wall, str) else wall[number % len(wall)])

    def pixel(self, point):
        return point * self._turn + self._shift

    def _xy(self, point):
        pixel = self.pixel(point) * self._smooth
        return pixel.real, pixel.imag

    def stroke(self, first, last, width, color):
        along = (last - first) / abs(last - first) * (width - 1 / self._smooth) / 2 / self.cell
        ends = ((first - along, 1j), (last + along, 1j), (last + along, -1j), (first - along, -1j))
        self.pen.polygon([self._xy(end + along * side) for end, side in ends], color)
        self.pen.line([self._xy(first), self._xy(last)], color)  # A thin polygon has cracks.
        return self

    def polygon(self, points, color):
        self.pen.polygon([*map(self._xy, points)], color)
        return self

    def disc(self, at, color, radius=0.3, **style):
        self.pen.circle(self._xy(at), radius * self.cell * self._smooth, color, **style)
        return self

    def marks(self, start="green", goal="red", **style):
        return self.disc(self.plan.route[0], start, **style).disc(
            self.plan.route[-1], goal, **style
        )

    def words(self, at, text, color="black", size=0.9):
        font = ImageFont.load_default(size * self.cell * self._smooth)
        self.pen.text(self._xy(at), text, color, font, "mm")
        return self

    def title(self, color="black"):
        xs, ys = np.ravel(self.plan.walls).real, np.ravel(self.plan.walls).imag
        self.words(complex(xs.mean(), ys.min() - 1.2), "Maze no. 8", color, 1.2)
        return self.words(complex(xs.mean(), ys.max() + 1), "Can you find the way out?", color, 0.6)

    def arrows(self, first="black", last="black", depth=-0.2):
        """One before each gap, whose head is `depth` cells inside it."""
        for end, color in ((0, first), (-1, last)):
            gap = self.plan.route[end]
            inward = (self.plan.centres[end] - gap) / abs(self.plan.centres[end] - gap)
            tip = gap + inward * depth
            self.stroke(tip - inward, tip - 0.2 * inward, max(self.cell / 10, 1), color)
            head = (tip, tip - inward * (0.4 + 0.2j), tip - inward * (0.4 - 0.2j))
            self.polygon(head, color)
        return self

    def solved(self, color="red"):
        points = [self.plan.route[0], *self.plan.centres, self.plan.route[-1]]
        self.pen.line([*map(self._xy, points)], color, self.cell * self._smooth // 5, "curve")
        return self

    def framed(self, color="black"):
        self.pen.rectangle((0, 0, *np.subtract(self._image.size, 1)), None, color, self._smooth)
        return self

    @property
    def image(self):
        return self._image.reduce(self._smooth)


def woven(seed, inset, is_filled, loops=0, size=9, cell=30, line=2):
    """Pipes that cross at three bridges, from the top left to the bottom right."""
    rng, graph = random.Random(seed), nx.grid_2d_graph(size, size)
    nx.set_edge_attributes(graph, {edge: 1 + rng.random() for edge in graph.edges}, "weight")
    bridges = [(1, 4), (4, 4), (7, 1)]
    for row, col in bridges:
        graph.remove_node((row, col))
        crossing = ((row - 1, col), (row + 1, col)), ((row, col - 1), (row, col + 1))
        graph.add_edges_from(crossing, weight=0)
    pipes = [*nx.minimum_spanning_tree(graph).edges, *rng.sample(sorted(graph.edges), loops)]
    pipes += [((-1, 0), (0, 0)), ((size - 1, size - 1), (size, size - 1))]
    image = Image.new("L", (size * cell, size * cell), "black" if is_filled else "white")
    pen = ImageDraw.Draw(image)
    for color, by in (("black", inset - line), ("white", inset)):
        for first, last in np.array([sorted(pipe) for pipe in pipes])[..., ::-1] * cell:
            pen.rectangle([*first + by, *last + cell - by - 1], color)
    for top, left in np.array(bridges) * cell:
        for y in (top + inset - line, top + cell - inset):
            pen.rectangle((left, y, left + cell, y + line - 1), "black")
    return ImageOps.expand(image, cell, "white")


def photographed(image, seed=0):
    """On yellowish paper, lit from one side, a little blurred and noisy."""
    from scipy.ndimage import gaussian_filter

    pixels = gaussian_filter(np.asarray(image.convert("RGB"), float), (0.7, 0.7, 0))
    down, across = np.meshgrid(*(np.linspace(0, 1, n) for n in pixels.shape[:2]), indexing="ij")
    light = (0.95 - 0.3 * across - 0.15 * down**2)[..., None] * (1, 0.96, 0.88)
    noise = np.random.default_rng(seed).normal(0, 3, pixels.shape)
    return Image.fromarray(np.clip((40 + pixels * 0.84) * light + noise, 0, 255).astype(np.uint8))


def encoded(image, kind="PNG", **options):
    file = BytesIO()
    image = image.convert("RGB") if kind != "PNG" and image.mode == "RGBA" else image
    image.save(file, kind, **options)
    return file.getvalue()


def strays(drawn, path):
    """How far, in cells, a path is at worst from the ends and doorways of the route, either way."""
    points, route = path[:, 1] + 1j * path[:, 0], drawn.pixel(np.array(drawn.plan.route))
    ends = min(np.abs(points[ends] - route[[0, -1]]).max() for ends in ([0, -1], [-1, 0]))
    return max(ends, np.abs(route[:, None] - points).min(axis=1).max()) / drawn.cell
