"""Lines keep their numbers through every step, so that a message can name them."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from clew.core.errors import InputError
from clew.native.arrays import UInt32s

SAMPLE = 200  # Lines that show how a text is laid out.


class Line(NamedTuple):
    number: int  # From 1.
    text: str


class Fault(NamedTuple):
    """A bad line in a file of many puzzles or queries, which need not spoil the others."""

    line: int
    error: str


class LineError(InputError):
    """Whoever knows the file's name adds that, and the line."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def indent_of(text: str) -> int:
    return len(text) - len(text.lstrip())


def code_points(text: str) -> UInt32s:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def char_counts(lines: list[Line]) -> Counter[str]:
    """How often each character occurs."""
    counts: Counter[str] = Counter()
    text = "".join(line.text for line in lines)
    for first in range(0, len(text), 2**22):
        found = np.bincount(code_points(text[first : first + 2**22]))
        counts.update({chr(code): int(found[code]) for code in found.nonzero()[0]})
    return counts


def skipped(lines: list[Line], what: str = "text on line") -> list[str]:
    """A note for the legend, if there are any such lines."""
    numbers = [str(line.number) for line in sorted(lines)[:5]] + ["..."] * (len(lines) > 5)
    return [f"{what} {', '.join(numbers)} skipped"] if lines else []
