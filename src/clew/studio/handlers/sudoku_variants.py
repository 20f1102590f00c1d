"""A variant in the page. It keeps the rules as an f-puzzles document, and sends that back."""

import json
from functools import lru_cache

import numpy as np

from clew.core.errors import InputError
from clew.formats import registry, sudoku_links
from clew.formats.json_forms import fpuzzles
from clew.formats.json_forms.fields import Fields
from clew.formats.source import Source
from clew.player.scene_payload import packed_shape
from clew.player.wire_format import JsonObject
from clew.studio.request import Request
from clew.sudoku import Sudoku, drawing, render
from clew.sudoku.board import Sudokus, puzzle_of
from clew.sudoku.layout import Layout, layout_of
from clew.sudoku.puzzle import Puzzle


def packed(board: Sudoku) -> JsonObject:
    layout, clues, *_ = puzzle_of(board)
    areas, shaded = render.areas_of(layout)
    document = fpuzzles.document_of(Sudoku(Puzzle(layout, np.zeros_like(clues))))
    shapes = [
        packed_shape(each) | {"points": each.points.round(3).ravel().tolist()}
        for each in drawing.shapes_of(layout)
    ]
    variant: JsonObject = {
        "document": json.dumps(document, separators=(",", ":")),
        "areas": areas.tolist(),
        "shaded": shaded,
        "shapes": shapes,
        "margin": drawing.margin_of(layout),
        "rules": board.rules,
        "ruleset": board.ruleset,
    }
    return {"variant": variant}


def layout_in(request: Request, side: int) -> Layout:
    if request["variant"] is None:
        return layout_of(side, request["box"])
    layout = _layout_of(Request(request["variant"]).get("document", str))
    if layout.side != side:
        raise InputError("these rules are for a board of another size")
    return layout


@lru_cache(maxsize=8)
def _layout_of(document: str) -> Layout:
    try:
        parsed = json.loads(document)
    except (ValueError, RecursionError):
        raise InputError("these are not the rules of a Sudoku") from None
    return puzzle_of(fpuzzles.board_of(Fields(parsed, "the rules"))).layout


def pasted(text: str) -> Sudoku:
    """Plain text, a link, a killer string or f-puzzles JSON."""
    source = Source("the text", [text.encode(errors="replace")])
    is_stored = text.lstrip().startswith("{") and '"grid"' in text
    is_link = sudoku_links.holds_any(text) and sudoku_links.recognizes(source)
    if (is_stored or is_link) and isinstance(boards := registry.read(source), Sudokus):
        return Sudoku(boards)
    return Sudoku(text)
