"""A crowd's plan as the player takes it."""

import numpy as np
from numpy.typing import NDArray

from clew.core.errors import InputError
from clew.core.motion import Motion, Positions
from clew.core.scene import content_of
from clew.player.scene_payload import packed_scene
from clew.player.wire_format import JsonObject

MOST_POSITIONS = 25_000_000


def positions_in(motion: Motion) -> int:
    return len(motion.paths) * (motion.ticks + 1)


def packed_motion(motion: Motion) -> JsonObject:
    """`paths` has each unit's cells of the board, tick by tick, after those of the unit before."""
    if (count := positions_in(motion)) > MOST_POSITIONS:
        raise InputError(
            f"a page holds at most {MOST_POSITIONS:,} positions, and this plan has {count:,}; "
            "draw it as a .gif"
        )

    def cells(positions: Positions) -> NDArray[np.int32]:
        rows, cols = content_of(motion.board).layout.cells(positions).T
        return np.asarray(rows * motion.board.cols + cols, np.int32)

    return {
        "name": "A crowd's plan",
        "verdict": motion.verdict,
        "board": packed_scene(motion.board),
        "ticks": motion.ticks,
        "goals": cells(motion.goals),
        "paths": np.array([*map(cells, motion.paths)], np.int32),
    }
