"""A shaped maze as the player takes it."""

import numpy as np

from clew.core.errors import InputError
from clew.core.scene import Scene, content_of
from clew.core.tiling import Tiling
from clew.core.trace.events import Events
from clew.draw.compose.trace_frames import removed_walls
from clew.player.scene_payload import packed_shape
from clew.player.wire_format import JsonObject

MOST_CELLS = 256 * 256  # Each is a polygon, which every frame fills.


def check_size(tiling: Tiling) -> None:
    if len(tiling) > MOST_CELLS:
        raise InputError(
            f"a page shows a shaped maze of at most {MOST_CELLS:,} cells, not {len(tiling):,}; "
            "draw it as .svg, .png or .pdf"
        )


def packed_maze(scene: Scene, tiling: Tiling, carving: Events | None = None) -> JsonObject:
    """With a carving, also the strokes of the walls that come down, and the event `at` which."""
    check_size(tiling)
    cells: JsonObject = {
        "positions": tiling.positions.astype(np.int32),
        "centers": tiling.centers.astype(np.float32),
        "outlines": tiling.outlines().astype(np.float32),
        "holes": tiling.holes.astype(np.float32),
    }
    if carving is not None:
        strokes, at = removed_walls(carving, tiling)
        cells["removed"] = {"strokes": strokes.astype(np.float32), "at": at.astype(np.int32)}
    shapes = [*map(packed_shape, content_of(scene).shapes)]
    return {"rows": scene.rows, "cols": scene.cols, "shapes": shapes, "tiling": cells}
