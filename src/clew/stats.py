"""The work that a search did."""

from typing import NamedTuple


class Stats(NamedTuple):
    """The work that a search did. Time spent compiling is left out."""

    expanded: int = 0
    generated: int = 0
    backtracks: int = 0
    seconds: float = 0.0
