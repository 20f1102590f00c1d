"""What a step rests on, in a form that can be drawn."""

from typing import NamedTuple

from clew.sudoku.logic.marks import EVERYTHING


class Arrow(NamedTuple):
    """A link of a chain, between two sets of candidates."""

    tail: int
    head: int
    is_strong: bool


class Diagram(NamedTuple):
    """Its sets are those of `marks.py`."""

    cells: int = 0  # The houses or the cells that the pattern lies in.
    main: int = 0  # The pattern's candidates; in a chain, those that come out true.
    other: int = 0  # Fins, extra digits, the second colour, or those that come out false.
    arrows: tuple[Arrow, ...] = ()
    premises: int = EVERYTHING  # The step holds whatever candidates there are outside these.
