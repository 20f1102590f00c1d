"""`clew generate maze`."""

import json
import os
import re
from functools import partial
from typing import Any

from clew.cli.generating import deliver
from clew.cli.options import Options
from clew.errors import InputError, whole_number
from clew.maze import Maze, generate, generate_many
from clew.maze.survey import Surveyor

DEFAULT_SIZE = "20x20"
_SIZE = re.compile(r"\s*(\d{1,20})(?:\s*[x\u00d7,*]\s*(\d{1,20}))?\s*", re.IGNORECASE)
_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def run(values: dict[str, Any]) -> int:
    """Generate, and give the exit status."""
    options = Options(values)
    rows, cols = _size(options.take("size", DEFAULT_SIZE))
    count = whole_number("--count", options.take("count", 1), 1)
    kind = options.take_all("method", "loops", "ends", "level", "seed")
    trace_file, out = options.take("trace"), options.peek("out") or ""
    if trace_file is not None or out.lower().endswith(".gif"):
        if count > 1:
            raise InputError("a trace or a GIF shows one maze being carved; leave out --count")
        if out and trace_file and os.path.realpath(out) == os.path.realpath(trace_file):
            raise InputError(f"--trace would overwrite {out}; choose another file")
        return _traced(generate(rows, cols, **kind, trace=True), trace_file, options)
    mazes = generate_many(rows, cols, count, **kind)
    return deliver(mazes, count, options, partial(_as_json, Surveyor((rows, cols))))


def _size(text: str) -> tuple[int, int]:
    if not (size := _SIZE.fullmatch(text)):
        raise InputError(f"--size needs ROWSxCOLS, such as 20x30, not {text!r}")
    return int(size[1]), int(size[2] or size[1])


def _traced(maze: Maze, file: str | None, options: Options) -> int:
    status = deliver([maze], 1, options, partial(_as_json, Surveyor(maze.shape)))
    if maze.trace and file is not None:
        maze.trace.save(file)
    return status


def _as_json(surveyor: Surveyor, maze: Maze) -> str:
    """A flood gives the difficulty too, and spares each maze the set-up of a search."""
    passages = maze._ground.passages
    ends = maze.start or (0, 0), maze.goals[0]
    start, goal = ((row + 1) * passages.shape[1] + col + 1 for row, col in ends)
    surveyor.flood(passages.ravel(), start)
    path = surveyor.route(goal).tolist()
    facts = {"cost": len(path) - 1, "level": maze.level, "difficulty": surveyor.difficulty(goal)}
    return _compact({"maze": str(maze), "path": path, **facts})
