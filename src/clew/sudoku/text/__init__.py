"""Reading Sudokus from text, which holds either a puzzle on each line or grids of rows."""

from clew.sudoku.text.detect import looks_like_sudoku, read_text
from clew.sudoku.text.records import Entry, PuzzleBlock
from clew.text.lines import Fault

__all__ = ["Entry", "Fault", "PuzzleBlock", "looks_like_sudoku", "read_text"]
