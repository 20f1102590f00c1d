"""The one typeface, Noto Sans, with Latin, Greek and Cyrillic: its files, widths and letters."""

import unicodedata
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING

import pymupdf_fonts

from clew.core.errors import InputError

if TYPE_CHECKING:
    from reportlab.pdfbase.ttfonts import TTFont

CAP_HEIGHT = 0.71  # As a share of the size.
FAMILIES = "Noto Sans, Helvetica, Arial, sans-serif"  # All about as wide.


def file_of(is_bold: bool) -> BytesIO:
    return BytesIO(pymupdf_fonts.myfont("notosbo" if is_bold else "notos"))


@cache
def typeface(is_bold: bool) -> "TTFont":
    from reportlab.pdfbase.ttfonts import TTFont

    return TTFont("clew-bold" if is_bold else "clew-regular", file_of(is_bold))


def width_of(text: str, is_bold: bool = False) -> float:
    """At size 1. A letter from some other font, as in an SVG, is taken to be square."""
    widths = typeface(is_bold).face.charWidths
    return float(sum(widths.get(ord(letter), 1000) for letter in text)) / 1000


def has(letter: str) -> bool:
    return bool(typeface(False).face.charToGlyph.get(ord(letter)))


def is_control(letter: str) -> bool:
    """Whether it can be neither drawn nor kept in XML."""
    return unicodedata.category(letter) in ("Cc", "Cs") or letter in "\ufffe\uffff"


def legible(text: str) -> str:
    """The text on one line, and without control characters."""
    if text.isprintable():
        return text
    return "".join((" " if each.isspace() else "?") if is_control(each) else each for each in text)


def drawable(text: str) -> str:
    """The text with each accent joined to its letter. The font must have all that results."""
    text = unicodedata.normalize("NFC", text)
    for letter in text:
        if not has(letter):
            raise InputError(
                f"the font of PNG, GIF and PDF files has no {letter!r} (U+{ord(letter):04X}), "
                f"which is in {text!r:.60}; use another character, or write an .svg file"
            )
    return text


def shortened(text: str, room: float, is_bold: bool = False) -> str:
    """As much of the text as fits in `room` at size 1."""
    text = legible(text[: int(6 * room) + 2])  # No letter is narrower than a sixth.
    if width_of(text, is_bold) <= room:
        return text
    while text and width_of(text + "…", is_bold) > room:
        text = text[:-1]
    return text + "…"
