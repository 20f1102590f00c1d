"""Telling the text, sizes and counts above and below a map from its rows.

A row that was taken for a title would change the answer unseen. So a line goes only if it plainly
is no row; in doubt it stays, and its strange cells are reported.
"""

import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile
from string import digits

from clew.text.fields import WORD, fields_of, is_cell
from clew.text.lines import SAMPLE, Line, char_counts
from clew.text.numbers import is_number

_SIZE = re.compile(r"[\s,;]*\d{1,9}(?:[\sxX\u00d7,;]+\d{1,9}){0,3}[\s,;]*")
_WALL = re.compile(r"[^\w\s.,;]|[Xx]")  # Other than a digit.
_WORD = re.compile(r"[^\W_]{2,}")
_COMMENT = re.compile(r"\s*(?:#|//) [^,;\t]*[A-Za-z]{4}")


def span_of_rows(lines: list[Line], delimiter: str, symbols: Collection[str]) -> slice:
    """Of lines that are none of them blank. `symbols` are the characters and words of cells."""
    detector = (
        _FieldTitleDetector(lines, delimiter, symbols)
        if delimiter
        else _CharacterTitleDetector(lines, symbols)
    )
    texts = [line.text for line in lines]

    def count_outside(texts: list[str], is_top: bool) -> int:
        count = 0
        while count < len(texts) - (not is_top):
            text, *rows = texts[count : count + SAMPLE]
            if detector.is_text(text, "".join(rows[:1])) or (count and detector.is_underline(text)):
                count += 1
            elif header := _header_lines([text, *rows], len(texts) - count, delimiter, is_top):
                count += header
            else:
                break
        return count

    stop = len(texts) - count_outside(texts[::-1], is_top=False)
    return slice(count_outside(texts[:stop], is_top=True), stop)


def _header_lines(texts: list[str], height: int, delimiter: str, is_top: bool) -> int:
    """How many lines at the start give a size, a count or a position, and are no rows."""
    cells = [fields_of(text, delimiter) for text in texts] if _SIZE.fullmatch(texts[0]) else []
    filled = [sum(map(bool, row)) if delimiter else len(row) for row in cells]
    for count, text in enumerate(texts[: len(cells[:-2][:5])], 1):
        numbers, middle = re.findall(r"\d+", " ".join(texts[:count])), (count + len(texts)) // 2
        own, width = filled[count - 1], len(cells[middle])
        is_even = {*(filled[count + 2 :] or filled[count:])} == {filled[middle]}
        is_alike = (
            len(cells[count - 1]) == width if delimiter else re.fullmatch(r"\d+|[01 ]+", text)
        )
        is_as_wide = own == filled[middle] and is_alike
        if not _SIZE.fullmatch(text) or is_as_wide or (delimiter and own > 2):
            break
        heights = {str(height - count - after) for after in range(3)}  # Positions may follow.
        is_shape = str(width) in numbers[:2] or not (delimiter and numbers[1:])
        gives_size = is_top and is_shape and not heights.isdisjoint(numbers[:2]) and text != "1"
        # A spreadsheet pads a header just as it does a row whose other cells are empty.
        if delimiter and is_alike and not (is_top and is_even and own < filled[middle] == width):
            if not (gives_size and numbers[1:]):
                break
            return count
        body = "".join(row for row in texts if not (_SIZE.fullmatch(row) or WORD.search(row)))
        is_foreign = _WALL.search(body) and {*body}.isdisjoint(
            digits if delimiter else "".join(numbers)
        )
        is_count = (is_even or delimiter) and not (delimiter and numbers[1:]) and own < width
        if is_foreign or gives_size or (is_top and is_count):
            places = zip(texts[count:], cells[count:], strict=True)
            are_places = (_SIZE.fullmatch(row) and len(pair) == 2 < width for row, pair in places)
            return count + len([*takewhile(bool, are_places)])
    return 0


class _FieldTitleDetector:
    def __init__(self, lines: list[Line], delimiter: str, symbols: Collection[str]) -> None:
        self._delimiter, self._symbols = delimiter, symbols
        self._width = len(self._filled(lines[len(lines) // 2].text))

    def _filled(self, text: str) -> list[str]:
        return [*filter(None, fields_of(text, self._delimiter))]

    def is_text(self, text: str, beside: str) -> bool:
        fields = self._filled(text)
        words = [each for each in fields if not is_cell(each) and each not in self._symbols]
        has_word = any(re.search(r"[^\W\d]{3}", word) for word in words)
        if 2 * len(words) > len(fields) and (has_word or not any(map(is_number, fields))):
            return True
        return has_word and (len(fields) != self._width or bool(_COMMENT.match(text)))

    def is_underline(self, text: str) -> bool:
        return False  # It is one field, which is no cell.


class _CharacterTitleDetector:
    def __init__(self, lines: list[Line], symbols: Collection[str]) -> None:
        self._counts = counts = char_counts(lines)
        common = {symbol for symbol in counts if 5 * counts[symbol] > counts.total() - counts[" "]}
        self._known = {*symbols, *common, " ", "\t"}
        self._drawn = {symbol for symbol in symbols if not symbol.isalnum()} | common

    def is_text(self, text: str, beside: str) -> bool:
        text = text.rstrip()
        if not (unknown := set(text) - self._known):
            return False
        own, as_wide = Counter(text), len(text) == len(beside.rstrip())
        if len(own.keys() - {" "}) > 2 and "".join(text.split()).upper() in _RULERS:
            return True
        shared = sum(count for symbol, count in own.items() if self._counts[symbol] > count)
        mostly_drawn = 2 * sum(own[each] for each in self._drawn - {" "}) >= len(text) - own[" "]
        if as_wide and (mostly_drawn or shared >= len(text) * 2 / 3):
            return False
        words = [letters for letters in map(set, _WORD.findall(text)) if letters & unknown]
        if any(len(letters) > 2 for letters in words):
            return True
        if words and not as_wide:
            return not mostly_drawn
        return not as_wide and own.keys() <= unknown | {" ", "\t"}

    def is_underline(self, text: str) -> bool:
        """Whether a line repeats a symbol that the maze has no other use for."""
        text = text.strip()
        alone = self._counts[text[0]] == len(text) and not self._counts["|"]
        return text[0] in "-=_~" and len(set(text)) == 1 and alone


_RULERS = "0123456789" * 100 + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"  # They label the columns.
