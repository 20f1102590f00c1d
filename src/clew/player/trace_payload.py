"""A trace as the player takes it."""

import numpy as np
from numpy.typing import NDArray

from clew.core.drawable import has_view
from clew.core.methods import method_of
from clew.core.result import Result
from clew.core.scene import Scene, Shape, content_of, with_shapes
from clew.core.trace.events import GOAL, KINDS, NOTHING, Events, nodes_on
from clew.core.trace.trace import Trace, log_of
from clew.draw.compose.figures import board_scene
from clew.draw.compose.request import is_board
from clew.draw.compose.trace_frames import cells_of
from clew.player.layers import corner_phrases, layers_of
from clew.player.scene_payload import clipped, packed_board, packed_shape
from clew.player.tiling_payload import packed_maze
from clew.player.verdicts import verdict_in, verdict_of
from clew.player.wire_format import JsonObject


def packed_trace(trace: Trace, subject: object = None, result: Result | None = None) -> JsonObject:
    """`subject` is what was searched, which may draw itself better than its trace does."""
    log = log_of(trace)
    events, board, ending = log.events, log.board, []
    is_drawn = isinstance(subject, Scene) or is_board(subject)
    own = board_scene(subject, result) if is_drawn else None
    if (cells := cells_of(trace, own)) is not None:
        events, board = _on_cells(events, np.append(cells, NOTHING)), own
    if board and own and (own.rows, own.cols) == (board.rows, board.cols):
        shapes = content_of(own).shapes
        board = with_shapes(own, (shape for shape in shapes if not _is_route(shape)))
        ending = [shape for shape in shapes if _is_route(shape)]
    method = method_of(log.method)
    payload: JsonObject = {
        "name": method.title,
        "verdict": verdict_in(log) if result is None else verdict_of(result),
        "truncated": log.truncated,
        "events": {name: events[name] for name in ("node", "parent", "move", "phrase", "cost")}
        | {"kind": events["kind"].astype(np.uint8)},
        "words": [*map(clipped, log.words)],
        "reasons": [method.reasons.get(kind, "") for kind in KINDS],
        "nodes": nodes_on(board) if board else len(log.labels),
        "skin": view_of(subject),
    }
    if board:
        is_carving, tiling = method.look == "carving", content_of(board).tiling
        board = board if is_carving else _with_ends(board, events)
        carving = events if is_carving else None
        payload |= {
            "look": method.look,
            "board": packed_maze(board, tiling, carving) if tiling else packed_board(board),
            "ending": [*map(packed_shape, ending)],
            "layers": layers_of(events, log.words, board.cols),
            "corners": corner_phrases(log.words),
        }
    return payload


def view_of(problem: object) -> str | None:
    """The name of the artwork, if any, in which the player may show a problem's states."""
    return problem.__clew_view__ if has_view(problem) else None


def _is_route(shape: Shape) -> bool:
    return shape.kind == "line" or (shape.kind, shape.role) == ("arrow", "path")


def _on_cells(events: Events, cells: NDArray[np.int64]) -> Events:
    events = events.copy()
    events["node"], events["parent"] = cells[events["node"]], cells[events["parent"]]
    return events


def _with_ends(board: Scene, events: Events) -> Scene:
    """A trace's own board has no marks, but its events tell where they would be."""
    if any(shape.kind == "disc" for shape in content_of(board).shapes):
        return board
    marked, tiling = with_shapes(board, content_of(board).shapes), content_of(board).tiling

    def mark(cell: int, letter: str, role: str) -> None:
        row, col = tiling.centers[cell] if tiling else divmod(cell, board.cols)
        marked.disc(row, col, letter, role)

    for cell in np.unique(events["node"][events["kind"] == GOAL]).tolist():
        mark(cell, "G", "goal")
    for node, parent in events[["node", "parent"]][:1].tolist():
        mark(node if parent == NOTHING else parent, "S", "start")
    return marked
