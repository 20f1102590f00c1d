"""Which puzzles and answers go on which page, and whether they fit there. Lengths are in pixels."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from clew.core.errors import InputError
from clew.core.scene import Scene, content_of
from clew.draw.compose import layout
from clew.draw.compose.figures import Figure
from clew.draw.compose.press import LONGEST_SIDE, UNITS, Press
from clew.draw.paint.wall_grid import solid_walls_in

PIXELS_A_POINT = 2
MILLIMETRE = UNITS["mm"] * PIXELS_A_POINT
THINNEST_LINE = 0.75 * PIXELS_A_POINT
SMALLEST_CORRIDOR = 1.5 * MILLIMETRE  # A pencil's line fits between the walls.
SMALLEST_LETTERED = 3 * MILLIMETRE  # Its digits are 5 points.
SMALLEST_NOTE = 4 * PIXELS_A_POINT  # Such as the total of a cage.
GAP = 36
ANSWERS_A_PAGE = (6, 4, 2, 1)
SMALL_SIDE = 25  # Cells. Larger answers go at most four to a page.

Room = tuple[float, float]  # A width and a height.


class Item(NamedTuple):
    """What there is to know of a figure, before it is drawn."""

    number: int
    shape: tuple[float, float]  # Its height and width, in cells.
    least: float  # The smallest that a cell may be. With 0, any size will do.
    size: tuple[int, ...]  # As its maker would give it: rows and columns, or rings.
    is_whole_page: bool


class Sheet(NamedTuple):
    """The figures of one page, which has so many places for them."""

    items: Sequence[Item]
    places: int


def item_of(number: int, figure: Figure) -> Item:
    scene, is_series = figure.panels[0].scene, len(figure.panels) > 1
    size: tuple[int, ...] = scene.rows, scene.cols
    if tiling := content_of(scene).tiling:
        size = (tiling.rows,) if tiling.shape == "round" else (tiling.rows, tiling.cols)
    return Item(number, figure.shape, 0 if is_series else _least_cell(scene), size, is_series)


def _least_cell(scene: Scene) -> float:
    content = content_of(scene)
    if content.backdrop is not None:  # A picture is resampled by the printer.
        return 0
    if notes := [shape.size for shape in content.shapes if shape.kind == "note" and shape.text]:
        return max(SMALLEST_LETTERED, SMALLEST_NOTE / min(notes))
    if any(shape.text and shape.role not in ("start", "goal") for shape in content.shapes):
        return SMALLEST_LETTERED
    return SMALLEST_CORRIDOR if solid_walls_in(scene) else THINNEST_LINE


def slot_of(places: int, columns: int, room: Room) -> Room:
    return (room[0] + GAP) / columns - GAP, (room[1] + GAP) / math.ceil(places / columns) - GAP


def columns_of(sheet: Sheet, room: Room) -> int:
    """Those that cover most of the page with every figure legible, or else come nearest to it."""

    def merit(columns: int) -> tuple[float, float]:
        slot = slot_of(sheet.places, columns, room)
        cells = [(item, _cell(item, slot)) for item in sheet.items]
        legibility = min(cell / item.least if item.least else cell > 0 for item, cell in cells)
        return min(legibility, 1), sum(math.prod(item.shape) * cell**2 for item, cell in cells)

    return max(range(1, sheet.places + 1), key=merit)


def _cell(item: Item, slot: Room) -> float:
    return min(slot[0] / item.shape[1], (slot[1] - layout.HEADING_ROOM) / item.shape[0])


def _misfit(sheet: Sheet, room: Room) -> tuple[Item, float] | None:
    """The first figure that is too dense, and the size that its cells would be."""
    slot = slot_of(sheet.places, columns_of(sheet, room), room)
    cells = ((item, _cell(item, slot)) for item in sheet.items)
    return next(((item, cell) for item, cell in cells if cell < max(item.least, 1e-9)), None)


def puzzle_sheets(items: Sequence[Item], per_page: int) -> list[Sheet]:
    return [Sheet(items[at : at + per_page], per_page) for at in range(0, len(items), per_page)]


def answer_sheets(items: Sequence[Item], per_page: int, room: Room) -> Iterator[Sheet]:
    """Answers are only read, never written on, so they go as many to a page as stay legible."""
    first = 0
    while first < len(items):
        sheet = Sheet(items[first : first + 1], 1)
        for places in sorted({per_page, *(n for n in ANSWERS_A_PAGE if n > per_page)}):
            for count in range(len(sheet.items) + 1, places + 1):
                trial = Sheet(items[first : first + count], places)
                most = min(_most_a_page(item, per_page) for item in trial.items)
                if places > most or _misfit(trial, room):
                    break
                sheet = trial
        yield sheet
        first += len(sheet.items)


def _most_a_page(item: Item, per_page: int) -> int:
    usual = 4 if max(item.shape) > SMALL_SIDE else 6
    return 1 if item.is_whole_page else max(usual, per_page)


def require_fit(sheet: Sheet, press: Press, room_on: Callable[[Press], Room]) -> None:
    """Refuse a figure that is too dense, with the puzzle and the paper that would do."""
    if not (misfit := _misfit(sheet, room := room_on(press))):
        return
    item, cell = misfit
    remedies = []
    share = cell / item.least if item.least else 0
    is_exact = item.size == item.shape  # Otherwise its scene is rounded up to whole cells.
    smaller = [int(side * (share - (not is_exact) / min(item.shape))) for side in item.size]
    if min(smaller) > 1:
        remedies.append(f"at most {_in_words(smaller)}")
    fewer = (n for n in range(sheet.places - 1, 0, -1) if not _misfit(Sheet([item], n), room))
    if places := next(fewer, 0):
        remedies.append(f"at most {places} to a page")
    for quarters in range(math.ceil(press.trim[0] / 18), LONGEST_SIDE // 18):
        width, height = 18 * quarters, 18 * math.ceil(quarters * press.trim[1] / press.trim[0])
        if height <= LONGEST_SIDE and not _misfit(
            sheet, room_on(press._replace(trim=(width, height)))
        ):
            remedies.append(f"paper of {width / 72:g}x{height / 72:g}in")
            break
    raise InputError(
        f"puzzle {item.number}, of {_in_words(item.size)}, is too dense for its page: a cell would "
        f"be {max(math.floor(cell / MILLIMETRE * 100), 0) / 100:g} mm, and needs "
        f"{item.least / MILLIMETRE:.2g} mm. What would fit: "
        + ("; or ".join(remedies) or "only a smaller puzzle")
    )


def _in_words(size: Sequence[int]) -> str:
    return f"{size[0]} rings" if len(size) == 1 else f"{size[0]} x {size[1]} cells"
