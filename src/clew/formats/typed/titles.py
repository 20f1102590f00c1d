"""Telling the text above and below a typed maze from its rows.

A row that was taken for a title would change the answer unseen. So a line goes only if it plainly
is text; in doubt it stays, and its strange symbols are reported.
"""

import re
from collections import Counter
from string import ascii_uppercase

from clew.formats.fields import cell_of_field, counts_up
from clew.formats.source import Line
from clew.formats.typed.symbols import FLOORS, MARKS, Symbols, tally, wall_family
from clew.grid.model.to_text import ROUTE

_SIZE = re.compile(r"\s*(\d{1,9})(?:[\sxX,;]+(\d{1,9}))?[\s,;]*")
_WORD = re.compile(r"[^\W_]{2,}")


def without_titles(
    lines: list[Line], named: Symbols, delimiter: str
) -> tuple[list[Line], list[Line]]:
    """The lines between any text above and below the maze, and that text."""
    padding = " \t" + (delimiter + '"' if delimiter else "")
    filled = [line for line in lines if line.text.strip(padding)]
    texts = [line.text.rstrip(padding) for line in filled]
    judge = _Judge(tally(filled), named, padding, delimiter)
    first, stop = 0, len(filled)
    while first < stop and (
        judge.is_text(texts[first], texts[first + 1 : first + 2])
        or (first > 0 and judge.is_underline(texts[first]))
        or first < _size_lines(texts)
        or _gives_size(texts[first], texts[first + 1 : first + 2], stop - first - 1)
        or (delimiter and (texts[first] == "sep=" or heads_columns(texts[first], delimiter)))
    ):
        first += 1
    while stop - first > 1 and judge.is_text(texts[stop - 1], [texts[stop - 2]]):
        stop -= 1
    top = filled[first - 1].number if first else 0
    bottom = filled[stop].number - 1 if stop < len(filled) else len(lines)
    return lines[top:bottom], filled[:first] + filled[stop:]


class _Judge:
    def __init__(self, counts: Counter[str], named: Symbols, padding: str, delimiter: str) -> None:
        self._delimiter = delimiter
        self._counts = counts
        self._padding = set(padding)
        self._drawn = set(wall_family(counts, named) + FLOORS + ROUTE) - self._padding
        self._known = self._drawn | self._padding | set(MARKS + "".join(named))

    def is_text(self, text: str, beside: list[str]) -> bool:
        strangers = set(text) - self._known
        if not strangers or self._has_cells(text):
            return False
        own = Counter(text)
        as_wide = any(len(text) == len(other) for other in beside)
        shared = sum(count for symbol, count in own.items() if self._counts[symbol] > count)
        drawn = sum(own[symbol] for symbol in self._drawn)
        mostly_drawn = 2 * drawn >= len(text) - sum(own[symbol] for symbol in self._padding)
        if as_wide and (mostly_drawn or shared >= len(text) * 2 / 3):
            return False
        words = [letters for letters in map(set, _WORD.findall(text)) if letters & strangers]
        if any(len(letters) > 2 for letters in words):
            return True
        if words and not as_wide:
            return not mostly_drawn
        return not as_wide and own.keys() <= strangers | self._padding

    def _has_cells(self, text: str) -> bool:
        """Whether a line of a table has more cells of a maze in it than other fields."""
        fields = text.split(self._delimiter) if self._delimiter else []
        cells = [cell_of_field(field.strip(' "')) for field in fields]
        return sum(1 if cell in self._known else -1 for cell in cells if cell != " ") > 0

    def is_underline(self, text: str) -> bool:
        """Whether a line repeats a symbol that the maze has no other use for."""
        text = text.strip()
        alone = self._counts[text[0]] == len(text) and not self._counts["|"]
        return text[0] in "-=_~" and len(set(text)) == 1 and alone


def _size_lines(texts: list[str]) -> int:
    """2 if the first two lines give the height and the width, and otherwise 0."""
    is_pair = len(texts) > 2 and texts[0].isdigit() and texts[1].isdigit()
    return 2 if is_pair and _gives_size(" ".join(texts[:2]), texts[2:3], len(texts) - 2) else 0


def _gives_size(text: str, below: list[str], rows: int) -> bool:
    """Whether a line such as "10 10" counts the rows below it, and is not shaped like one."""
    size = _SIZE.fullmatch(text)
    if not size or rows < 2 or rows not in [int(number) for number in size.groups() if number]:
        return False
    return re.sub(r"\S", "#", text) != re.sub(r"\S", "#", below[0])


def heads_columns(text: str, delimiter: str) -> str:
    """Gives "plain" for a line that numbers or letters fields; "indexed" if it skips the first."""
    fields = [field.strip(' "') for field in text.split(delimiter)]
    names = fields if fields[0] else fields[1:]
    if len(names) > 2 and (counts_up(names) or names == [*ascii_uppercase[: len(names)]]):
        return "plain" if fields[0] else "indexed"
    return ""
