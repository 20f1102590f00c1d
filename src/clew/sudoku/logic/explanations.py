"""A technique's finding in words. A cell is named as solvers name it: r1c1 is the top left."""

from collections.abc import Iterable

import numpy as np

from clew.native.arrays import Ints
from clew.search.problem.interfaces import bits
from clew.sudoku.layout import Layout
from clew.sudoku.logic import techniques
from clew.sudoku.logic.candidates import Finding
from clew.sudoku.logic.marks import first

SUBSETS = {2: "pair", 3: "triple", 4: "quad"}


class Explainer:
    def __init__(self, layout: Layout, symbols: tuple[str, ...]) -> None:
        self._layout, self._symbols = layout, symbols

    def cell(self, cell: int) -> str:
        return f"r{cell // self._layout.side + 1}c{cell % self._layout.side + 1}"

    def digit(self, digit: int) -> str:
        return self._symbols[digit]

    def of(self, finding: Finding) -> tuple[str, str]:
        """The technique's name, and what it shows."""
        technique, seen, _ = finding
        cell, house = self.cell(seen.cell), self._layout.house_names[seen.house]
        digits = self.digits(seen.digits, "and")
        match technique:
            case techniques.NO_CANDIDATE:
                return "contradiction", f"no digit is left for {cell}"
            case techniques.NO_PLACE:
                return "contradiction", f"{house} has no place left for {digits}"
            case techniques.HIDDEN_SINGLE:
                return "hidden single", f"{cell} is {digits}, which has no other place in {house}"
            case techniques.NAKED_SINGLE:
                return "naked single", f"{cell} is {digits}, as no other digit fits there"
            case techniques.LOCKED:
                name = "locked candidates"
                why = f"in {house}, {digits} fits only {self._places(seen, 'or')}"
            case techniques.NAKED_SUBSET:
                name = f"naked {SUBSETS[int(seen.digits).bit_count()]}"
                why = f"in {house}, {self._places(seen, 'and')} use up {digits}"
            case techniques.HIDDEN_SUBSET:
                name = f"hidden {SUBSETS[int(seen.digits).bit_count()]}"
                why = f"in {house}, {digits} fit only {self._places(seen, 'and')}"
            case techniques.XY_WING:
                name, wings = "XY-wing", map(self.cell, (seen.first_wing, seen.second_wing))
                why = (
                    f"whichever of its two digits {cell} takes, {_listed(wings, 'or')} is {digits}"
                )
            case _:
                name = "X-wing" if technique == techniques.X_WING else "swordfish"
                lines, crossings = ("columns", "rows") if seen.upright else ("rows", "columns")
                why = f"in {lines} {numbers(seen.places)}, {digits} fits only "
                why += f"{crossings} {numbers(seen.crossings)}"
        return name, f"{why}, so {self.losses(finding.removed)}"

    def digits(self, digits: int, last: str) -> str:
        return _listed((self.digit(bit + 1) for bit in bits(int(digits))), last)

    def cells(self, cells: int, last: str) -> str:
        return _listed(map(self.cell, bits(cells)), last)

    def claim(self, node: int) -> str:
        """That one of some candidates, all of one digit, is true."""
        cells, digit = self._split(node)
        return f"{self.cells(cells, 'or')} is {digit}"

    def denial(self, node: int) -> str:
        cells, digit = self._split(node)
        return f"{self.cells(cells, 'and')} {'are' if cells & cells - 1 else 'is'} not {digit}"

    def _split(self, node: int) -> tuple[int, str]:
        size = self._layout.side**2
        digit = first(node) // size
        return node >> digit * size, self.digit(digit + 1)

    def _places(self, seen: techniques.Pattern, last: str) -> str:
        cells = self._layout.houses[seen.house, [*bits(int(seen.places))]]
        return _listed(map(self.cell, cells.tolist()), last)

    def losses(self, removed: Ints) -> str:
        losers: dict[int, list[str]] = {}
        for cell in np.flatnonzero(removed).tolist():
            losers.setdefault(int(removed[cell]), []).append(self.cell(cell))
        return ", and ".join(
            f"{_listed(cells, 'and')} cannot be {self.digits(digits, 'or')}"
            for digits, cells in losers.items()
        )


def numbers(lines: int) -> str:
    return _listed((str(line + 1) for line in bits(int(lines))), "and")


def _listed(items: Iterable[str], last: str) -> str:
    *others, final = [*items] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final
