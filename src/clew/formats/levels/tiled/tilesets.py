"""What each gid stands for: a tile's class, properties and collision shapes."""

from bisect import bisect
from typing import NamedTuple

import numpy as np

from clew.core.errors import InputError
from clew.core.scene import Point
from clew.formats.levels.document import Node, parse
from clew.formats.levels.level import Traits, flattened
from clew.formats.levels.rasterize import Outline
from clew.formats.levels.tiled.shapes import outline_of, position_of, turned
from clew.formats.source import Source

FLIP_X, FLIP_Y, FLIP_DIAGONAL, NUMBER = 2**31, 2**30, 2**29, 2**28 - 1


class Tile(NamedTuple):
    traits: Traits
    shapes: list[Node]
    size: Point  # Of its image, from whose top left its shapes are measured.
    tileset: Node

    def outlines(self, gid: int, size: Point) -> list[Outline]:
        """Of its shapes, when it is drawn at this size with its bottom left at (0, 0)."""
        scale, offset = np.divide(size, self.size), self.tileset.child("tileoffset")
        shift = scale * (offset.number("x", 0), offset.number("y", 0))
        outlines = []
        for shape in self.shapes:
            if not (outline := outline_of(shape)):
                continue
            points = turned(outline.points, shape, position_of(shape)) * scale
            width, height = size
            if gid & FLIP_DIAGONAL:
                points, width, height = points[:, ::-1], height, width
            points = np.where([gid & FLIP_X, gid & FLIP_Y], (width, height) - points, points)
            outlines.append(outline._replace(points=points - (0, height) + shift))
        return outlines


class Files:
    """The tilesets and templates that a map names, each read once."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._read: dict[str, Node | None] = {}

    def get(self, name: str) -> Node | None:
        if name not in self._read:
            file = self._source.beside(name)
            self._read[name] = parse(file, f"its file {name!r:.200}") if file else None
        return self._read[name]

    @property
    def missing(self) -> list[str]:
        return [name for name, node in self._read.items() if node is None]


class Tileset:
    def __init__(self, node: Node) -> None:
        self._node, self._made = node, dict[int | None, Tile]()
        if isinstance(tiles := node.raw("tiles", []), dict):  # Before Tiled 1.2.
            tiles = [Node(tile, "a tile").values | {"id": key} for key, tile in tiles.items()]
        self._tiles = {
            each.whole("id"): each for each in Node({"tiles": tiles}, "a tileset").children("tiles")
        }
        for key, properties in node.child("tileproperties").values.items():
            tile = Node({"id": key}, "a tile")
            self._tiles.setdefault(tile.whole("id"), tile).values["properties"] = properties

    def tile(self, number: int) -> Tile:
        key = number if number in self._tiles else None  # All the others are alike.
        if key not in self._made:
            self._made[key] = self._make(self._tiles.get(number, Node({}, "a tile")))
        return self._made[key]

    def _make(self, node: Node) -> Tile:
        tileset = self._node
        shapes = [*filter(outline_of, node.child("objectgroup").children("objects"))]
        width, height = (
            max(node.number(key, node.number(f"image{key}", tileset.number(f"tile{key}", 1))), 1)
            for key in ("width", "height")
        )
        traits = Traits(names_of(node), properties_of(node), ((0, 0),) * bool(shapes))
        return Tile(traits, shapes, (width, height), tileset)

    def described(self) -> list[Traits]:
        return [self.tile(number).traits for number in self._tiles]


class Tilesets:
    """Those of a map. A file that is missing counts as a tileset that says nothing of its tiles."""

    def __init__(self, nodes: list[Node], files: Files) -> None:
        self._files, self._external = files, dict[str, Tileset]()
        nodes = sorted(nodes, key=lambda node: node.whole("firstgid", 1))
        self._firsts = [node.whole("firstgid", 1) for node in nodes]
        self._sets = [
            self.external(node.text("source")) if "source" in node else Tileset(node)
            for node in nodes
        ]
        self.known = [tile for each in dict.fromkeys(self._sets) for tile in each.described()]

    def external(self, name: str) -> Tileset:
        if name not in self._external:
            node = self._files.get(name) or Node({}, name)
            if node.values and ("tilewidth" not in node or "layers" in node):
                raise InputError(f"{node.name} is no tileset")
            self._external[name] = Tileset(node)
        return self._external[name]

    def tile(self, gid: int) -> Tile:
        if not (index := bisect(self._firsts, gid & NUMBER)):
            return _NO_TILESET.tile(0)
        return self._sets[index - 1].tile((gid & NUMBER) - self._firsts[index - 1])


def names_of(node: Node) -> tuple[str, ...]:
    """Tiled 1.9 alone saved a type as `class`."""
    return tuple(filter(None, map(node.text, ("name", "type", "class"))))


def properties_of(node: Node) -> dict[str, str]:
    if isinstance(properties := node.raw("properties", {}), dict):
        return flattened(properties.items())
    listed = node.children("properties")
    return flattened((each.text("name"), each.values.get("value")) for each in listed)


_NO_TILESET = Tileset(Node({}, "a tileset"))
