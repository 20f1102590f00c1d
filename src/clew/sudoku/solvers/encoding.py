"""A layout's rules for the constraint core. Cell `c` is variable `c`, and digit 1 is value 0."""

from functools import lru_cache
from itertools import combinations
from math import comb

import numpy as np

from clew.constraints.cdcl.formula import Rules
from clew.constraints.encoding import Encoding
from clew.search.problem.interfaces import bits
from clew.sudoku.conditions import Pair, Single, Sum
from clew.sudoku.innies import implied_sums
from clew.sudoku.layout import Layout

MOST_COMBINATIONS = 2000  # Of as many digits as a cage has cells. With more, only bounds are kept.


@lru_cache(maxsize=16)
def rules_of(layout: Layout) -> Rules:
    encoding, side = Encoding(), layout.side
    for _ in range(side * side):
        encoding.variable(side)
    for cell, seen in enumerate(layout.sees):
        encoding.differs_from(cell, np.flatnonzero(seen).tolist())
    for house in layout.houses.tolist():
        for digit in range(side):
            encoding.clause([2 * (cell * side + digit) for cell in house])
    for condition in (*layout.conditions, *implied_sums(layout)):
        if isinstance(condition, Single):
            encoding.clause(
                [2 * (condition.cells[0] * side + bit) for bit in bits(condition.digits)]
            )
        elif isinstance(condition, Pair):
            _add_pair(encoding, condition, side)
        else:
            _add_sum(encoding, condition, layout)
    return encoding.rules()


def _add_pair(encoding: Encoding, pair: Pair, side: int) -> None:
    """Each digit of either cell needs a partner in the other. Neighbours never hold the same."""
    first, second = (2 * side * cell for cell in pair.cells)
    for digit in range(side):
        onward = [second + 2 * other for other in bits(pair.partners[digit]) if other != digit]
        back = [
            first + 2 * other
            for other, partners in enumerate(pair.partners)
            if partners >> digit & 1 and other != digit
        ]
        encoding.clause([first + 2 * digit + 1, *onward])
        encoding.clause([second + 2 * digit + 1, *back])


def _add_sum(encoding: Encoding, rule: Sum, layout: Layout) -> None:
    cells, side = rule.cells, layout.side
    is_cage = {*rule.factors} == {1} and all(layout.sees[pair] for pair in combinations(cells, 2))
    if is_cage and comb(side, len(cells)) <= MOST_COMBINATIONS:
        _add_combinations(encoding, cells, _combinations(side, len(cells), rule.total), side)
    else:
        weights = [[factor * digit for digit in range(1, side + 1)] for factor in rule.factors]
        encoding.sum_between(cells, weights, rule.total, rule.total)


def _add_combinations(
    encoding: Encoding, cells: tuple[int, ...], sets: list[tuple[int, ...]], side: int
) -> None:
    """A variable says which set of digits a cage has, and a flag whether it has each digit.
    What is learnt about those holds however the digits are arranged."""
    choices = encoding.atoms(encoding.variable(len(sets)))
    for digit in range(side):
        has, places = 2 * encoding.flag(), [2 * (cell * side + digit) for cell in cells]
        holding = [2 * atom for atom, each in zip(choices, sets, strict=True) if digit in each]
        lacking = [2 * atom for atom, each in zip(choices, sets, strict=True) if digit not in each]
        for literals in (places, holding):
            encoding.clause([has + 1, *literals])
            for literal in literals:
                encoding.clause([literal + 1, has])
        encoding.clause([has, *lacking])
        for literal in lacking:
            encoding.clause([literal + 1, has + 1])


@lru_cache(maxsize=1024)
def _combinations(side: int, count: int, total: int) -> list[tuple[int, ...]]:
    return [each for each in combinations(range(side), count) if sum(each) + count == total]
