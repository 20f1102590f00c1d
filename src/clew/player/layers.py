"""The strokes that a planner's trace draws across its board."""

import numpy as np
from numpy.typing import NDArray

from clew.core.trace.events import ENTER, NOTHING, Events
from clew.player.wire_format import JsonObject

NAMES = ("line", "trace", "shortcut", "sight")  # As the moves of a planner's events.
AT_CORNER = "top-left corner"  # In the phrase of an event whose node stands for that point.


def corner_phrases(words: list[str]) -> list[int]:
    return [number for number, word in enumerate(words) if AT_CORNER in word]


def layers_of(events: Events, words: list[str], cols: int) -> list[JsonObject]:
    """Each has its strokes, as row, col, row, col; and the event `at` which each is drawn."""
    layers: list[JsonObject] = []
    is_stroke = (events["parent"] != NOTHING) & (events["node"] != NOTHING)
    for name in (name for name in NAMES if name in words):
        at = np.flatnonzero(is_stroke & (events["move"] == words.index(name)))
        if name == "trace":  # Where it meets the line is a remark, and no step round the obstacle.
            at = at[events["phrase"][at] == events["phrase"][at[:1]]] if len(at) else at
        drawn = events[at]
        first, last = _points(drawn["parent"], cols), _points(drawn["node"], cols)
        if name == "sight":
            sources = events["node"][(events["kind"] == ENTER) & (events["parent"] == NOTHING)]
            first[~np.isin(drawn["parent"], sources)] -= 0.5
            last[np.isin(drawn["phrase"], corner_phrases(words))] -= 0.5
        if len(at):
            strokes = np.hstack([first, last])
            layers.append({"name": name, "at": at.astype(np.int32), "strokes": strokes})
    return layers


def _points(cells: NDArray[np.int32], cols: int) -> NDArray[np.float32]:
    return np.stack(np.divmod(cells, cols), axis=1).astype(np.float32)
