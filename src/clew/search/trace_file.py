"""The stored form of a trace: one JSON object, described in docs/formats.md."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from clew.errors import InputError
from clew.files import FilePath, read_bytes, replacing
from clew.scene import Scene
from clew.search.events import BACK, EVENT, GOAL, KINDS, NOTHING, Events, Log

FORMAT = "clew-trace"
VERSION = 1
MAX_SHADED_CELLS = 2**28  # As many as the largest grid has.
COLUMNS = ("kind", "node", "parent", "move", "phrase", "cost")


def write(log: Log, path: FilePath) -> None:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "method": log.method,
        "truncated": log.truncated,
        "board": _pack_scene(log.board),
        "labels": log.labels,
        "scenes": [_pack_scene(log.scene_of(node)) for node in range(len(log.labels))],
        "words": log.words,
        "events": {name: log.events[name].tolist() for name in COLUMNS},
    }
    with replacing(path) as file:
        file.write(json.dumps(document, separators=(",", ":")).encode())


def read(path: FilePath) -> Log:
    data = read_bytes(path)
    try:
        document = json.loads(data)
        _require(document["format"] == FORMAT, "it is another kind of file")
        version = document["version"]
        if version == VERSION:
            return _unpack_log(document)
    except KeyError as error:
        raise InputError(f"{path} is not a whole clew trace: it has no {error}") from None
    except (ValueError, TypeError, OverflowError, RecursionError, zlib.error) as error:
        raise InputError(f"{path} is not a whole clew trace: {error}") from None
    raise InputError(
        f"{path} is a trace of version {version!r:.20}, and this clew reads version {VERSION}; "
        "upgrade clew to open it"
    )


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _unpack_log(document: dict[str, Any]) -> Log:
    events = _unpack_events(document["events"])
    log = Log(max(len(events), 1_000_000), str(document["method"]))
    log.board = _unpack_scene(document["board"])
    log.labels = [str(label) for label in document["labels"]]
    log.words = [str(word) for word in document["words"]]
    scenes = [_unpack_scene(scene) for scene in document["scenes"]]
    _require(len(scenes) == len(log.labels), "its scenes do not match its labels")
    log.scene_of = scenes.__getitem__
    nodes = len(log.labels) if log.board is None else log.board.rows * log.board.cols
    for name, low, high in (
        ("kind", 0, len(KINDS)),
        ("node", NOTHING, nodes),
        ("parent", NOTHING, nodes),
        ("move", NOTHING, len(log.words)),
        ("phrase", 0, len(log.words)),
    ):
        in_range = (events[name] >= low) & (events[name] < high)
        _require(in_range.all(), f"an event's {name} is out of range")
    on_a_node = (events["kind"] <= BACK) | (events["kind"] == GOAL)
    _require((events["node"][on_a_node] != NOTHING).all(), "an event has no node")
    log.extend(events)
    log.truncated = bool(document["truncated"])
    return log


def _unpack_events(columns: dict[str, list[float]]) -> Events:
    events = np.zeros(len(columns["kind"]), EVENT)
    for name in COLUMNS:
        _require(len(columns[name]) == len(events), "its columns differ in length")
        events[name] = columns[name]
    return events


def _pack_scene(scene: Scene | None) -> dict[str, Any] | None:
    if scene is None:
        return None
    shades = None
    if scene.shades is not None:
        shades = base64.b64encode(zlib.compress(scene.shades.tobytes())).decode()
    shapes = [{**shape._asdict(), "points": shape.points.tolist()} for shape in scene.shapes]
    return {"rows": scene.rows, "cols": scene.cols, "shades": shades, "shapes": shapes}


def _unpack_scene(packed: dict[str, Any] | None) -> Scene | None:
    if packed is None:
        return None
    scene = Scene(packed["rows"], packed["cols"])
    if packed["shades"] is not None:
        cells = scene.rows * scene.cols
        _require(cells <= MAX_SHADED_CELLS, "a scene is too large")
        shades = zlib.decompressobj().decompress(base64.b64decode(packed["shades"]), cells)
        scene.shades = np.frombuffer(shades, np.uint8).reshape(scene.rows, scene.cols)
    for shape in packed["shapes"]:
        scene._add(shape["kind"], shape["points"], shape["role"], shape["text"])
    return scene
