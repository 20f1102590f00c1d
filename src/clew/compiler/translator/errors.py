"""How translation ends early."""

import linecache
from typing import NamedTuple


class Line(NamedTuple):
    file: str
    number: int

    def saying(self, reason: str) -> str:
        source = linecache.getline(self.file, self.number).strip()
        return f"{self.file}, line {self.number}: {reason}" + (f"\n    {source}" if source else "")


class Unsupported(Exception):
    """The code cannot be compiled. The message says what to write instead."""

    line: Line | None = None


class Mismatch(Unsupported):
    """It is left to Python, if it is ever reached. Mostly Python will raise an exception."""


class Unreachable(Exception):
    """Control never gets past this point, so what follows it is not translated."""


class NeedsPython(Exception):
    """Machine code might not give Python's answer, so the search must begin again in Python."""
