"""A trace at a few of its events: what the search had made of a board, or the state it was in."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from clew.core.errors import InputError
from clew.core.layout import SQUARES
from clew.core.methods import method_of
from clew.core.scene import Scene, Shape, content_of, with_shapes
from clew.core.tiling import OUTSIDE, Tiling
from clew.core.trace import events
from clew.core.trace.trace import Trace, log_of, paths_at
from clew.draw.paint import palette
from clew.draw.paint.background import bitmap_of

Cells = NDArray[np.int64]

EMPTY = "the trace is empty, as no search has taken a step in it"
UNTOUCHED = len(events.KINDS)

# The tint that each kind of event leaves on a cell.
TINT_NAMES = {
    events.ENTER: "visited",
    events.REACH: "frontier",
    events.BACK: "dead end",
    events.DEDUCE: "scouted",
}
CARVING_TINT_NAMES = {
    events.ENTER: "carved",
    events.REACH: "frontier",
    events.DEDUCE: "wandered",
    UNTOUCHED: "solid",
}


def is_carving(trace: Trace) -> bool:
    return method_of(trace.method).look == "carving" and log_of(trace).board is not None


def tints_of(trace: Trace) -> dict[int, tuple[str, str]]:
    """The name and the colour of each tint that this trace leaves, by its kind of event."""
    names, colors = TINT_NAMES, palette.TINTS
    if is_carving(trace):
        names, colors = CARVING_TINT_NAMES, palette.CARVING_TINTS
    logged = log_of(trace).events
    kinds = {UNTOUCHED, *np.unique(logged["kind"][logged["node"] >= 0]).tolist()}
    return {kind: (name, colors[name]) for kind, name in names.items() if kind in kinds}


def steps_of(trace: Trace) -> NDArray[np.intp]:
    """The events that change the picture."""
    return np.flatnonzero(log_of(trace).events["kind"] != events.PRUNE)


def cells_of(trace: Trace, board: Scene | None) -> Cells | None:
    """The cell of each node, if a trace that has no board names only cells of this one."""
    log = log_of(trace)
    if board is None or log.board is not None or not log.labels or log.scene_of(0):
        return None
    try:
        places = np.array([label.strip("()").split(",") for label in log.labels], np.int64)
        if (tiling := content_of(board).tiling) and places.shape[1] == 2:
            return None if OUTSIDE in (cells := tiling.cells_at(places)) else cells
        if (layout := content_of(board).layout).has_levels:
            np.ravel_multi_index(tuple(places.T), layout.shape)  # Are they on the map?
            places = layout.cells(places)
        return np.asarray(np.ravel_multi_index(tuple(places.T), (board.rows, board.cols)))
    except ValueError:
        return None


def on_board(
    trace: Trace, board: Scene, stops: Sequence[int], shrink: int = 1, cells: Cells | None = None
) -> Iterator[tuple[Image.Image, list[Shape]]]:
    """After each of these events, a tint for every square of `shrink` cells, and the path.

    `cells` has the cell of each node, if the nodes are not themselves cells.
    """

    def places(nodes: NDArray[np.integer]) -> tuple[Cells, Cells]:
        return np.divmod(nodes if cells is None else cells[nodes], board.cols)

    kinds = np.full((-(-board.rows // shrink), -(-board.cols // shrink)), UNTOUCHED, np.uint8)
    colors = _colors_by_kind(trace)
    for new, path in _stages(trace, stops):
        rows, cols = places(new["node"])
        kinds[rows // shrink, cols // shrink] = new["kind"]  # The last for a cell is what stays.
        tints = Image.fromarray(kinds.copy())
        tints.putpalette(colors.ravel().tolist())
        points = np.stack(places(path), axis=1).astype(np.float64)
        yield tints, _route(board, points) if len(path) and not is_carving(trace) else []


def in_tiling(
    trace: Trace, tiling: Tiling, stops: Sequence[int], cells: Cells | None = None
) -> Iterator[tuple[NDArray[np.uint8], list[Shape]]]:
    """The same in a shaped maze, with a colour for each of its cells."""
    cells = np.arange(len(tiling)) if cells is None else cells
    kinds, colors = np.full(len(tiling), UNTOUCHED), _colors_by_kind(trace)
    for new, path in _stages(trace, stops):
        kinds[cells[new["node"]]] = new["kind"]
        is_shown = len(path) and not is_carving(trace)
        yield colors[kinds], [Shape("line", tiling.route(cells[path]), "path")] if is_shown else []


def removed_walls(logged: events.Events, tiling: Tiling) -> tuple[NDArray[np.float64], Cells]:
    """The strokes of the walls that a carving takes down, and the event at which each goes."""
    at = np.flatnonzero((logged["kind"] == events.ENTER) & (logged["parent"] != events.NOTHING))
    sides = tiling.edges_between(logged["node"][at], logged["parent"][at])
    event_of = np.zeros(len(tiling.sides), np.int64)
    event_of[sides] = at
    strokes, sides = tiling.strokes(sides[sides != OUTSIDE])
    return strokes, event_of[sides]


def _colors_by_kind(trace: Trace) -> NDArray[np.uint8]:
    colors = np.full((UNTOUCHED + 1, 3), palette.rgb(palette.PAPER), np.uint8)
    for kind, (_, color) in tints_of(trace).items():
        colors[kind] = palette.rgb(color)
    return colors


def _stages(
    trace: Trace, stops: Sequence[int]
) -> Iterator[tuple[events.Events, NDArray[np.int32]]]:
    """For each stop, the events since the last that tint a cell, and the path."""
    done = 0
    for stop, path in zip(stops, paths_at(trace, stops), strict=True):
        new, done = log_of(trace).events[done : stop + 1], stop + 1
        yield new[np.isin(new["kind"], [*TINT_NAMES]) & (new["node"] != events.NOTHING)], path


def _route(board: Scene, points: NDArray[np.float64]) -> list[Shape]:
    """Where a map has links, levels or edges that wrap, a leap is no straight leg."""
    content = content_of(board)
    if content.layout == SQUARES and all(shape.kind != "arrow" for shape in content.shapes):
        return [Shape("line", points, "path")]
    leaps = np.flatnonzero(np.abs(np.diff(points, axis=0)).max(axis=1) > 1)
    return [Shape("line", stretch, "path") for stretch in np.split(points, leaps + 1)]


def in_states(trace: Trace, stops: Sequence[int]) -> Iterator[Scene | str]:
    """After each of these events, the scene of the state that the search is in, or its label."""
    log, node = log_of(trace), 0  # Before its first step, a search has met only its start.
    for path in paths_at(trace, stops):
        node = int(path[-1]) if len(path) else node
        yield log.scene_of(node) or log.label(node)


def last_frame(trace: Trace) -> Scene | str:
    board, steps = log_of(trace).board, steps_of(trace)[-1:].tolist()
    if board is None:
        require_states(trace)
        return next(in_states(trace, steps))
    if is_carving(trace):
        return board
    scene = board
    if tiling := content_of(board).tiling:
        for colors, path in in_tiling(trace, tiling, steps):
            scene = with_shapes(board, content_of(board).shapes + path)
            content_of(scene).tints = colors
        return scene
    for tints, path in on_board(trace, board, steps):
        image = tints.convert("RGB")
        if background := bitmap_of(board, 0, 0, 1):
            image = ImageChops.multiply(image, background.resized(image.size).convert("RGB"))
        scene = with_shapes(board, content_of(board).shapes + path)
        content_of(scene).backdrop = np.asarray(image)
    return scene


def require_states(trace: Trace) -> None:
    if not (len(steps_of(trace)) and log_of(trace).labels):
        raise InputError(EMPTY)
