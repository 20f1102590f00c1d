"""The pages before a book's puzzles: its title, and its contents. Lengths are in pixels."""

import math
from collections.abc import Sequence

from clew.draw.compose import boxes
from clew.draw.compose.boxes import LayoutBox
from clew.draw.compose.pagination import Room
from clew.draw.compose.request import SaveRequest

ENTRY, ROW = 24, 52  # The size of the type in the contents, and the height of a line.
HEAD = 130


def page_count(request: SaveRequest, room: Room) -> int:
    """It is even, so that the puzzles begin on a right-hand page."""
    if not request.book.has_title_page:
        return 0
    lines = len(request.sections) + 1 if request.sections else 0
    return 2 * math.ceil((1 + math.ceil(lines / _rows(room))) / 2)


def pages(request: SaveRequest, contents: Sequence[tuple[str, int]], room: Room) -> list[LayoutBox]:
    """`contents` has each heading and its page."""
    count, rows = page_count(request, room), _rows(room)
    firsts = range(0, len(contents) if request.sections else 0, rows)
    lists = [_contents(contents[first : first + rows], room[0]) for first in firsts]
    return [_title_page(request, room), *lists, *[boxes.space(0)] * count][:count] if count else []


def _rows(room: Room) -> int:
    return max(int((room[1] - HEAD) // ROW), 1)


def _title_page(request: SaveRequest, room: Room) -> LayoutBox:
    """A long title is set smaller, until all of it fits."""
    (width, height), book = room, request.book
    size = width / 8
    while True:
        parts = [
            boxes.paragraph(request.title, size, width, is_bold=True),
            boxes.space(size / 2),
            boxes.rule(width / 4, 3) if book.subtitle or book.author else boxes.space(0),
            boxes.space(size / 2),
            boxes.paragraph(book.subtitle, size * 0.42, width),
            boxes.space(size * 1.5),
            boxes.paragraph(book.author, size * 0.36, width, is_bold=True),
        ]
        block = boxes.stack(*parts, align=0.5)
        longest = max(boxes.words(word, size, is_bold=True).width for word in request.title.split())
        if block.height <= 0.8 * height and (longest <= width or size < ENTRY):
            return boxes.within(block, width, height, down=0.35)
        size *= 0.9


def _contents(entries: Sequence[tuple[str, int]], width: float) -> LayoutBox:
    def line(heading: str, page: int) -> LayoutBox:
        number = boxes.words(str(page), ENTRY)
        name = boxes.words(heading, ENTRY, width - number.width - 2 * ENTRY, is_bold=True)
        leader = boxes.rule(width - name.width - number.width - ENTRY)
        leader = boxes.stack(boxes.space(ENTRY - 1), leader, boxes.space(ROW - ENTRY - 1))
        return boxes.beside(name, boxes.within(leader, leader.width + ENTRY, leader.height), number)

    heading = boxes.title("Contents", width)
    lines = (line(*entry) for entry in entries)
    return boxes.stack(heading, boxes.space(HEAD / 1.5 - heading.height), *lines)
