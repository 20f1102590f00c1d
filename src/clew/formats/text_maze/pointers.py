"""Arrows and labels beside a maze's border, which become marks in the gaps that they point at.

         #####            #####
START ->   # #     ->     S # #
         #     <- END     #   G
"""

import re
from collections import Counter

from clew.formats.text_maze.symbols import FLOORS, MARKS, STARTS, Symbols
from clew.text.fields import WORD
from clew.text.lines import Line, indent_of

_STARTS = "start|entrance|entry|enter|begin|in"
_GOALS = "goal|finish|exit|end|out"
_LABEL = rf"(?:(?P<start>{_STARTS})|(?P<goal>{_GOALS}))\b(?: here)?[:!]?|(?P<mark>[^\s<>^v=-])"
_ARROW = r"(?P<forth>[-=]*>+|[→⇒⇨➡↓⬇▼v])|(?P<back><+[-=]*|[←⇐⇦⬅↑⬆▲^])"
_POINTER = re.compile(rf"\s*(?:(?:{_ARROW}|{_LABEL})\s*?){{1,2}}\s*", re.IGNORECASE)
_NOT_DRAWN = re.compile(r"[<>←-⇨]|\b[Ii][Nn]\b|^[\d\s]*[2-9][\d\s]*$|^\d\d? \d\d?$|^\s*.{,2}$")


def with_marks(lines: list[Line], named: Symbols, is_lattice: bool = False) -> list[Line]:
    """A mark that stands alone outside a lattice is a label too. Outside blocks, it is a cell."""
    texts = [text.rstrip() for _, text in lines]
    drawn = [row for row, text in enumerate(texts) if _is_drawn(text[:400])]
    if len(drawn) < 2:
        return lines
    left = min(indent_of(texts[row]) for row in drawn)
    ends = Counter(len(texts[row]) for row in drawn)
    right = max(end for end in ends if 4 * ends[end] > ends.most_common(1)[0][1])
    top, bottom = drawn[0], drawn[-1]
    finder = _PointerFinder(lines, named, is_lattice)
    for row, text in enumerate(texts):
        if top <= row <= bottom:
            for arrow in () if any(named) or is_lattice else re.finditer("[<>^v]", text[:right]):
                col, is_across = arrow.start(), arrow[0] in "<>"
                first, last, at = (left, right - 1, col) if is_across else (top, bottom, row)
                if at in (first, last) and text.count(arrow[0]) == 1:  # It stands in a gap.
                    finder.take(row, col, col + 1, "forth" if at == first else "back")
                    finder.point(row, col, col + 1)
            if left and finder.take(row, 0, left, "forth"):
                finder.point(row, left, left + 1)
            if len(text) > right and finder.take(row, right, len(text), "back"):
                finder.point(row, right - 1, right)
            elif text[right : right + 1] == " " and WORD.search(text, right):
                finder.blank(row, right, len(text))  # A remark.
        elif text and finder.take(row, 0, len(text), "forth" if row < top else "back"):
            border = top if row < top else bottom
            finder.point(border, max(indent_of(text) - 1, left), min(len(text) + 1, right))
    return finder.marked(range(top, bottom + 1), right)


def _is_drawn(start: str) -> bool:
    """A line of the maze, with no word or arrow beside it, and no size or ruler."""
    return not (WORD.search(start) or _NOT_DRAWN.search(start))


class _PointerFinder:
    def __init__(self, lines: list[Line], named: Symbols, is_lattice: bool) -> None:
        self._lines, self._named, self._is_lattice = [*lines], named, is_lattice
        self._marks = MARKS + named.start + named.goal
        self._meaning = ("", "")  # Of the last pointer: its label, and what its arrow suggests.
        self._gaps: dict[tuple[int, int], tuple[str, str]] = {}

    def take(self, row: int, first: int, stop: int, inward: str) -> bool:
        """Blank out a pointer, if that is what these columns hold."""
        if not (found := _POINTER.fullmatch(self._lines[row].text[first:stop].strip()[:40])):
            return False
        has_arrow, mark = found["forth"] or found["back"], found["mark"]
        if mark and not (mark in self._marks and (has_arrow or self._is_lattice)):
            return False
        start, goal = self._named.start or "S", self._named.goal or "G"
        label = mark or (start if found["start"] else goal if found["goal"] else "")
        self._meaning = label, start if found[inward] else goal
        self.blank(row, first, stop)
        return True

    def blank(self, row: int, first: int, stop: int) -> None:
        number, text = self._lines[row]
        self._lines[row] = Line(number, text[:first] + " " * (stop - first) + text[stop:])

    def point(self, row: int, first: int, stop: int) -> None:
        """The last pointer is meant for the widest opening that reaches into these columns."""
        text = self._lines[row].text.ljust(stop)
        floor = re.escape(" " if self._is_lattice else FLOORS[:3])
        spans = [gap.span() for gap in re.finditer(f"[{floor}]+", text)]
        if spans := [(begin, end) for begin, end in spans if begin < stop and end > first]:
            begin, end = max(spans, key=lambda span: span[1] - span[0])
            is_inner = begin > 0 and end < len(text) and stop - first > 1
            col = (begin + end - 1) // 2 if is_inner else max(begin, min(first + 1, stop - 1))
            place = row, col
            self._gaps[place] = max(self._gaps.get(place, self._meaning), self._meaning)

    def marked(self, rows: range, right: int) -> list[Line]:
        drawing = "".join(self._lines[row].text[:right] for row in rows) if self._gaps else ""
        start, goal = self._named.start or "S", self._named.goal or "G"
        # An end that is marked within the maze stands, and a label outranks an arrow.
        taken = {self._is_start(mark) for mark in self._marks if mark in drawing}
        for (row, col), (label, hint) in sorted(self._gaps.items(), key=lambda gap: not gap[1][0]):
            mark = label or (
                hint if (hint == start) not in taken else goal if True in taken else start
            )
            if self._is_start(mark) not in taken:
                taken.add(self._is_start(mark))
                number, text = self._lines[row]
                self._lines[row] = Line(number, text[:col].ljust(col) + mark + text[col + 1 :])
        return self._lines

    def _is_start(self, mark: str) -> bool:
        return mark == self._named.start or (mark.upper() in STARTS and mark != self._named.goal)
