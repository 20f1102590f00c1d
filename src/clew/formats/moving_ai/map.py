"""Moving AI `.map` files: a header, then a character for each cell."""

import re
from collections.abc import Iterator

import numpy as np

from clew.formats.source import Source
from clew.grid.grid import Grid, model_of
from clew.grid.model.validate import check_size
from clew.text.lines import Line

GROUND = ".GSgs"  # S is swamp, which is entered from ground.
BLOCKED = "@OTotWw"
WATER = "Ww"  # A wall from the ground, but it may be crossed by a unit that is on it.
_PADDING = ' \t,;"'  # A spreadsheet's too.
_UNKNOWN_SYMBOL = re.compile(f"[^{GROUND}{BLOCKED}]")
_IS_BLOCKED, _IS_WATER = (
    bytes(chr(code) in kind for code in range(256)) for kind in (BLOCKED, WATER)
)


def recognizes(source: Source) -> bool:
    return source.starts_like(r'^[ \t"]*type\W+octile\b') or all(
        source.starts_like(pattern) for pattern in (r"^[ \t]*height\W+\d", r"^[ \t]*map[ \t]*$")
    )


def read(source: Source, diagonal: bool = True, cut_corners: bool = False) -> Grid:
    stripped = (Line(number, text.strip(_PADDING)) for number, text in source.lines())
    lines = (line for line in stripped if line.text)
    height, width = _read_header(source, lines)
    if height * width > len(source.data):
        raise source.fault(f"it is cut short: it is too small for {height} rows of {width} cells")
    cells = bytearray()
    for number, text in lines:
        if len(cells) == height * width:
            raise source.fault(f"there are more rows than the header's height of {height}", number)
        if len(text) != width:
            raise source.fault(f"the row has {len(text)} cells, but the width is {width}", number)
        if unknown := _UNKNOWN_SYMBOL.search(text):
            raise source.fault(
                f"{unknown[0]!r} in column {unknown.start()} is none of . G S @ O T W", number
            )
        cells += text.encode()
    if len(cells) < height * width:
        raise source.fault(f"it is cut short, with {len(cells) // width} of its {height} rows")
    walls = np.frombuffer(cells.translate(_IS_BLOCKED), np.bool_).reshape(height, width)
    grid = Grid(walls, diagonal=diagonal, cut_corners=cut_corners)
    grid.legend = "Moving AI map: @, O and T are walls"
    if any(ord(symbol) in cells for symbol in WATER):
        model_of(grid).add_water(
            np.frombuffer(cells.translate(_IS_WATER), np.bool_).reshape(height, width)
        )
        grid.legend += ", and W is water, which a route neither enters nor leaves"
    return grid


def _read_header(source: Source, lines: Iterator[Line]) -> tuple[int, int]:
    sizes: dict[str, int] = {}
    for number, text in lines:
        if text.lower() == "map":
            break
        if entry := re.fullmatch(r"(height|width)[\s:=,;]+(.*)", text.lower()):
            if not re.fullmatch(r"0*[1-9][0-9]{0,30}", entry[2]):
                raise source.fault(f"the {entry[1]} must be a whole number above 0", number)
            sizes[entry[1]] = int(entry[2].lstrip("0"))
    else:
        raise source.fault("the header of a Moving AI map must end with the line 'map'")
    if missing := {"height", "width"} - sizes.keys():
        raise source.fault(f"the header gives no {min(missing)}", number)
    with source.locate_errors():
        check_size(sizes["height"], sizes["width"])
    return sizes["height"], sizes["width"]
