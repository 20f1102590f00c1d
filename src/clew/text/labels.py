"""The numbers, letters and names with which people, spreadsheets, pandas and R label a table."""

import re
from collections.abc import Sequence
from os.path import commonprefix
from string import ascii_uppercase

from clew.text.lines import indent_of

_LABEL = re.compile(r"\s*(?:\[(\d+),?\]|((?:[Rr](?:ow)? ?)?\d+|[A-Za-z])(?:[:)|]|\.?(?= )))")


def counts_up(labels: Sequence[str]) -> bool:
    """Whether they are 0, 1, 2 or 1, 2, 3, perhaps after a word as in V1; or else A, B, C."""
    if len(labels) < 2 or not all(labels):
        return False
    if "".join(labels).upper() == ascii_uppercase[: len(labels)]:
        return len(labels) > 2  # A and B alone are a start and a goal.
    word = commonprefix([*labels]).rstrip("0123456789")  # noqa: RUF071 (no paths)
    numbers = [label.removeprefix(word).lstrip("0") or "0" for label in labels]
    runs = ([*map(str, range(first, first + len(labels)))] for first in (0, 1))
    return numbers in runs and not re.search(r"\d|^\W+$", word)


def label_of(text: str) -> str:
    """What may be a row's label, in a line that has no delimiter but spaces."""
    return (found[1] or found[2]) if (found := _LABEL.match(text)) else ""


def without_label(text: str) -> str:
    return _LABEL.sub("", text, 1) if label_of(text) else text


def without_labels(texts: list[str]) -> list[str]:
    """Rows that lined up beside their labels still do."""
    edge = max(len(text) - len(without_label(text)) for text in texts)
    is_padded = not any(
        text[len(text) - len(without_label(text)) : edge + 1].strip() for text in texts
    )
    rows = [text[edge:] if is_padded else without_label(text) for text in texts]
    indent = min((indent_of(row) for row in rows if row.strip()), default=0)
    return [row[indent:] for row in rows]
