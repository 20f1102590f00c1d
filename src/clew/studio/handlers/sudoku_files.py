"""A Sudoku that is being played, in f-puzzles JSON. `clew.load` reads only the clues of that."""

import json

import numpy as np

from clew.core.errors import InputError
from clew.formats.json_forms import documents
from clew.formats.json_forms.fields import Fields
from clew.formats.source import Source
from clew.native.arrays import Numbers
from clew.sudoku import Sudoku
from clew.sudoku.board import puzzle_of

MARKS = "centerPencilMarks"


def text_of(board: Sudoku, entries: Numbers, marks: Numbers) -> str:
    """`marks` has a bit for each digit that is pencilled in a cell."""
    if entries.any() and not (
        puzzle_of(board).clues.any() or puzzle_of(board).layout.variant.markings
    ):
        raise InputError("a Sudoku with entries needs a clue too; choose Edit the clues")
    document = json.loads(documents.dumps(board))
    cells = [cell for row in document["grid"] for cell in row]
    for cell, entry, bits in zip(cells, entries.tolist(), marks.tolist(), strict=True):
        if entry:
            cell.setdefault("value", entry)
        if bits:
            cell[MARKS] = [bit + 1 for bit in range(board.side) if bits >> bit & 1]
    return json.dumps(document, separators=(",", ":")) + "\n"


def progress_in(source: Source) -> dict[str, Numbers]:
    """The `entries` and `marks` of a file that has been read as one Sudoku."""
    document = documents.parsed(source)
    first = document[0] if isinstance(document, list) else document
    rows = Fields(first, "it").take("grid", list)
    cells, digits = [cell for row in rows for cell in row], range(1, len(rows) + 1)
    entries, marks = np.zeros(len(cells), np.uint8), np.zeros(len(cells), np.int32)
    for index, cell in enumerate(cells):
        if not cell.get("given") and cell.get("value") in digits:
            entries[index] = cell["value"]
        if isinstance(pencilled := cell.get(MARKS), list):
            marks[index] = sum(1 << digit - 1 for digit in digits if digit in pencilled)
    return {"entries": entries, "marks": marks}
