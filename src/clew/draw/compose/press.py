"""How a PDF is to be printed: its paper, margins, ink and fonts. Lengths are in points."""

import re
from typing import NamedTuple

from clew.core.errors import InputError
from clew.draw.paint.font import BUILT_IN, Family

UNITS = {"in": 72.0, "mm": 72 / 25.4, "cm": 72 / 2.54, "pt": 1.0}
PAPERS = {
    "a3": (841.89, 1190.551),
    "a4": (595.276, 841.89),
    "a5": (419.528, 595.276),
    "a6": (297.638, 419.528),
    "letter": (612.0, 792.0),
    "legal": (612.0, 1008.0),
}
INKS = ("color", "black")
SHORTEST_SIDE, LONGEST_SIDE = 3 * 72, 200 * 72  # PDF allows no longer.
USUAL_MARGIN = 48.0

_NUMBER, _UNIT = r"\s*(\d{1,6}(?:\.\d{0,12})?|\.\d{1,12})\s*", f"({'|'.join(UNITS)})"


class Press(NamedTuple):
    trim: tuple[float, float] = PAPERS["a4"]  # The width and height of a page once it is cut.
    own_margin: float | None = None
    gutter: float = 0.0  # Added to the margin at the spine.
    bleed: float = 0.0  # Beyond the three edges that are cut.
    ink: str = "color"
    fonts: Family = BUILT_IN
    is_for_printer: bool = False  # Then no line is too thin, and no puzzle too dense.

    @property
    def margin(self) -> float:
        if self.own_margin is not None:
            return self.own_margin
        return max(min(USUAL_MARGIN, self.trim[0] / 12), 27)

    @property
    def room(self) -> tuple[float, float]:
        """The width and height within the margins."""
        return self.trim[0] - 2 * self.margin - self.gutter, self.trim[1] - 2 * self.margin


def is_recto(number: int) -> bool:
    """Whether a page lies on the right, with the spine on its left."""
    return number % 2 == 1


def length_of(name: str, text: object) -> float:
    if type(text) in (int, float, str) and text in (0, "0"):
        return 0.0
    if isinstance(text, str) and (found := re.fullmatch(_NUMBER + _UNIT, text.lower().strip())):
        return float(found[1]) * UNITS[found[2]]
    raise InputError(
        f"{name} needs a length with its unit (in, mm, cm or pt), such as 0.5in, not {text!r:.40}"
    )


def trim_of(name: str, paper: object) -> tuple[float, float]:
    text = paper.lower().strip() if isinstance(paper, str) else ""
    if text in PAPERS:
        return PAPERS[text]
    if not (size := re.fullmatch(f"{_NUMBER}{_UNIT}?\\s*[x\u00d7]{_NUMBER}{_UNIT}", text)):
        raise InputError(
            f"{name} must be one of {', '.join(PAPERS)}, or a width and height such as 6x9in or "
            f"148x210mm, not {paper!r:.40}"
        )
    trim = float(size[1]) * UNITS[size[2] or size[4]], float(size[3]) * UNITS[size[4]]
    if min(trim) < SHORTEST_SIDE or max(trim) > LONGEST_SIDE:
        raise InputError(f"each side of {name} must be from 3 to 200 inches, not as in {text}")
    return trim
