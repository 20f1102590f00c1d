"""Pages of paper: a heading, figures and a page number on each, and a book's answers at the back.

A page is as large as its trim size, in pixels. Nothing lies outside its margins.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from clew.core.errors import InputError
from clew.core.scene import FLOOR_SHADE, WALL_SHADE, content_of
from clew.draw.compose import boxes, front_matter, layout, pagination
from clew.draw.compose.boxes import LayoutBox
from clew.draw.compose.figures import Figure, figure_of, figures_of
from clew.draw.compose.pagination import GAP, PIXELS_A_POINT, Room, Sheet, item_of
from clew.draw.compose.press import Press, is_recto
from clew.draw.compose.request import SaveRequest, is_problem
from clew.draw.paint import ink
from clew.draw.paint.primitives import Page

# In pixels.
OVERHANG = 3  # A wall sticks out of its board.
FOOT = 52
SMALL_PRINT = 18
LARGEST_CELL = 130
SMALLEST_BODY = 120

MOST_STATES = 1000  # Of a solution that may run over several pages.
STATES_A_PAGE = 60


class Part(NamedTuple):
    """Pages under one heading."""

    name: str
    head: LayoutBox
    sheets: list[Sheet]
    figure: Callable[[int], Figure]  # By an item's number. Each is made only as it is drawn.
    refers_to: str = ""  # What an item's page in the other half of the book holds.


def pages(request: SaveRequest) -> Iterator[Page]:
    """All is laid out, and whatever does not fit is refused, before the first is drawn."""
    press, room = request.press, _room(request.press)
    parts = _book(request) if request.is_list else [_solutions(request)]
    before = front_matter.page_count(request, room)
    firsts = [*accumulate((len(part.sheets) for part in parts), initial=before + 1)]
    numbered = [
        (number, part, sheet)
        for part, first in zip(parts, firsts, strict=False)
        for number, sheet in enumerate(part.sheets, first)
    ]
    page_of = {
        (part.refers_to, item.number): number
        for number, part, sheet in numbered
        for item in sheet.items
    }
    contents = [(part.name, first) for part, first in zip(parts, firsts, strict=False)]
    for number, body in enumerate(front_matter.pages(request, contents, room), 1):
        yield _on_paper(press, number, body)
    for number, part, sheet in numbered:
        other = "answer" if part.refers_to == "puzzle" else "puzzle"
        targets = [page_of.get((other, item.number)) for item in sheet.items]
        yield _on_paper(press, number, _body(press, part, sheet, targets, number))


def _book(request: SaveRequest) -> list[Part]:
    press, per_page = request.press, request.per_page or 1

    def puzzle(number: int, is_captioned: bool = True) -> Figure:
        return figure_of(request.entries[number - 1][0], None, str(number), 1, is_captioned)

    items = [item_of(n, puzzle(n, False)) for n in range(1, len(request.entries) + 1)]
    sections = request.sections or (("Puzzles", len(items)),)
    bounds, parts = pairwise(accumulate((count for _, count in sections), initial=0)), []
    entries = [entry.answered() for entry in request.entries] if request.book.has_solutions else []
    has_answers = any(result is not None for _, result in entries)
    for (name, _), (first, end) in zip(sections, bounds, strict=True):
        head = partial(_head, request, name if request.sections or has_answers else "")
        sheets = pagination.puzzle_sheets(items[first:end], per_page)
        for sheet in sheets:
            pagination.require_fit(sheet, press, partial(_room_under, head))
        parts.append(Part(name, head(press), sheets, puzzle, "answer"))
    if not has_answers:
        return parts

    def answer(number: int) -> Figure:
        return figure_of(*entries[number - 1], str(number), STATES_A_PAGE)

    answered = [
        item_of(item.number, answer(item.number)) if is_problem(subject) else item
        for item, (subject, result) in zip(items, entries, strict=True)
        if result is not None
    ]
    head = partial(_head, request, "Answers")
    sheets = [*pagination.answer_sheets(answered, per_page, _room_under(head, press))]
    return [*parts, Part("Answers", head(press), sheets, answer, "puzzle")]


def _solutions(request: SaveRequest) -> Part:
    figures = [
        figure._replace(panels=figure.panels[first : first + STATES_A_PAGE])
        for figure in figures_of(request, MOST_STATES, is_captioned=True)
        for first in range(0, len(figure.panels), STATES_A_PAGE)
    ]
    items = [item_of(number, figure) for number, figure in enumerate(figures, 1)]
    press, head = request.press, partial(_head, request, "")
    if any(item.is_whole_page for item in items):
        request.refuse_per_page("solutions that take a page each")
        sheets = pagination.puzzle_sheets(items, 1)
    else:
        usual = next(pagination.answer_sheets(items, 1, _room_under(head, press))).items
        sheets = pagination.puzzle_sheets(items, request.per_page or len(usual))
    for sheet in sheets:
        sized = [item if press.is_for_printer else item._replace(least=0) for item in sheet.items]
        pagination.require_fit(Sheet(sized, sheet.places), press, partial(_room_under, head))
    return Part("", head(press), sheets, lambda number: figures[number - 1])


def _room(press: Press) -> Room:
    width, height = (side * PIXELS_A_POINT - 2 * OVERHANG for side in press.room)
    return width, height


def _room_under(head: Callable[[Press], LayoutBox], press: Press) -> Room:
    """That of a page's figures."""
    width, height = _room(press)
    if (height := height - head(press).height - FOOT) < SMALLEST_BODY:
        raise InputError("the heading leaves no room on the page; shorten it, or use larger paper")
    return width, height


def _on_paper(press: Press, number: int, body: LayoutBox) -> Page:
    left, top = press.margin + press.gutter * is_recto(number), press.margin
    width, height = (side * PIXELS_A_POINT for side in press.trim)
    corner = left * PIXELS_A_POINT + OVERHANG, top * PIXELS_A_POINT + OVERHANG
    return Page(width, height, body.primitives_at(*corner))


def _body(
    press: Press, part: Part, sheet: Sheet, targets: Sequence[int | None], number: int
) -> LayoutBox:
    """`targets` has the page that each figure refers to."""
    room = width, height = _room_under(lambda _: part.head, press)
    columns = pagination.columns_of(sheet, room)
    slot, slots = pagination.slot_of(sheet.places, columns, room), []
    are_alike = len({item.shape for item in sheet.items}) == 1  # Or else their tops are level.
    for item, page in zip(sheet.items, targets, strict=True):
        asides = [f"{part.refers_to} on page {page}", f"page {page}", f"p. {page}"] if page else []
        figure = part.figure(item.number)
        box = layout.fitted(figure, *slot, LARGEST_CELL, asides)
        box = _faded(box) if press.ink == "black" and _is_solved_maze(figure) else box
        slots.append(boxes.within(box, *slot, down=0.25 * are_alike))
    figures = boxes.table(slots, columns, GAP)
    across = float(is_recto(number)) if press.gutter else 0.5  # In a bound book, at the open edge.
    foot = boxes.within(boxes.words(str(number), SMALL_PRINT), width, FOOT, 1, across)
    return boxes.stack(part.head, figures, boxes.space(height - figures.height), foot)


def _is_solved_maze(figure: Figure) -> bool:
    """Where there is terrain, grey walls would pass for it."""
    content = content_of(figure.panels[0].scene)
    is_plain = content.shades is None or np.isin(content.shades, (FLOOR_SHADE, WALL_SHADE)).all()
    return bool(is_plain) and any(
        (shape.kind, shape.role) == ("line", "path") for shape in content.shapes
    )


def _faded(box: LayoutBox) -> LayoutBox:
    return box._replace(primitives_at=lambda x, y: ink.faded(box.primitives_at(x, y)))


def _head(request: SaveRequest, section: str, press: Press) -> LayoutBox:
    """With sections, each is a heading with the title beside it. Without, the title leads."""
    main, aside = (section, request.title) if request.sections else (request.title, section)
    if not (main or aside):
        return boxes.space(0)
    width, _ = _room(press)
    note = boxes.words(aside if main else "", SMALL_PRINT, width / 2)
    name = boxes.title(main or aside, width - note.width - SMALL_PRINT)
    note = boxes.stack(boxes.space(max(min(name.height, 48) * 2 / 3 - SMALL_PRINT, 0)), note)
    line = boxes.beside(name, boxes.space(0, width - name.width - note.width), note)
    return boxes.stack(line, boxes.space(2), boxes.rule(width), boxes.space(GAP - 4))
