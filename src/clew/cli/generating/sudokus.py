"""`clew generate sudoku`."""

from contextlib import closing

from clew.cli.generating.write import write_puzzles
from clew.cli.options import Options, Params, extent
from clew.cli.output.json_lines import compact
from clew.cli.output.overwriting import protect
from clew.cli.workers import Workers
from clew.core.errors import whole_number
from clew.formats.json_forms.fpuzzles import document_of
from clew.formats.sudoku_links import link_to
from clew.sudoku import Sudoku
from clew.sudoku.generation import SudokuGenerator
from clew.sudoku.layout import usual_box


def run(values: Params) -> int:
    """Generate, and give the exit status."""
    protect(values)
    options = Options(values)
    size, box = extent("size", options.take("size", "9")), options.take("box")
    level, symmetry, seed, timeout = map(options.take, ("level", "symmetry", "seed", "timeout"))
    box, variant = box and extent("box", box), options.take("variant")
    generator = SudokuGenerator(level, size, box, symmetry, seed, timeout, variant)
    count = whole_number("--count", options.take("count", 1), 1)
    with Workers(options).executor() as executor:
        boards = generator.puzzles(count, options.take("threads", 1), executor)
        with closing(boards):
            if variant:  # A grid of text would lose its rules.
                return write_puzzles(boards, count, options, _as_document, link_to)
            return write_puzzles(boards, count, options, _as_json)


def _as_document(board: Sudoku) -> str:
    assert board.solution is not None
    return compact(
        document_of(board) | {"solution": board.solution.ravel().tolist(), "level": board.level}
    )


def _as_json(board: Sudoku) -> str:
    assert board.solution is not None
    fields = {"puzzle": board.puzzle.tolist(), "solution": board.solution.tolist()}
    box = {} if board.box == usual_box(board.side) else {"box": board.box}
    return compact(fields | {"level": board.level} | box)
