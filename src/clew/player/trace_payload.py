"""A trace as the player takes it."""

from copy import copy
from typing import Any

import numpy as np

from clew.core.methods import method_of
from clew.core.result import Result
from clew.core.scene import Scene, content_of
from clew.core.trace.events import GOAL, KINDS, NOTHING, Events
from clew.core.trace.trace import Trace, log_of
from clew.draw.animation.frames import cells_of
from clew.draw.compose.figures import board_scene
from clew.draw.compose.request import is_board
from clew.player.layers import corner_phrases, layers_of
from clew.player.scene_payload import clipped, packed_board, packed_shape
from clew.player.verdicts import verdict_in, verdict_of


def reel_of(trace: Trace, subject: Any = None, result: Result | None = None) -> dict[str, Any]:
    """`subject` is what was searched, which may draw itself better than its trace does."""
    log = log_of(trace)
    events, board, ending = log.events, log.board, []
    is_drawn = isinstance(subject, Scene) or is_board(subject)
    own = board_scene(subject, result) if is_drawn else None
    if (cells := cells_of(trace, own)) is not None:
        events, board = _on_cells(events, np.append(cells, NOTHING)), own
    if board and own and (own.rows, own.cols) == (board.rows, board.cols):
        board, ending = (
            copy(own),
            [shape for shape in content_of(own).shapes if shape.kind == "line"],
        )
        content_of(board).shapes = [
            shape for shape in content_of(own).shapes if shape.kind != "line"
        ]
    method = method_of(log.method)
    reel = {
        "name": method.title,
        "verdict": verdict_in(log) if result is None else verdict_of(result),
        "truncated": log.truncated,
        "events": {name: events[name] for name in ("node", "parent", "move", "phrase", "cost")}
        | {"kind": events["kind"].astype(np.uint8)},
        "words": [*map(clipped, log.words)],
        "reasons": [method.reasons.get(kind, "") for kind in KINDS],
        "nodes": board.rows * board.cols if board else len(log.labels),
        "skin": skin_of(subject),
    }
    if board:
        reel |= {
            "look": method.look,
            "board": packed_board(board if method.look == "carving" else _with_ends(board, events)),
            "ending": [*map(packed_shape, ending)],
            "layers": layers_of(events, log.words, board.cols),
            "corners": corner_phrases(log.words),
        }
    return reel


def skin_of(problem: Any) -> str | None:
    """The name of the artwork, if any, in which the player may show a problem's states."""
    return getattr(problem, "__clew_view__", None)


def _on_cells(events: Events, cells: Any) -> Events:
    events = events.copy()
    events["node"], events["parent"] = cells[events["node"]], cells[events["parent"]]
    return events


def _with_ends(board: Scene, events: Events) -> Scene:
    """A trace's own board has no marks, but its events tell where they would be."""
    if any(shape.kind == "disc" for shape in content_of(board).shapes):
        return board
    marked = copy(board)
    content_of(marked).shapes = content_of(board).shapes.copy()
    for cell in np.unique(events["node"][events["kind"] == GOAL]).tolist():
        marked.disc(cell // board.cols, cell % board.cols, "G", "goal")
    for node, parent in events[["node", "parent"]][:1].tolist():
        cell = node if parent == NOTHING else parent
        marked.disc(cell // board.cols, cell % board.cols, "S", "start")
    return marked
