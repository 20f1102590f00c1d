"""Reading Sudokus from text, which holds either a puzzle on each line or grids of rows."""

from clew.sudoku.text.entries import Entry, Run
from clew.sudoku.text.reading import looks_like_sudoku, read_text
from clew.text.lines import Fault

__all__ = ["Entry", "Fault", "Run", "looks_like_sudoku", "read_text"]
