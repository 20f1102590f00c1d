"""Hints on Sudoku Exchange's diabolical puzzles, and on HoDoKu's regression library."""

import csv
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measure import main, table
from scipy.stats import spearmanr

from clew import sudoku

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support import hodoku
from support.hints import play

FORCING = {"forcing chain", "death blossom"}


class Game(NamedTuple):
    steps: list[tuple[int, float, bool]]  # Words, milliseconds, and whether it is extreme.
    rating: float
    techniques: set[str]


def played(puzzle: str) -> Game:
    """To its end, through `hint(candidates=)`. Each step is checked against the solution."""
    steps, hints, began = [], [], time.process_time()
    for hint in play(sudoku.Sudoku(puzzle)):
        seconds = time.process_time() - began
        steps.append((len(hint.text.split()), 1000 * seconds, hint.level == "extreme"))
        hints.append(hint)
        began = time.process_time()
    return Game(steps, max(hint.rating for hint in hints), {hint.technique for hint in hints})


def exchange(data: Path) -> None:
    """The ratings were chosen on the even rows, from 0, so only the odd ones are measured."""
    with (data / "sudoku" / "rated" / "sudoku-exchange.tsv").open() as file:
        _, *rows = csv.reader(file, delimiter="\t")
    sudoku.hint(rows[0][0])  # Loads the kernels.
    rows = rows[1::2]
    games = [played(puzzle) for puzzle, _ in rows]
    ratings, used = [game.rating for game in games], [game.techniques for game in games]
    assert all(sudoku.rate(rows[index][0]) == ratings[index] for index in range(0, len(rows), 50))
    theirs = [float(rating) for _, rating in rows]
    table(
        [f"Of {len(rows):,} puzzles", "Measured"],
        [
            ["Solved with no trial", sum("trial" not in each for each in used)],
            ["With no forcing chain either", sum(not each & {"trial", *FORCING} for each in used)],
            ["Rank correlation with Explainer's rating", spearmanr(ratings, theirs)[0]],
        ],
    )
    every = np.array([step for game in games for step in game.steps])
    kinds = {"All": every, "Extreme": every[every[:, 2] > 0]}
    table(
        ["Steps", "Count", "Median words", "Most words", "Median ms", "99th percentile ms"],
        (
            [
                name,
                len(each),
                np.median(each[:, 0]),
                each[:, 0].max(),
                *np.percentile(each[:, 1], [50, 99]),
            ]
            for name, each in kinds.items()
        ),
    )


def library(data: Path) -> None:
    cases = hodoku.cases(data)
    totals, found, reached = Counter(), Counter(), Counter()
    for case in cases:
        family = hodoku.family_of(case)
        totals[family] += 1
        found[family] += family != hodoku.NOT_BUILT and hodoku.is_found(case)
        reached[family] += hodoku.is_reached(case)
    header = ["Positions", "Count", "Found by that technique", "Reached by hints with no trial"]
    table(
        header,
        ([family, count, found[family], reached[family]] for family, count in totals.items()),
    )


if __name__ == "__main__":
    main({part.__name__: part for part in (exchange, library)})
