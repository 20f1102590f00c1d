"""The objects of a map, with their templates and tiles, in the pixels of the screen."""

import posixpath

import numpy as np

from clew.formats.levels.document import Node
from clew.formats.levels.level import MapObject, Traits, box
from clew.formats.levels.rasterize import Outline
from clew.formats.levels.tiled.projection import Projection
from clew.formats.levels.tiled.shapes import outline_of, position_of, turned
from clew.formats.levels.tiled.tilesets import (
    NUMBER,
    Files,
    Tile,
    Tilesets,
    names_of,
    properties_of,
)
from clew.native.arrays import Floats


class Objects:
    def __init__(self, projection: Projection, tilesets: Tilesets, files: Files) -> None:
        self._projection, self._tilesets, self._files = projection, tilesets, files

    def read(self, node: Node, offset: Floats, of_layer: dict[str, str]) -> MapObject:
        """An object has the properties of its layer, tile and template, unless it has its own."""
        template, tile = self._template(node)
        if "gid" in node:
            tile = self._tilesets.tile(node.whole("gid"))
        below = tile.traits if tile else Traits()
        properties = {
            **of_layer,
            **below.properties,
            **properties_of(template),
            **properties_of(node),
        }
        node = Node(template.values | node.values, "an object")
        traits = Traits(names_of(node) + below.names, properties, below.solid)
        pivot = self._projection.pixels(position_of(node)) + offset
        if tile:
            place, outlines = self._tile_object(node, tile, pivot)
        elif outline := outline_of(node):
            points = self._projection.pixels(outline.points) + offset
            place, outlines = (points.min(0) + points.max(0)) / 2, [outline._replace(points=points)]
        else:
            place, outlines = pivot, []
        outlines = [each._replace(points=turned(each.points, node, pivot)) for each in outlines]
        x, y = turned(place, node, pivot).tolist()
        return MapObject(traits, (x, y), outlines)

    def _template(self, node: Node) -> tuple[Node, Tile | None]:
        if "template" not in node or not (file := self._files.get(name := node.text("template"))):
            return Node({}, "a template"), None
        template, tileset = file.child("object"), file.child("tileset")
        if "gid" not in template:
            return template, None
        path = posixpath.normpath(posixpath.join(posixpath.dirname(name), tileset.text("source")))
        number = (template.whole("gid") & NUMBER) - tileset.whole("firstgid", 1)
        return template, self._tilesets.external(path).tile(number)

    def _tile_object(self, node: Node, tile: Tile, pivot: Floats) -> tuple[Floats, list[Outline]]:
        """It stands in the cell at the middle of its foot. Seen from above, it covers more."""
        width, height = (
            node.number("width", 0) or tile.size[0],
            node.number("height", 0) or tile.size[1],
        )
        orientation = self._projection.orientation
        if (anchor := tile.tileset.text("objectalignment", "unspecified")) == "unspecified":
            anchor = "bottom" if orientation == "isometric" else "bottomleft"
        across = 0 if "left" in anchor else 1 if "right" in anchor else 0.5
        up = 0 if "bottom" in anchor else 1 if "top" in anchor else 0.5
        corner = pivot + np.array([-across * width, up * height])  # The bottom left.
        foot = corner + np.array([width, -min(height, self._projection.height)]) / 2
        if orientation != "orthogonal":
            return foot, [Outline(foot[None], False)]
        outlines = tile.outlines(node.whole("gid"), (width, height))
        outlines = outlines or [Outline(box(0, -height, width, height), True)]
        return foot, [each._replace(points=each.points + corner) for each in outlines]
