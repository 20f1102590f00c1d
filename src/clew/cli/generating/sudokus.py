"""`clew generate sudoku`."""

from contextlib import closing
from typing import Any

from clew.cli.generating.write import deliver
from clew.cli.options import Options, extent
from clew.cli.output.json_lines import compact
from clew.cli.output.overwriting import protect
from clew.cli.workers import Workers
from clew.core.errors import whole_number
from clew.sudoku.generation import SudokuGenerator
from clew.sudoku.layout import usual_box


def run(values: dict[str, Any]) -> int:
    """Generate, and give the exit status."""
    protect(values)
    options = Options(values)
    size, box = extent("size", options.take("size", "9")), options.take("box")
    level, symmetry, seed, timeout = map(options.take, ("level", "symmetry", "seed", "timeout"))
    maker = SudokuGenerator(level, size, box and extent("box", box), symmetry, seed, timeout)
    count = whole_number("--count", options.take("count", 1), 1)
    with Workers(options).executor() as executor:
        boards = maker.puzzles(count, options.take("threads", 1), executor)
        with closing(boards):
            return deliver(boards, count, options, _as_json)


def _as_json(board: Any) -> str:
    fields = {"puzzle": board.puzzle.tolist(), "solution": board.solution.tolist()}
    box = {} if board.box == usual_box(board.side) else {"box": board.box}
    return compact(fields | {"level": board.level} | box)
