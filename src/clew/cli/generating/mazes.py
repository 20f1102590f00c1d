"""`clew generate maze`."""

import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from clew.cli.generating.write import write_puzzles
from clew.cli.options import Options, Params, extent
from clew.cli.output.json_lines import compact
from clew.cli.output.overwriting import protect
from clew.cli.output.report import note
from clew.cli.output.reporting import JSON_SUFFIXES, TEXT_SUFFIXES
from clew.cli.workers import Workers
from clew.core.errors import InputError, whole_number
from clew.core.trace.trace import Trace, json_path
from clew.draw.backends import terminal
from clew.formats.json_forms import shaped_mazes
from clew.maze import Maze, ShapedMaze
from clew.maze.builder import MazeBuilder
from clew.maze.generation import AnyMaze, MazeGenerator
from clew.maze.maze import measured
from clew.maze.measure import MazeMeasurer

DESIGN = ("method", "loops", "ends", "level", "seed", "shape", "mask", "word")


def run(values: Params) -> int:
    """Generate, and give the exit status."""
    protect(values, values["mask"])
    options = Options(values)
    size = options.take("size", _usual_size(options))
    rows, cols = extent("size", size)
    count = whole_number("--count", options.take("count", 1), 1)
    trace_file, out = options.take("trace"), options.peek("out")
    suffix = Path(out or "a.txt").suffix.lower()
    is_traced = trace_file is not None or suffix in (".gif", ".html")
    if is_traced and count > 1:
        raise InputError("a trace, GIF or page shows one maze carved; leave out --count")
    trace_path = None if trace_file is None else json_path(trace_file)
    is_one_number = size.strip().isdigit()
    design = options.take_all(*DESIGN)
    generator = MazeGenerator(rows, None if is_one_number else cols, count, **design)
    if generator.notice:
        note(f"Note: {generator.notice}.")
    is_square = isinstance(generator.builder, MazeBuilder)
    as_json = partial(_as_json, MazeMeasurer((rows, cols)) if is_square else None)
    if not is_square and suffix == ".txt" and out is not None:
        raise InputError("text cannot hold a shaped maze; write it to .json, or draw it as .svg")
    if is_traced:
        status = write_puzzles([generator.first(trace := Trace())], 1, options, as_json, _as_text)
        if trace_path is not None:
            trace.save(trace_path)
        return status
    with Workers(options).executor() as executor:
        is_json = options.peek("json") or suffix in JSON_SUFFIXES
        if suffix not in TEXT_SUFFIXES or not (is_square or is_json):
            return write_puzzles(generator.mazes(executor), count, options, as_json, _as_text)
        render: Callable[[AnyMaze], str] = as_json if is_json else str
        return write_puzzles(generator.distinct(executor, render), count, options, str)


def _usual_size(options: Options) -> str:
    shape, word = options.peek("shape"), options.peek("word")
    if shape == "round":
        return "10"
    if word:
        return f"24x{(30 if shape == 'triangle' else 20) * len(word)}"
    return "40x40" if options.peek("mask") else "20x20"


def _as_text(maze: AnyMaze) -> str:
    """What `clew solve` reads. A person at a terminal is shown a shaped maze instead."""
    if isinstance(maze, Maze):
        return str(maze)
    if not sys.stdout.isatty():
        return compact(shaped_mazes.document_of(maze))
    glyphs = terminal.UNICODE if "utf" in sys.stdout.encoding.lower() else terminal.ASCII
    columns, lines = shutil.get_terminal_size()
    return "\n".join(terminal.render(maze.scene(), (lines, columns), glyphs))


def _as_json(measurer: MazeMeasurer | None, maze: AnyMaze) -> str:
    form: object
    if isinstance(maze, ShapedMaze):
        form = shaped_mazes.document_of(maze)
        path, difficulty = np.asarray(maze.shortest_path().path), maze.difficulty
    else:
        assert measurer
        form, (path, difficulty) = str(maze), measured(maze, measurer)
    facts = {"cost": len(path) - 1, "level": maze.level, "difficulty": difficulty}
    return compact({"maze": form, "path": path.tolist(), **facts})
