"""The requests about shaped mazes. The page keeps a maze as its stored form, and sends that."""

from io import BytesIO

import numpy as np

from clew.core.errors import InputError, one_of, whole_number
from clew.core.trace.trace import Trace
from clew.draw.compose.press import Press
from clew.draw.compose.request import Entry, SaveRequest
from clew.formats.json_forms import documents
from clew.maze.generation import MazeGenerator
from clew.maze.levels import LEVELS
from clew.maze.shaped import masks
from clew.maze.shaped.carving import GENERATORS
from clew.maze.shaped.maze import METHODS, SHORTEST, ShapedMaze, parts_of
from clew.native.arrays import UInt8s
from clew.player.tiling_payload import check_size, packed_maze
from clew.player.wire_format import JsonObject
from clew.saving.formats import FORMATS
from clew.studio.handlers import searches
from clew.studio.request import Request
from clew.studio.session import Session, StoredSearch

LONGEST_SIDE = 200
CHOICES = {
    "shortest": [*SHORTEST],
    "any": [*METHODS],
    "all": ["backtrack", "bfs", searches.CHEAPEST_FIRST],
    "count": ["backtrack"],
}
OFFER: JsonObject = {
    "methods": searches.titled(GENERATORS),
    "levels": [*LEVELS],
    "choices": searches.offered(CHOICES),
    "longestSide": LONGEST_SIDE,
    "pictureBytes": 32 * 2**20,
}


def generate(session: Session, request: Request) -> JsonObject:
    rows, cols = whole_number("rows", request["rows"], 1), request.optional("cols", int)
    shape = request.get("shape", str)
    if max(rows * (1 + (shape == "round")), cols or 0) > LONGEST_SIDE:
        raise InputError(f"the studio makes shaped mazes of up to {LONGEST_SIDE} cells across")
    design = {name: request[name] for name in ("method", "loops", "ends", "level", "seed", "shape")}
    mask, word = None, request.optional("word", str)
    if (picture := request.optional("picture", np.ndarray)) is not None:
        mask = masks.silhouette(picture.tobytes(), "the picture")
    elif word is None and shape == "square":  # So that it is a shaped maze too.
        mask = np.ones((rows, whole_number("cols", cols, 1)), np.bool_)
    generator = MazeGenerator(rows, cols, 1, **design, mask=mask, word=word)
    maze = generator.first(Trace() if request.get("watch", bool) else None)
    assert isinstance(maze, ShapedMaze)
    answer: JsonObject = {"maze": packed(maze) | {"notice": generator.notice}}
    if maze.trace:
        run = StoredSearch(maze.trace, maze.scene(), verdict=f"A maze of {generator.builder.size}")
        answer["payload"] = searches.cached(session, run)
    return answer


def show(session: Session, request: Request) -> JsonObject:
    """With its `start` or its `goal` moved, if the request has either."""
    maze = _maze_in(request)
    maze.start = request.optional("start", list) or maze.start
    maze.goals = request.optional("goal", list) or maze.goals
    return packed(maze)


def watch(session: Session, request: Request) -> JsonObject:
    maze = _maze_in(request)
    verbs = searches.Verbs(maze.find_path, maze.shortest_path, maze.all_paths, maze.count_paths)
    run = searches.search(maze, verbs, CHOICES, request)
    return searches.cached(session, run._replace(subject=maze.scene(run.result)))


def save(session: Session, request: Request) -> UInt8s:
    """A PDF has the solution on a second page."""
    form, file = one_of("the form", request["form"], ("json", "svg", "pdf")), BytesIO()
    entries, press = [Entry(_maze_in(request), None)], Press(is_for_printer=True)
    FORMATS[f".{form}"].write(SaveRequest(entries, form == "pdf", press=press), file)
    return np.frombuffer(file.getvalue(), np.uint8)


def packed(maze: ShapedMaze) -> JsonObject:
    """Cells are given by their numbers."""
    tiling, is_open = parts_of(maze)
    result = maze.__clew_answer__()
    cells = tiling.cells_at(result.path) if result else None
    fault = "the maze lacks a start or a goal" if result is None else "no route leads to the goal"
    return {
        "document": documents.dumps(maze).decode(),
        "detail": maze.__clew_caption__(),
        "notice": "",
        "board": packed_maze(maze.scene(), tiling),
        "passages": tiling.sides[: tiling.edges][is_open[: tiling.edges]].astype(np.int32),
        "start": None if maze.start is None else tiling.numbers.item(maze.start),
        "goals": [tiling.numbers.item(goal) for goal in maze.goals],
        "route": [] if cells is None else tiling.route(cells).astype(np.float32),
        "moves": None if cells is None else len(cells) - 1,
        "fault": None if result else fault,
    }


def _maze_in(request: Request) -> ShapedMaze:
    maze = documents.loads(request.get("document", str).encode(errors="replace"), "the maze")
    if not isinstance(maze, ShapedMaze):
        raise InputError("the request's document is no shaped maze")
    check_size(parts_of(maze)[0])
    return maze
