"""The requests about a Sudoku. Each brings the board: its `clues`, and the player's `entries`."""

from functools import partial

import numpy as np

from clew import sudoku
from clew.core.errors import InputError, whole_number
from clew.core.status import Status
from clew.player.wire_format import JsonObject
from clew.studio.handlers import searches, sudoku_files, sudoku_variants
from clew.studio.request import Request
from clew.studio.session import Session
from clew.sudoku import Sudoku, symbols
from clew.sudoku.board import puzzle_of
from clew.sudoku.layout import layout_of
from clew.sudoku.logic.candidates import LEVELS
from clew.sudoku.parse import checked
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.variant import PLAIN

ALPHABETS = (symbols.NUMBERS, symbols.FROM_ONE, symbols.FROM_ZERO, symbols.LETTERS)
CHOICES = {"any": ["dfs", "logic"], "all": ["dfs"], "count": ["dfs"]}
OFFER: JsonObject = {"choices": searches.offered(CHOICES), "levels": [*LEVELS]}


def packed(board: Sudoku) -> JsonObject:
    layout, clues, symbols, _ = puzzle_of(board)
    written = symbols[: board.side + 1]
    plain: JsonObject = {"side": board.side, "box": board.box, "symbols": written, "clues": clues}
    return (
        plain
        if layout.is_plain and layout.variant == PLAIN
        else plain | sudoku_variants.packed(board)
    )


def blank(session: Session, request: Request) -> JsonObject:
    layout = layout_of(whole_number("the size", request["side"], 1))
    return packed(Sudoku(Puzzle(layout, np.zeros(layout.side**2, np.uint8))))


def read(session: Session, request: Request) -> JsonObject:
    return packed(sudoku_variants.pasted(request.get("text", str)))


def generate(session: Session, request: Request) -> JsonObject:
    options = {
        "level": request["level"],
        "variant": request["variant"] or None,
        "size": request["side"],
        "timeout": searches.SEARCH_SECONDS,
    }
    return packed(sudoku.generate(**options)[0])


def check(session: Session, request: Request) -> JsonObject:
    """The cells that clash, and whether the board is solved."""
    board = _board(request, with_entries=True)
    digits, layout = puzzle_of(board).clues, puzzle_of(board).layout
    clashes = layout.clashing(digits)
    return {
        "clashes": clashes,
        "clash": layout.clash(digits),
        "isSolved": bool(digits.all() and not clashes.any()),
    }


def describe(session: Session, request: Request) -> JsonObject:
    """What the clues alone come to."""
    board = _board(request)
    answer = sudoku.solve(board, timeout=2)
    count = None if answer.status is Status.STOPPED else answer.count
    return {"count": count, "level": board.level if count == 1 else None}


def hint(session: Session, request: Request) -> JsonObject:
    board, played = _board(request), _board(request, with_entries=True)
    answer = sudoku.solve(board, timeout=searches.SEARCH_SECONDS)
    if answer and answer.count == 1 and answer.solution is not None:
        digits = puzzle_of(played).clues
        wrong = np.flatnonzero((digits > 0) & (digits != answer.solution.ravel()))
        for cell in wrong[:1].tolist():
            row, col = divmod(cell, board.side)
            entry = f"The {puzzle_of(board).symbols[digits[cell]]} in r{row + 1}c{col + 1}"
            return {"cell": cell, "text": f"{entry} is not in the solution. Rub it out first."}
    if (found := sudoku.hint(played, timeout=searches.SEARCH_SECONDS)) is None:
        raise InputError("the board is full, so there is nothing to hint at")
    row, col = found.cell
    return {"cell": row * board.side + col, "digit": found.digit, "text": found.text}


def save(session: Session, request: Request) -> str:
    board = _board(request)
    entries, marks = (request.table(name, board.side, board.side) for name in ("entries", "marks"))
    if marks.dtype != np.int32:
        raise InputError("these are not the pencil marks of a Sudoku")
    return sudoku_files.text_of(board, checked(entries.ravel(), board.side), marks.ravel())


def watch(session: Session, request: Request) -> JsonObject:
    board = _board(request)
    if clash := puzzle_of(board).layout.clash(puzzle_of(board).clues):
        raise InputError(f"there is nothing to search: {clash}")
    solve, listing = partial(sudoku.solve, board), partial(sudoku.all_solutions, board)
    verbs = searches.Verbs(solve, solve, listing, partial(sudoku.count_solutions, board))
    return searches.cached(session, searches.search(board, verbs, CHOICES, request))


def _board(request: Request, with_entries: bool = False) -> Sudoku:
    side = whole_number("the size", request["side"], 1)
    layout = sudoku_variants.layout_in(request, side)
    written = tuple(map(str, request.get("symbols", list)))
    if not any(written == alphabet[: side + 1] for alphabet in ALPHABETS):
        raise InputError("these are not the digits of a Sudoku")
    digits = request.table("clues", side, side)
    if with_entries:
        digits = np.where(digits, digits, request.table("entries", side, side))
    return Sudoku(Puzzle(layout, checked(digits.ravel(), side), written))
