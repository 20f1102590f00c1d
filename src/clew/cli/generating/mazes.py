"""`clew generate maze`."""

from functools import partial
from pathlib import Path

from clew.cli.generating.write import write_puzzles
from clew.cli.options import Options, Params, extent
from clew.cli.output.json_lines import compact
from clew.cli.output.overwriting import protect
from clew.cli.output.reporting import JSON_SUFFIXES, TEXT_SUFFIXES
from clew.cli.workers import Workers
from clew.core.errors import InputError, whole_number
from clew.core.files import FilePath
from clew.core.trace.trace import json_path
from clew.maze import Maze, generate
from clew.maze.generation import MazeGenerator
from clew.maze.maze import measured
from clew.maze.measure import MazeMeasurer

DEFAULT_SIZE = "20x20"


def run(values: Params) -> int:
    """Generate, and give the exit status."""
    protect(values)
    options = Options(values)
    rows, cols = extent("size", options.take("size", DEFAULT_SIZE))
    count = whole_number("--count", options.take("count", 1), 1)
    kind = options.take_all("method", "loops", "ends", "level", "seed")
    trace_file, out = options.take("trace"), options.peek("out") or ""
    if trace_file is not None or out.lower().endswith((".gif", ".html")):
        if count > 1:
            raise InputError("a trace, GIF or page shows one maze carved; leave out --count")
        file = None if trace_file is None else json_path(trace_file)
        return _traced(generate(rows, cols, **kind, trace=True), file, options)
    generator, suffix = (
        MazeGenerator(rows, cols, count, **kind),
        Path(out or "a.txt").suffix.lower(),
    )
    as_json = partial(_as_json, MazeMeasurer((rows, cols)))
    with Workers(options).executor() as executor:
        if suffix not in TEXT_SUFFIXES:
            return write_puzzles(generator.mazes(executor), count, options, as_json)
        render = as_json if options.peek("json") or suffix in JSON_SUFFIXES else str
        return write_puzzles(generator.distinct(executor, render), count, options, str)


def _traced(maze: Maze, file: FilePath | None, options: Options) -> int:
    status = write_puzzles([maze], 1, options, partial(_as_json, MazeMeasurer(maze.shape)))
    if maze.trace and file is not None:
        maze.trace.save(file)
    return status


def _as_json(measurer: MazeMeasurer, maze: Maze) -> str:
    path, difficulty = measured(maze, measurer)
    facts = {"cost": len(path) - 1, "level": maze.level, "difficulty": difficulty}
    return compact({"maze": str(maze), "path": path.tolist(), **facts})
