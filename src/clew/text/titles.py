"""Telling the text, sizes and counts above and below a map from its rows.

A row that was taken for a title would change the answer unseen. So a line goes only if it plainly
is no row; in doubt it stays, and its strange cells are reported.
"""

import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile

from clew.text.fields import fields_of, is_cell
from clew.text.lines import SAMPLE, Line, tally
from clew.text.numbers import is_number

_SIZE = re.compile(r"[\s,;]*\d{1,9}(?:[\sxX\u00d7,;]+\d{1,9}){0,3}[\s,;]*")
_WORD = re.compile(r"[^\W_]{2,}")
_COMMENT = re.compile(r"\s*(?:#|//) [^,;\t]*[A-Za-z]{4}")


def span_of_rows(lines: list[Line], delimiter: str, symbols: Collection[str]) -> slice:
    """Of lines that are none of them blank. `symbols` are the characters and words of cells."""
    judge = _Fields(lines, delimiter, symbols) if delimiter else _Characters(lines, symbols)
    texts = [line.text for line in lines]

    def count_outside(texts: list[str], is_top: bool) -> int:
        count = 0
        while count < len(texts) - (not is_top):
            text, *rows = texts[count : count + SAMPLE]
            if judge.is_text(text, "".join(rows[:1])) or (count and judge.is_underline(text)):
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

    def filled(text: str) -> int:
        return sum(map(bool, fields_of(text, delimiter))) if delimiter else len(text.strip())

    for count, text in enumerate(texts[:5], 1):
        if not _SIZE.fullmatch(text) or len(rows := texts[count:]) < 2:
            break
        numbers = re.findall(r"\d+", " ".join(texts[:count]))
        body = "".join(row for row in rows if not _SIZE.fullmatch(row)) or "".join(rows)
        if not re.search(r"\d", body) or (not delimiter and {*"".join(numbers)}.isdisjoint(body)):
            return count
        if delimiter and len(re.findall(r"\d+", text)) > 2:
            break
        middle = rows[len(rows) // 2]
        is_as_wide = filled(text) == filled(middle)
        if not is_top or (is_as_wide and (delimiter or text.strip().isdigit())):
            break
        heights = {str(height - count - after) for after in range(3)}  # Positions may follow.
        is_even = len({*map(filled, rows[2:] or rows)}) == 1
        width = str(len(fields_of(middle, delimiter)))
        is_shape = width in numbers[:2] if delimiter and numbers[1:] else is_even or not delimiter
        gives_size = is_shape and not heights.isdisjoint(numbers[:2])
        is_count = is_even and not is_as_wide and (len(numbers) == 1 or not delimiter)
        if gives_size or is_count:
            places = (filled(row) == 2 < filled(middle) and _SIZE.fullmatch(row) for row in rows)
            return count + len([*takewhile(bool, places)])
    return 0


class _Fields:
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


class _Characters:
    def __init__(self, lines: list[Line], symbols: Collection[str]) -> None:
        self._counts = counts = tally(lines)
        common = {symbol for symbol in counts if 5 * counts[symbol] > counts.total() - counts[" "]}
        self._known = {*symbols, *common, " ", "\t"}
        self._drawn = {symbol for symbol in symbols if not symbol.isalnum()} | common

    def is_text(self, text: str, beside: str) -> bool:
        text = text.rstrip()
        if not (strangers := set(text) - self._known):
            return False
        own, as_wide = Counter(text), len(text) == len(beside.rstrip())
        if len(own.keys() - {" "}) > 2 and "".join(text.split()).upper() in _RULERS:
            return True
        shared = sum(count for symbol, count in own.items() if self._counts[symbol] > count)
        mostly_drawn = 2 * sum(own[each] for each in self._drawn - {" "}) >= len(text) - own[" "]
        if as_wide and (mostly_drawn or shared >= len(text) * 2 / 3):
            return False
        words = [letters for letters in map(set, _WORD.findall(text)) if letters & strangers]
        if any(len(letters) > 2 for letters in words):
            return True
        if words and not as_wide:
            return not mostly_drawn
        return not as_wide and own.keys() <= strangers | {" ", "\t"}

    def is_underline(self, text: str) -> bool:
        """Whether a line repeats a symbol that the maze has no other use for."""
        text = text.strip()
        alone = self._counts[text[0]] == len(text) and not self._counts["|"]
        return text[0] in "-=_~" and len(set(text)) == 1 and alone


_RULERS = "0123456789" * 100 + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"  # They label the columns.
