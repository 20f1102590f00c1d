"""Seeded pictures of mazes in many styles, each with its true walls and ends."""

import math
import random
import sys
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageOps
from scipy import ndimage

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.pictures import Drawn, encoded, hexagons, plan, rings, squares

PLAIN = [("black", "white"), ("#222", "#f6f6f0"), ("#444", "white")]  # Wall and floor.
TINTED = [("navy", "white"), ("#5a3410", "#f3e2b8"), ("#999", "white"), ("#14461e", "#dcefd2")]
TINTED += [("#403060", "#d8d8e8"), ("#2c3e50", "#ecf0f1"), ("black", "#aaa")]
LIGHT = [("white", "black"), ("#40e0ff", "#101030"), ("#ddd", "#282828"), ("white", "#1c3f8f")]
MARKS = [("#00b400", "#dc0000"), ("lime", "red"), ("red", "#2060ff"), ("#2ecc71", "#e74c3c")]
MARKS += [("#30c030", "orange"), ("#20b020", "magenta")]
DESKS = ["#6b4a32", "#20202a", "#b98a55", "#808488", "#3c5a46"]


class Sample(NamedTuple):
    image: Image.Image
    blocked: Image.Image  # The true walls, and the outside if there is an outer wall.
    ends: list[complex]  # As x + yj.
    cell: float  # From one corridor to the next, in pixels.
    finest: float  # The width of the finest wall or corridor.
    style: list[str]


def sample(seed: int, number: int) -> tuple[Sample, bytes]:
    """A picture and its file."""
    rng = random.Random(f"{seed} {number}")
    wall, floor = rng.choice(rng.choices([PLAIN, TINTED, LIGHT], [5, 3, 2])[0])
    drawn = rng.choices([_lines, _tiles], [3, 2])[0](rng, wall, floor)
    drawn.style.append("light walls" if (wall, floor) in LIGHT else "dark walls")
    if drawn.finest < 2:  # Blur would leave nothing to read.
        return drawn, encoded(drawn.image)
    has_page = "no outer wall" not in drawn.style
    if has_page and rng.random() < 0.25:
        drawn = _lit(rng, _photographed(rng, drawn, floor))
    elif has_page and rng.random() < 0.25:
        drawn = _turned(rng, drawn, floor)
    elif rng.random() < 0.15:
        drawn = _lit(rng, drawn)
    if rng.random() < 0.35:
        drawn = _scaled(drawn, max(rng.uniform(0.55, 1.7), 1.5 / drawn.finest))
    if rng.random() < 0.35:
        blur = ImageFilter.GaussianBlur(rng.uniform(0.4, min(1.6, drawn.finest / 2)))
        drawn = drawn._replace(image=drawn.image.filter(blur), style=[*drawn.style, "blur"])
    if rng.random() < 0.4:
        drawn.style.append("JPEG")
        return drawn, encoded(drawn.image, "JPEG", quality=rng.randint(30, 95))
    return drawn, encoded(drawn.image)


def _lines(rng: random.Random, wall: str, floor: str) -> Sample:
    shapes = {
        "squares": squares(rng.randint(5, 20), rng.randint(5, 20)),
        "hexagons": hexagons(rng.randint(7, 15)),
        "rings": rings(rng.randint(8, 16)),
    }
    (shape,) = rng.choices([*shapes], [4, 1, 1])
    (ends,) = rng.choices(["gaps", "marks", "mark"], [5, 4, 1])
    layout = plan(shapes[shape], rng.random(), ends, loops=rng.choice([0, 0, 6]))
    cell = rng.randint(12, 36)
    line = max(round(cell * rng.choice([0.04, 0.08, 0.12, 0.2, 0.3])), 1)
    extras = ["title", "frame"] + ["arrows", "pencil", "drawn route"] * (ends == "gaps")
    extras = [each for each in extras if rng.random() < 0.13]
    margin = rng.uniform(2.2, 3.5) if extras else rng.choice([0, 0.3, 1, 2, 4])
    size = {"cell": cell, "line": line, "margin": margin, "smooth": rng.choice([1, 2, 3])}
    drawn = Drawn(layout, wall=wall, floor=floor, **size)

    start, goal = rng.choice(MARKS)
    radius = rng.uniform(0.25, 0.45) * (1 - line / cell)
    if ends == "marks":
        drawn.disc(layout.route[0], start, radius)
    if ends != "gaps":
        drawn.disc(layout.route[-1], goal, radius)
    if "title" in extras:
        drawn.title(rng.choice([wall, "purple"]))
    if "frame" in extras:
        drawn.framed(wall)
    if "arrows" in extras:
        drawn.arrows(*rng.choice([(wall, wall), (start, goal)]), depth=rng.uniform(-0.4, 0.3))
    if "drawn route" in extras:
        drawn.solved(goal)
    for end in (0, -1) if "pencil" in extras else ():
        inward = layout.centres[end] - layout.route[end]
        tail = layout.route[end] - inward * complex(rng.uniform(0.5, 2), rng.uniform(-0.3, 0.3))
        drawn.stroke(tail, layout.centres[end], rng.choice([1, 2]), rng.choice(["#444", "#777"]))

    truth = Drawn(layout, wall="white", floor="white", **size)
    for points in shapes[shape]:
        truth.polygon(points, "black")
    for side in layout.walls:
        truth.stroke(*side, max(line, 1.5), "white")
    points = [drawn.pixel(layout.route[end]) for end in (0, -1)]
    style = [shape, {"mark": "a gap and a mark"}.get(ends, ends), *extras]
    return Sample(drawn.image.convert("RGB"), truth.image.convert("L"), points, cell, line, style)


def _tiles(rng: random.Random, wall: str, floor: str) -> Sample:
    (kind,) = rng.choices(["gaps", "marks", "bars", "no outer wall"], [3, 3, 1, 2])
    walls, way = (_scattered if kind != "gaps" and rng.random() < 0.3 else _carved)(rng, kind)
    if kind == "no outer wall":
        walls, way = walls[1:-1, 1:-1], [(row - 1, col - 1) for row, col in way]
    tile = rng.choice([1, 2, 3, 5, 8, 12, 16, 20, 30])
    seam = rng.choice([0, 0, 1, tile // 10 + 1]) * (tile >= 8)
    margin = 0 if kind == "no outer wall" else round(tile * rng.choice([0, 0, 0.5, 2, 3]))
    colors = np.array([ImageColor.getrgb(floor), ImageColor.getrgb(wall)], np.uint8)
    blocked = walls.repeat(tile, 0).repeat(tile, 1)
    image = Image.fromarray(colors[blocked.astype(int)])
    pen, is_disc = ImageDraw.Draw(image), kind != "bars" and tile >= 8 and rng.random() < 0.4
    ends = []
    for cells, color in zip((way, way[::-1]), rng.choice(MARKS), strict=True):
        length = rng.randint(3, 7) if kind == "bars" else 1
        bar = np.array(cells[: min(length, len(way) // 3)])
        while np.ptp(bar, axis=0).all():  # As far as the corridor is straight.
            bar = bar[:-1]
        (top, left), (bottom, right) = bar.min(axis=0) * tile, (bar.max(axis=0) + 1) * tile - 1
        ends.append(complex(left + right, top + bottom) / 2)
        if is_disc and kind != "gaps":
            pen.circle((ends[-1].real, ends[-1].imag), 0.36 * tile, color)
        elif kind != "gaps":
            pen.rectangle((left, top, right, bottom), color)
    pixels, grout = np.array(image), ImageColor.getrgb(rng.choice([floor, floor, "#888", wall]))
    for offset in range(seam):
        pixels[offset::tile] = pixels[:, offset::tile] = grout
    return Sample(
        ImageOps.expand(Image.fromarray(pixels), margin, floor),
        ImageOps.expand(Image.fromarray(blocked).convert("L"), margin, 255),
        [end + complex(margin, margin) for end in ends],
        1.5 * tile,
        tile,
        ["tiles", kind, *["seams"] * bool(seam)],
    )


def _carved(rng: random.Random, kind: str) -> tuple[np.ndarray, list[tuple[int, int]]]:
    """A maze of blocks, and the tiles of its route."""
    rows, cols = rng.randint(4, 14), rng.randint(4, 14)
    ends = "gaps" if kind == "gaps" else "marks"
    layout = plan(squares(rows, cols), rng.random(), ends, loops=rng.choice([0, 0, 5]))
    walls = np.zeros((2 * rows + 1, 2 * cols + 1), bool)
    for points in 2 * np.array([[first, (first + last) / 2, last] for first, last in layout.walls]):
        walls[points.imag.astype(int), points.real.astype(int)] = True
    ends = [(round(2 * end.imag), round(2 * end.real)) for end in np.array(layout.route)[[0, -1]]]
    return walls, _way(walls, *ends)


def _scattered(rng: random.Random, kind: str) -> tuple[np.ndarray, list[tuple[int, int]]]:
    """A room with blocks here and there, and the tiles of a route."""
    while True:
        shape = rng.randint(7, 22), rng.randint(7, 22)
        noise = np.random.default_rng(rng.getrandbits(32)).random(shape)
        walls = np.pad(noise < rng.uniform(0.15, 0.35), 1, constant_values=True)
        way = _way(walls, *rng.sample([*map(tuple, np.argwhere(~walls).tolist())], 2))
        if len(way) > 9:
            return walls, way


def _way(walls: np.ndarray, start: tuple[int, int], goal: tuple[int, int]) -> list[tuple[int, int]]:
    graph = nx.grid_2d_graph(*walls.shape)
    graph.remove_nodes_from(map(tuple, np.argwhere(walls).tolist()))
    return nx.shortest_path(graph, start, goal) if nx.has_path(graph, start, goal) else []


def _warped(drawn: Sample, matrix: np.ndarray, size: tuple[int, int], fill: str | None) -> Sample:
    """Through a homography. With no colour to fill with, the rest is transparent."""
    inverse = np.linalg.inv(matrix)
    how = size, Image.Transform.PERSPECTIVE, (inverse / inverse[2, 2]).ravel()[:8].tolist()
    source = drawn.image if fill else drawn.image.convert("RGBA")
    points = [matrix @ (end.real, end.imag, 1) for end in drawn.ends]
    return drawn._replace(
        image=source.transform(*how, Image.Resampling.BICUBIC, fillcolor=fill),
        blocked=drawn.blocked.transform(*how, Image.Resampling.BILINEAR, fillcolor=255),
        ends=[complex(x, y) / w for x, y, w in points],
    )


def _tilted(
    drawn: Sample, degrees: float, lean: tuple[float, float], room: float, fill: str | None
) -> Sample:
    (width, height), turn = drawn.image.size, math.radians(degrees)
    cos, sin = math.cos(turn), math.sin(turn)
    matrix = np.array([[cos, -sin, 0], [sin, cos, 0], [lean[0] / width, lean[1] / height, 1]])
    corners = matrix @ [[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]]
    corners = corners[:2] / corners[2]
    matrix[:2] += np.outer(room - corners.min(axis=1), matrix[2])
    return _warped(drawn, matrix, tuple((np.ptp(corners, axis=1) + 2 * room).astype(int)), fill)


def _turned(rng: random.Random, drawn: Sample, floor: str) -> Sample:
    drawn.style.append("rotated")
    return _tilted(drawn, rng.uniform(-5, 5), (0, 0), 2, floor)


def _photographed(rng: random.Random, drawn: Sample, floor: str) -> Sample:
    """A page, a little askew, with a grained desk round it or at some of its sides."""
    edge = round(drawn.cell * rng.uniform(1, 4))
    page = drawn._replace(
        image=ImageOps.expand(drawn.image, edge, floor),
        blocked=ImageOps.expand(drawn.blocked, edge, 255),
        ends=[end + complex(edge, edge) for end in drawn.ends],
    )
    lean = rng.uniform(-0.08, 0.08), rng.uniform(-0.08, 0.08)
    room = rng.uniform(-0.6 * edge, 0.15 * max(page.image.size))
    page = _tilted(page, rng.uniform(-6, 6), lean, room, None)
    noise = np.random.default_rng(rng.getrandbits(32)).normal(0, 60, page.image.size[::-1])
    grain = ndimage.gaussian_filter(noise, (1, 12))[..., None]
    desk = Image.fromarray(
        np.clip(ImageColor.getrgb(rng.choice(DESKS)) + grain, 0, 255).astype("B")
    )
    desk.paste(page.image, mask=page.image)
    return page._replace(image=desk, style=[*page.style, "on a desk"])


def _lit(rng: random.Random, drawn: Sample) -> Sample:
    """Lit from one side, with a soft shadow and a camera's noise."""
    pixels = np.asarray(drawn.image, np.float32)
    y, x = np.meshgrid(*(np.linspace(-0.5, 0.5, side) for side in pixels.shape[:2]), indexing="ij")
    turn, spot = rng.uniform(0, math.tau), complex(rng.random() - 0.5, rng.random() - 0.5)
    light = 0.82 + rng.uniform(0.05, 0.3) * (x * math.cos(turn) + y * math.sin(turn))
    light *= 1 - rng.uniform(0, 0.3) * np.exp(-(np.abs(x + 1j * y - spot) ** 2) / 0.06)
    tint = rng.choice([(1, 1, 1), (1, 0.96, 0.86), (0.93, 0.97, 1)])
    noise = np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(1, 5), pixels.shape)
    lit = np.clip((25 + 0.9 * pixels) * light[..., None] * tint + noise, 0, 255).astype(np.uint8)
    return drawn._replace(image=Image.fromarray(lit), style=[*drawn.style, "uneven light"])


def _scaled(drawn: Sample, by: float) -> Sample:
    size = tuple(round(by * side) for side in drawn.image.size)
    return Sample(
        drawn.image.resize(size, Image.Resampling.LANCZOS),
        drawn.blocked.resize(size, Image.Resampling.BILINEAR),
        [by * end for end in drawn.ends],
        by * drawn.cell,
        by * drawn.finest,
        [*drawn.style, "rescaled"],
    )
