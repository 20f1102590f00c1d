"""How a search ended, and the work that it did."""

from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    """How a search ended.

    Example:
        >>> import clew
        >>> clew.find_path(clew.puzzles.Queens(3)).status == "none"
        True
    """

    FOUND = "found"
    NONE = "none"  # Proved: there is no path.
    STOPPED = "stopped"  # A limit ended the search, so nothing is proved.
    PARTIAL = "partial"  # The path ends as near to the goal as one can get.


class Stats(NamedTuple):
    """The work that a search did. Time spent compiling is left out."""

    expanded: int = 0
    generated: int = 0
    backtracks: int = 0
    seconds: float = 0.0
