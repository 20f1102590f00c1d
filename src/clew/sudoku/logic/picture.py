"""A step on its board: the marks, the pattern, the chain's links, and what goes."""

from itertools import product
from math import dist
from typing import NamedTuple

from clew.core.scene import MARKS_SPREAD, Point, Scene, content_of, marks_across
from clew.search.problem.interfaces import bits
from clew.sudoku import render
from clew.sudoku.logic.diagram import Diagram
from clew.sudoku.puzzle import Puzzle


class StepPicture(NamedTuple):
    """Its sets are those of `marks.py`."""

    board: Puzzle
    marks: int  # Before the step.
    diagram: Diagram
    removed: int
    shows_marks: bool  # A single is plainer without them, unless they are the player's.

    def roles(self) -> dict[str, int]:
        """The candidates that are drawn in each role."""
        _, main, other, *_ = self.diagram
        left = self.marks & ~self.removed
        return {
            "muted": left & ~main & ~other if self.shows_marks else 0,
            "second": left & other & ~main,
            "first": left & main,
            "alert": self.removed,
        }

    def links(self) -> list[tuple[Point, Point, bool]]:
        """The ends of each, at the nearest marks of its two nodes, and whether it is strong."""
        links = []
        for *nodes, is_strong in self.diagram.arrows:
            pairs = product(*([*map(self._point, bits(node))] for node in nodes))
            tail, head = min(pairs, key=lambda pair: dist(*pair))
            links.append((tail, head, is_strong))
        return links

    def scene(self) -> Scene:
        board, side = self.board, self.board.layout.side
        picture = render.board_scene(board, board.clues)
        for cell in bits(self.diagram.cells):
            picture.cell(*divmod(cell, side), "plain")
        content = content_of(picture)
        for tail, head, is_strong in self.links():
            content.add("strong" if is_strong else "weak", [tail, head], "goal")
        for role, candidates in self.roles().items():
            for candidate in bits(candidates):
                symbol = board.symbols[candidate // side**2 + 1]
                content.add("pencil", [self._point(candidate)], role, symbol)
        return render.with_margin(picture, board.layout)

    def _point(self, candidate: int) -> Point:
        side = self.board.layout.side
        (digit, cell), across = divmod(candidate, side * side), marks_across(side)
        row, col = (
            line + (slot - (across - 1) / 2) * MARKS_SPREAD / across
            for line, slot in zip(divmod(cell, side), divmod(digit, across), strict=True)
        )
        return row, col
