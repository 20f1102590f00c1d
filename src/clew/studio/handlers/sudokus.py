"""The requests about a Sudoku. Each brings the board: its `clues`, and the player's `entries`."""

from contextlib import suppress
from functools import partial

import numpy as np

from clew import sudoku
from clew.core.errors import InputError, Stopped, whole_number
from clew.core.status import Status
from clew.native.arrays import Ints
from clew.player.wire_format import JsonObject
from clew.search.problem.interfaces import bits
from clew.studio.handlers import searches, sudoku_files, sudoku_variants
from clew.studio.request import Request
from clew.studio.session import Session
from clew.sudoku import Sudoku, symbols
from clew.sudoku.board import puzzle_of
from clew.sudoku.layout import layout_of
from clew.sudoku.logic.candidates import LEVELS
from clew.sudoku.logic.hints import picture_of
from clew.sudoku.logic.marks import geometry_of
from clew.sudoku.logic.picture import StepPicture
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
    if count != 1:
        return {"count": count, "level": None, "rating": None}
    rating = None
    with suppress(Stopped):
        rating = sudoku.rate(board, timeout=2)
    return {"count": count, "level": board.level, "rating": rating}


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
    marks = _marks(request, board.side)[:, :, None] >> np.arange(board.side) & 1 == 1
    found = sudoku.hint(played, candidates=marks, timeout=searches.SEARCH_SECONDS)
    if found is None:
        raise InputError("the board is full, so there is nothing to hint at")
    cell = found.cell and found.cell[0] * board.side + found.cell[1]
    step = {"cell": cell, "digit": found.digit, "isMistake": found.technique == "mistake"}
    return {"text": found.text, **step, "picture": _packed_picture(picture_of(found))}


def _packed_picture(picture: StepPicture) -> JsonObject:
    """Each cell's marks as bits, by their role; the cells to shade; and the links."""
    geometry = geometry_of(picture.board.layout)
    by_role = {
        role: geometry.to_array(held).astype(np.int32) for role, held in picture.roles().items()
    }
    links = [[*tail, *head, is_strong] for tail, head, is_strong in picture.links()]
    return {"marks": by_role, "cells": [*bits(picture.diagram.cells)], "links": links}


def save(session: Session, request: Request) -> str:
    board = _board(request)
    entries, marks = request.table("entries", board.side, board.side), _marks(request, board.side)
    return sudoku_files.text_of(board, checked(entries.ravel(), board.side), marks.ravel())


def watch(session: Session, request: Request) -> JsonObject:
    board = _board(request)
    if clash := puzzle_of(board).layout.clash(puzzle_of(board).clues):
        raise InputError(f"there is nothing to search: {clash}")
    solve, listing = partial(sudoku.solve, board), partial(sudoku.all_solutions, board)
    verbs = searches.Verbs(solve, solve, listing, partial(sudoku.count_solutions, board))
    return searches.cached(session, searches.search(board, verbs, CHOICES, request))


def _marks(request: Request, side: int) -> Ints:
    if (marks := request.table("marks", side, side)).dtype != np.int32:
        raise InputError("these are not the pencil marks of a Sudoku")
    return marks.astype(np.int64)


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
