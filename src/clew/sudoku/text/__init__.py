"""Reading Sudokus from text, which holds either a puzzle on each line or grids of rows."""

from clew.sudoku.text.entries import Entry, Fault, Run
from clew.sudoku.text.reading import looks_like_sudoku, read_text

__all__ = ["Entry", "Fault", "Run", "looks_like_sudoku", "read_text"]
