"""A trace as the player takes it."""

from copy import copy
from typing import Any

import numpy as np

from clew.draw.drawing import is_board
from clew.draw.figures import board_scene
from clew.draw.replay import CARVERS, cells_of
from clew.draw.web.layers import corner_phrases, layers_of
from clew.draw.web.reasons import NAMES, REASONS
from clew.draw.web.scenes import clipped, packed_board, packed_shape
from clew.puzzles import Frogs
from clew.scene import Scene
from clew.search.events import GOAL, KINDS, NOTHING, Events, Log
from clew.search.result import Result, Status
from clew.search.trace import Trace

MOST_FROGS = 24  # More are too small to draw as frogs.


def reel_of(trace: Trace, subject: Any = None, result: Result | None = None) -> dict[str, Any]:
    """`subject` is what was searched, which may draw itself better than its trace does."""
    log = trace._log
    events, board, ending = log.events, log.board, []
    is_drawn = isinstance(subject, Scene) or is_board(subject)
    own = board_scene(subject, result) if is_drawn else None
    if (cells := cells_of(trace, own)) is not None:
        events, board = _on_cells(events, np.append(cells, NOTHING)), own
    if board and own and (own.rows, own.cols) == (board.rows, board.cols):
        board, ending = copy(own), [shape for shape in own._shapes if shape.kind == "line"]
        board._shapes = [shape for shape in own._shapes if shape.kind != "line"]
    reasons = REASONS.get(log.method, {})
    reel = {
        "name": _name_of(log),
        "verdict": verdict_of(result),
        "truncated": log.truncated,
        "events": {name: events[name] for name in ("node", "parent", "move", "phrase", "cost")}
        | {"kind": events["kind"].astype(np.uint8)},
        "words": [*map(clipped, log.words)],
        "reasons": [reasons.get(kind, "") for kind in range(len(KINDS))],
        "nodes": board.rows * board.cols if board else len(log.labels),
        "look": look_of(subject),
    }
    if board:
        carves = log.method in CARVERS
        reel |= {
            "look": "maze" if carves else "robot" if log.method == "backtrack" else "map",
            "board": packed_board(board if carves else _with_ends(board, events)),
            "ending": [*map(packed_shape, ending)],
            "layers": layers_of(events, log.words, board.cols),
            "corners": corner_phrases(log.words),
        }
    return reel


def look_of(problem: Any) -> str:
    is_pond = type(problem) is Frogs and len(problem.start) <= MOST_FROGS + 1
    return "frogs" if is_pond else "states"


def verdict_of(result: Result | None) -> str:
    if result is None:
        return ""
    if result.status is Status.STOPPED:
        return "Stopped by a limit, with nothing proved"
    if result.moves is None:
        return "No solution"
    moves = len(result.moves)
    cost = "" if result.cost == moves else f", cost {_rounded(result.cost or 0)}"
    size = f"{moves:,} move{'s' * (moves != 1)}{cost}"
    return f"Solved in {size}" if result else f"Out of reach; as near as can be in {size}"


def _name_of(log: Log) -> str:
    if log.method == "dfs" and "starts with the clues" in log.words:
        return "Brute force"
    return NAMES.get(log.method, log.method or "Search")


def _rounded(cost: float) -> str:
    return f"{float(cost):,.6g}" if cost < 999_999 else f"{round(cost):,}"


def _on_cells(events: Events, cells: Any) -> Events:
    events = events.copy()
    events["node"], events["parent"] = cells[events["node"]], cells[events["parent"]]
    return events


def _with_ends(board: Scene, events: Events) -> Scene:
    """A trace's own board has no marks, but its events tell where they would be."""
    if any(shape.kind == "disc" for shape in board._shapes):
        return board
    marked = copy(board)
    marked._shapes = board._shapes.copy()
    for cell in np.unique(events["node"][events["kind"] == GOAL]).tolist():
        marked.disc(cell // board.cols, cell % board.cols, "G", "goal")
    for node, parent in events[["node", "parent"]][:1].tolist():
        cell = node if parent == NOTHING else parent
        marked.disc(cell // board.cols, cell % board.cols, "S", "start")
    return marked
