"""Rows in nested brackets, as Python, JSON, C and NumPy write a map."""

import re

from clew.formats.source import Source

_GAP = r"(?:[\s,]++|(?:#|//).*+)*+"
_ROW = re.compile(rf"{_GAP}[\[{{(]([^\[\]{{}}()]*+)[\]}})]")
_START = re.compile(r"""[\[{(](?=\s*+(?:(?:#|//)[^\[{(\n]*+\s*+)?[\[{(]\s*+(?:-?[\w.]|["']))""")
_END = re.compile(rf"{_GAP}[\]}})]")
_FIELD = re.compile(r"""'[^']*'|"[^"]*"|[^\s,]+|(?:^|(?<=,))(?=\s*+,)""")
# Brackets, an assignment, or a word that is neither a number nor a run of walls.
_CODE = re.compile(r"[][{}()=]|\b(?!inf|nan)([a-z])(?!\1)[a-z]{2}", re.IGNORECASE)
_NUMBERS = {"true": "1", "false": "0"} | dict.fromkeys(["np.inf", "math.inf"], "inf")


def is_nested(source: Source) -> bool:
    """Whether the brackets hold the map, and not a remark such as `ends: ((0, 0), (5, 5))`."""
    if (start := _start_in(source.head)) is None or '":' in source.head[:start]:
        return False
    _, stop = _rows(source.head, start)
    goes_on = source.is_long and not _END.match(source.head, stop)
    others = (source.head[:start] + ("" if goes_on else source.head[stop:])).split("\n")
    return sum(bool(text.strip()) and not _CODE.search(text) for text in others) < 2


def rows_in_head(source: Source) -> list[str]:
    return _rows(source.head, _start_in(source.head) or 0)[0]


def unnested(source: Source) -> Source:
    """A table with commas between its fields."""
    text = source.text()
    rows, stop = _rows(text, _start_in(text) or 0)
    if not (end := _END.match(text, stop)):
        why = "a map in brackets is a list of rows of cells, and it breaks off after this line"
        raise source.fault(why, text.count("\n", 0, stop) + 1)
    if (second := _start_in(text, end.end())) is not None:
        why = "a second map starts here; a file holds one"
        raise source.fault(why, text.count("\n", 0, second) + 1)
    return source.inner("\n".join(rows), "row")


def _start_in(text: str, first: int = 0) -> int | None:
    """Just inside the outer bracket."""
    start = _START.search(text, first)
    return start.end() if start else None


def _rows(text: str, at: int) -> tuple[list[str], int]:
    """Those that follow a place, and where they stop."""
    rows = []
    while row := _ROW.match(text, at):
        fields = (field.strip("'\"") for field in _FIELD.findall(row[1]))
        rows.append(",".join(_NUMBERS.get(field.lower(), field) for field in fields))
        at = row.end()
    return rows, at
