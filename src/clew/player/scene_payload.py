"""Scenes and labels as the player takes them."""

from collections.abc import Iterable

import numpy as np

from clew.core.errors import InputError
from clew.core.layout import SQUARES
from clew.core.scene import Scene, Shape, content_of
from clew.core.trace.events import EventLog
from clew.draw.paint.wall_grid import is_solid_wall, solid_walls_in, wall_grid_of
from clew.player.wire_format import JsonObject

MOST_CELLS = 4096 * 4096  # Some browsers allow no larger canvas.
LONGEST_SIDE = 16384
LONGEST_LABEL = 400
LISTED_POINTS = 32  # More go as an array.


def check_size(rows: int, cols: int) -> None:
    if rows * cols > MOST_CELLS or max(rows, cols) > LONGEST_SIDE:
        raise InputError(
            f"a page shows at most {MOST_CELLS:,} cells (4096 x 4096), and 16,384 on a side, not "
            f"{rows} x {cols}; scale the map down, or draw it with clew solve --out route.png"
        )


def clipped(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"


def packed_shape(shape: Shape) -> JsonObject:
    flat = shape.points.ravel()
    points = flat.tolist() if len(shape.points) <= LISTED_POINTS else flat.astype(np.float32)
    packed: JsonObject = {
        "kind": shape.kind,
        "role": shape.role,
        "text": shape.text,
        "points": points,
    }
    return packed | {"size": shape.size} if shape.size else packed


def packed_scene(scene: Scene | None) -> JsonObject | None:
    if scene is None:
        return None
    return _background(scene) | {"shapes": [*map(packed_shape, content_of(scene).shapes)]}


def packed_board(scene: Scene) -> JsonObject:
    """Its solid walls go as two arrays, from which the player can remove one at a time."""
    shapes, fences = content_of(scene).shapes, None
    if solid_walls_in(scene):
        check_size(scene.rows, scene.cols)
        across, down, loose = wall_grid_of(scene)
        shapes = [Shape("wall", loose.reshape(-1, 2), "wall")]
        shapes += [shape for shape in content_of(scene).shapes if not is_solid_wall(shape)]
        fences = {"across": across, "down": down}
    return _background(scene) | {"shapes": [*map(packed_shape, shapes)], "fences": fences}


def packed_states(log: EventLog, pictured: Iterable[int], most_shapes: int) -> JsonObject:
    """Every label, and the scenes of as many of these nodes as a budget of shapes allows.

    States have most of their shapes in common, so a scene lists its own by number.
    """
    numbers: dict[tuple[str, str, str, float, bytes], int] = {}
    shapes: list[JsonObject] = []
    scenes = {}
    for node in pictured:
        if most_shapes <= 0 or (scene := log.scene_of(node)) is None:
            break
        own = []
        for shape in content_of(scene).shapes:
            key = shape.kind, shape.role, shape.text, shape.size, shape.points.tobytes()
            own.append(numbers.setdefault(key, len(shapes)))
            if own[-1] == len(shapes):
                shapes.append(packed_shape(shape))
                most_shapes -= len(shape.points) // LISTED_POINTS
        scenes[str(node)] = _background(scene) | {"shapes": own}
        is_shaded = content_of(scene).shades is not None or content_of(scene).backdrop is not None
        most_shapes -= 4 + len(own) + is_shaded * scene.rows * scene.cols // LISTED_POINTS
    return {"labels": [*map(clipped, log.labels)], "scenes": scenes, "shapes": shapes}


def _background(scene: Scene) -> JsonObject:
    background: JsonObject = {"rows": scene.rows, "cols": scene.cols}
    if (layout := content_of(scene).layout) != SQUARES:
        names = (*layout._fields, "gap", "pitch", "across")
        background["layout"] = {name: getattr(layout, name) for name in names}
    if content_of(scene).backdrop is not None:
        check_size(scene.rows, scene.cols)
        background["backdrop"] = np.asarray(content_of(scene).backdrop, np.uint8)
    elif content_of(scene).shades is not None:
        check_size(scene.rows, scene.cols)
        background["shades"] = np.asarray(content_of(scene).shades, np.uint8)
    return background
