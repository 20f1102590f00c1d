"""Levels as Tiled and LDtk write them."""

import base64
import gzip
import json
import zlib

import numpy as np

from clew.formats.levels.tiled.tile_data import zstd

PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
# By gid: 1 grass, 2 rock, 3 mud, 4 a tree with a shape, 5 water.
TILES = """
 <tile id="0"><properties><property name="collides" type="bool" value="false"/></properties></tile>
 <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="2"><properties><property name="Biome" type="class" propertytype="Biome"><properties>
  <property name="move_cost" type="float" value="2.5"/></properties></property></properties></tile>
 <tile id="3"><objectgroup><object x="4" y="4" width="6" height="6"/></objectgroup></tile>
 <tile id="4" type="Water"><properties><property name="depth" value="9"/></properties></tile>
"""
TILESET = f'<tileset firstgid="1" name="t" tilewidth="16" tileheight="16">{TILES}</tileset>'


def packed(gids, compression=""):
    return base64.b64encode(PACKERS[compression](np.array(gids, "<u4").tobytes())).decode()


def csv(gids):
    return ",\n".join(",".join(map(str, row)) for row in gids)


def layer(name, gids, more=""):
    size = f'width="{len(gids[0])}" height="{len(gids)}"'
    return f'<layer name="{name}" {size} {more}><data encoding="csv">\n{csv(gids)}\n</data></layer>'


def objects(name, *items, more=""):
    return f'<objectgroup name="{name}" {more}>{"".join(items)}</objectgroup>'


def tmx(shape, *layers, tileset=TILESET, **given):
    sizes = {"width": shape[1], "height": shape[0], "tilewidth": 16, "tileheight": 16}
    values = {"orientation": "orthogonal"} | sizes | given
    attributes = " ".join(f'{key}="{value}"' for key, value in values.items())
    head = '<?xml version="1.0" encoding="UTF-8"?>'
    return f"{head}\n<map {attributes}>\n{tileset}\n{''.join(layers)}\n</map>\n"


def tmj(shape, *layers, **given):
    rock = {"id": 1, "properties": [{"name": "collides", "type": "bool", "value": True}]}
    mud = {"id": 2, "properties": [{"name": "Biome", "type": "class", "value": {"move_cost": 2.5}}]}
    tilesets = [{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tiles": [rock, mud]}]
    layers = [{"type": "tilelayer", "width": shape[1], "height": shape[0]} | x for x in layers]
    sizes = {"width": shape[1], "height": shape[0], "tilewidth": 16, "tileheight": 16}
    values = {"orientation": "orthogonal", "layers": layers, "tilesets": tilesets, "type": "map"}
    return json.dumps(sizes | values | given, sort_keys=True)


def int_grid(name, values, size=16, **given):
    return {
        "__identifier": name,
        "__type": "IntGrid",
        "__cWid": len(values[0]),
        "__cHei": len(values),
        "__gridSize": size,
        "layerDefUid": 1,
        "intGridCsv": np.ravel(values).tolist(),
    } | given


def entity(name, x, y, pivot=(0, 0), size=(16, 16)):
    return {
        "__identifier": name,
        "px": [x, y],
        "__pivot": pivot,
        "width": size[0],
        "height": size[1],
    }


def entities(*items):
    return {
        "__identifier": "Things",
        "__type": "Entities",
        "__gridSize": 16,
        "entityInstances": items,
    }


def ldtk_level(name, shape, *layers):
    size = {"pxWid": 16 * shape[1], "pxHei": 16 * shape[0]}
    return {"identifier": name, "iid": f"iid-{name}", **size, "layerInstances": layers}


def ldtk(*levels, **given):
    values = [
        {"value": 1, "identifier": "stone", "groupUid": 1},
        {"value": 2, "identifier": "mud", "groupUid": 0},
        {"value": 3, "identifier": "lava", "groupUid": 1},
    ]
    groups = [{"uid": 1, "identifier": "deadly"}]
    tags = [{"enumValueId": "Fence", "tileIds": [7]}]
    defs = {
        "layers": [{"uid": 1, "intGridValues": values, "intGridValuesGroups": groups}],
        "tilesets": [
            {"uid": 5, "enumTags": tags, "customData": [{"tileId": 8, "data": '{"toll": 4}'}]}
        ],
    }
    return json.dumps({"jsonVersion": "1.5.3", "defs": defs, "levels": levels} | given)


TOWN = tmx(
    (3, 4),
    layer("Walls", [[0, 2, 0, 0], [0, 2, 0, 0], [0, 0, 0, 0]]),
    objects(
        "Places",
        '<object name="Player" x="8" y="8"><point/></object>',
        '<object name="Exit" x="48" y="0" width="16" height="16"/>',
    ),
)
CAVE = ldtk(
    ldtk_level(
        "Cave",
        (2, 3),
        entities(entity("Player", 8, 16, (0.5, 1)), entity("Exit", 32, 0)),
        int_grid("Collisions", [[0, 1, 0], [0, 0, 0]]),
    )
)
