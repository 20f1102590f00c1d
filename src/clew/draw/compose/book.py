"""Pages of paper: a title, figures and a page number on each, and a book's answers at the back."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import NamedTuple

from clew.draw.compose import boxes, layout
from clew.draw.compose.figures import Figure, figure_of, figures_of
from clew.draw.compose.request import PAPERS, SaveRequest
from clew.draw.paint.palette import HAIRLINE
from clew.draw.paint.primitives import Page, box

# In pixels, of which there are two to a point.
PIXELS_A_POINT = 2
MARGIN = 96
GAP = 48
FOOT = 56
SMALL_PRINT = 18
LARGEST_CELL = 130

MOST_STATES = 1000  # Of a solution that may run over several pages.
STATES_A_PAGE = 60


class Section(NamedTuple):
    name: str
    figures: Iterable[Figure]
    per_page: int
    asides: Iterable[str] = ()  # For each figure, a few words after its heading.


def pages(request: SaveRequest) -> Iterator[Page]:
    numbers = count(1)
    for section in _book(request) if request.is_list else [_solutions(request)]:
        figures, asides = iter(section.figures), iter(section.asides)
        while some := [(each, next(asides, "")) for each in islice(figures, section.per_page)]:
            yield _page(request, section, some, next(numbers))


def _book(request: SaveRequest) -> list[Section]:
    entries, per_page = [entry.answered() for entry in request.entries], request.per_page or 1
    puzzles = (figure_of(subject, None, str(n)) for n, (subject, _) in enumerate(entries, 1))
    answers = (
        figure_of(subject, result, str(number), STATES_A_PAGE)
        for number, (subject, result) in enumerate(entries, 1)
        if result is not None
    )
    if (first := next(answers, None)) is None:
        return [Section("", puzzles, per_page)]
    answers_a_page = _answers_a_page(first, per_page)
    before, places = math.ceil(len(entries) / per_page), count()
    asides = (
        "" if result is None else f"answer on page {before + next(places) // answers_a_page + 1}"
        for _, result in entries
    )
    return [
        Section("Puzzles", puzzles, per_page, asides),
        Section("Answers", chain([first], answers), answers_a_page),
    ]


def _answers_a_page(answer: Figure, per_page: int) -> int:
    """Answers are only read, never written on, so they may be smaller than their puzzles."""
    if len(answer.panels) > 1:
        return 1
    side = max(answer.shape)
    return max(per_page, 6 if side <= 20 else 4 if side <= 50 else 1)


def _solutions(request: SaveRequest) -> Section:
    parts = [
        figure._replace(panels=figure.panels[first : first + STATES_A_PAGE])
        for figure in figures_of(request, MOST_STATES, is_captioned=True)
        for first in range(0, len(figure.panels), STATES_A_PAGE)
    ]
    if any(len(part.panels) > 1 for part in parts):
        request.refuse_per_page("solutions that take a page each")
        return Section("", parts, 1)
    return Section("", parts, request.per_page or min(_answers_a_page(parts[0], 1), len(parts)))


def _page(
    request: SaveRequest, section: Section, some: list[tuple[Figure, str]], number: int
) -> Page:
    page_width, page_height = (side * PIXELS_A_POINT for side in PAPERS[request.paper])
    width = page_width - 2 * MARGIN
    head = _head(request.title, section.name, width)
    height = page_height - 2 * MARGIN - head.height - FOOT
    rows, cols = some[0][0].shape
    extra = layout.HEADING_ROOM
    _, columns = layout.best_fit(section.per_page, (cols, rows), (width, height), GAP, extra)
    slot = (width + GAP) / columns - GAP, (height + GAP) / -(-section.per_page // columns) - GAP
    slots = [
        boxes.within(layout.fitted(figure, *slot, LARGEST_CELL, aside), *slot, down=0.25)
        for figure, aside in some
    ]
    body = boxes.table(slots, columns, GAP)
    foot = boxes.within(boxes.words(str(number), SMALL_PRINT), width, FOOT + SMALL_PRINT, down=1)
    sheet = boxes.stack(head, body, boxes.space(height - body.height), foot)
    return Page(page_width, page_height, sheet.primitives_at(MARGIN, MARGIN))


def _head(title: str, section: str, width: float) -> boxes.LayoutBox:
    if not (title or section):
        return boxes.space(0)
    note = boxes.words(section if title else "", SMALL_PRINT)
    name = boxes.title(title or section, width - note.width - SMALL_PRINT)
    note = boxes.stack(boxes.space(max(min(name.height, 48) * 2 / 3 - SMALL_PRINT, 0)), note)
    line = boxes.beside(name, boxes.space(0, width - name.width - note.width), note)
    rule = boxes.LayoutBox(width, GAP * 0.75, lambda x, y: [box(x, y + 2, width, 1.5, HAIRLINE)])
    return boxes.stack(line, rule)
