"""The options of a PDF, checked."""

import os
from collections.abc import Callable, Mapping

from clew.core.errors import InputError, one_of, whole_number
from clew.core.files import read_bytes
from clew.draw.compose.press import INKS, Press, length_of, trim_of
from clew.draw.compose.request import BookOptions
from clew.draw.paint import font

LONGEST_TITLE = 200
MOST_PER_PAGE = 24
SMALLEST_ROOM = 108  # Points, as is the next.
WIDEST_BLEED = 72
OF_PRINTERS = ("margin", "gutter", "bleed", "ink", "font", "bold_font")
OF_BOOKS = ("subtitle", "author", "title_page", "solutions")

Given = Mapping[str, object]
Spell = Callable[[str], str]  # Gives the name of an option as its user knows it.


def press_of(given: Given, spell: Spell) -> Press:
    paper = given.get("paper", "a4")
    lengths = {
        name: length_of(spell(name), given[name]) for name in OF_PRINTERS[:3] if name in given
    }
    press = Press(
        trim_of(spell("paper"), paper),
        lengths.get("margin"),
        lengths.get("gutter", 0.0),
        lengths.get("bleed", 0.0),
        one_of(spell("ink"), given.get("ink", "color"), INKS),
        _fonts(given, spell),
        str(paper).lower() not in ("a4", "letter") or any(name in given for name in OF_PRINTERS),
    )
    if min(press.room) < SMALLEST_ROOM:
        raise InputError(
            f"{spell('margin')} and {spell('gutter')} leave under 1.5 inches of the page; "
            "narrow them, or use larger paper"
        )
    if press.bleed > WIDEST_BLEED:
        raise InputError(f"{spell('bleed')} is at most 1in; printers mostly ask for 0.125in or 3mm")
    return press


def _fonts(given: Given, spell: Spell) -> font.Family:
    if "font" not in given:
        if "bold_font" in given:
            raise InputError(f"{spell('bold_font')} goes with {spell('font')}; give both")
        return font.BUILT_IN
    faces = []
    for name in ("font", "bold_font"):
        if not isinstance(path := given.get(name, given["font"]), str | os.PathLike):
            raise InputError(f"{spell(name)} must be the path of a .ttf file, not {path!r:.40}")
        faces.append(font.own_face(read_bytes(path), os.fspath(path)))
    return font.Family(*faces)


def book_of(given: Given, spell: Spell, has_sections: bool) -> BookOptions:
    title, subtitle, author = (
        one_line(spell(name), given.get(name, "")) for name in ("title", "subtitle", "author")
    )
    flags = {"title_page": bool(subtitle or author or (title and has_sections)), "solutions": True}
    for name in flags.keys() & given.keys():
        if not isinstance(value := given[name], bool):
            raise InputError(f"{spell(name)} must be True or False, not {value!r:.40}")
        flags[name] = value
    if flags["title_page"] and not title:
        raise InputError(f"a title page needs {spell('title')}")
    if subtitle and not flags["title_page"]:
        raise InputError(f"{spell('subtitle')} goes on the title page; leave it out, or have one")
    return BookOptions(subtitle, author, flags["title_page"], flags["solutions"])


def one_line(name: str, text: object) -> str:
    if not isinstance(text, str) or any(map(font.is_control, text)):
        raise InputError(f"{name} must be one line of text, not {text!r:.60}")
    if len(text) > LONGEST_TITLE:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {LONGEST_TITLE}")
    return text.strip()


def per_page_of(name: str, count: object) -> int | None:
    if count is None:
        return None
    if (count := whole_number(name, count, 1)) > MOST_PER_PAGE:
        raise InputError(f"{name} is at most {MOST_PER_PAGE}, not {count}")
    return count
