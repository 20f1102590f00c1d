"""What every advanced technique is given, and what it gives back."""

from typing import NamedTuple

from clew.core.limits import Limits
from clew.sudoku.logic.advanced.links import StrongLinks
from clew.sudoku.logic.candidates import PencilBoard
from clew.sudoku.logic.diagram import Diagram
from clew.sudoku.logic.explanations import Explainer
from clew.sudoku.logic.marks import Marks


class Deduction(NamedTuple):
    name: str
    reason: str  # What goes before ", so r1c1 cannot be 5".
    removed: int
    diagram: Diagram


class Study:
    """A position, with what its techniques share."""

    def __init__(
        self, position: PencilBoard, words: Explainer, limits: Limits, is_unique: bool
    ) -> None:
        self.marks = Marks(position.layout, position.candidates)
        self.geometry = self.marks.geometry
        self.links = StrongLinks(self.marks)
        self.words, self.limits = words, limits
        self.is_unique = is_unique  # Whether the puzzle is known to have one solution.
