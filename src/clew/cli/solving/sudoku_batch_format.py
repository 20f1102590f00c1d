"""Writing the answers to a block of Sudokus, several times as fast as `Report` would."""

import json
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from clew.cli.output.json_lines import FIELDS, compact
from clew.core.errors import Stopped
from clew.core.limits import Limits, Meter
from clew.core.messages import counted
from clew.core.status import Stats
from clew.native.arrays import Ints, UInt8s
from clew.sudoku.logic.candidates import level_needed
from clew.sudoku.logic.solver import rating_of
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.symbols import FROM_ONE, NUMBERS, Symbols
from clew.sudoku.text import PuzzleBlock

STATUSES = np.array(["stopped", "none", "found"], object)


class AnswerFormatter:
    def __init__(
        self,
        run: PuzzleBlock,
        tallies: NDArray[np.record],
        solutions: UInt8s,
        measures: list[str],
        limits: Limits,
    ) -> None:
        self._run, self._tallies, self._solutions = run, tallies, solutions
        self._measures: dict[str, list[str | float | None]] = {
            name: [None] * len(tallies) for name in measures
        }
        if measures:
            self._measure(limits)
        is_complete = tallies["complete"] > 0
        self._is_unique = is_complete & (tallies["found"] == 1)
        self.statuses: list[str] = STATUSES[is_complete * (1 + (tallies["found"] > 0))].tolist()

    def in_words(self, is_counting: bool) -> list[str]:
        lines = solution_lines(self._solutions, self._run.symbols, self._run.layout.side)
        needs_words = ~self._is_unique | is_counting | bool(self._measures)
        for index in np.flatnonzero(needs_words).tolist():
            status, found = self.statuses[index], self._tallies["found"].item(index)
            if status == "found":
                count = counted(found, "solution") if is_counting else "several" * (found > 1)
                facts = [count, *(each[index] for each in self._measures.values())]
                lines[index] += " " + ", ".join(str(fact) for fact in facts if fact)
            elif found:
                lines[index] = f"{status}: at least {counted(found, 'solution')}"
            else:
                lines[index] = ": ".join(filter(None, [status, self._clash(index)]))
        return lines

    def as_json(self, seconds: float) -> list[str]:
        """Each is given an equal share of the `seconds` that the block took."""
        tallies, statuses, count = self._tallies, self.statuses, len(self.statuses)
        costs = _texts((self._run.clues == 0).sum(axis=1))
        boards, clashes = _json_boards(self._solutions, self._run.layout.side), ["null"] * count
        nodes, backtracks, found = (
            _texts(tallies[name]) for name in ("nodes", "backtracks", "found")
        )
        for index in np.flatnonzero(~self._is_unique).tolist():
            if statuses[index] != "found":
                costs[index] = "null"
            if found[index] == "0":
                boards[index], clashes[index] = "null", json.dumps(self._clash(index))
        lines = [*map(str, self._run.lines)]
        columns = [statuses, costs, nodes, nodes, backtracks, boards, found, clashes, lines]
        columns += ([*map(json.dumps, each)] for each in self._measures.values())
        first, *between = map(repeat, _template([*self._measures], seconds / count).split("%s"))
        parts = chain.from_iterable(zip(columns, between, strict=True))
        return [*map("".join, zip(first, *parts, strict=False))]

    def _measure(self, limits: Limits) -> None:
        """A puzzle whose rating outlasts the limits counts as stopped."""
        run, tallies, measures = self._run, self._tallies, self._measures
        for index in np.flatnonzero((tallies["complete"] > 0) & (tallies["found"] == 1)).tolist():
            if "level" in measures:
                measures["level"][index] = level_needed(run.layout, run.clues[index])
            if "rating" in measures:
                meter = Meter(limits.left(), limits.max_nodes)
                try:
                    measures["rating"][index] = rating_of(
                        Puzzle(run.layout, run.clues[index]), meter
                    )
                except Stopped:
                    tallies["complete"][index] = False

    def _clash(self, index: int) -> str | None:
        is_none = self.statuses[index] == "none"
        return self._run.layout.clash(self._run.clues[index]) if is_none else None


def solution_lines(solutions: UInt8s, symbols: Symbols, side: int) -> list[str]:
    """With a character for each cell, so that they read back."""
    letters = "".join(FROM_ONE if symbols == NUMBERS else symbols).encode().ljust(256)
    return _cut(solutions.tobytes().translate(letters).decode(), side * side)


def _texts(numbers: Ints) -> list[str]:
    """Few of them differ, so each is written once."""
    distinct, places = np.unique(numbers, return_inverse=True)
    texts: list[str] = np.array([*map(str, distinct)], object)[places].tolist()
    return texts


def _json_boards(boards: UInt8s, side: int) -> list[str]:
    if side > 9:
        return [*map(compact, boards.reshape(-1, side, side).tolist())]
    blank = np.frombuffer(compact([[0] * side] * side).encode(), np.uint8)
    letters = np.tile(blank, (len(boards), 1))
    rows = letters[:, 1:].reshape(len(boards), side, -1)  # Each is as "[1,2,3,4],".
    rows[..., 1 : 2 * side : 2] += boards.reshape(-1, side, side)
    return _cut(letters.tobytes().decode(), len(blank))


def _template(measures: list[str], seconds: float) -> str:
    stats = dict.fromkeys(Stats._fields, "%s") | {"seconds": float(f"{seconds:.3g}")}
    more = ["solution", "count", "clash", "line", *measures]
    fields = dict.fromkeys(FIELDS) | {"status": "<status>", "cost": "%s", "stats": stats}
    text = compact(fields | dict.fromkeys(more, "%s"))
    return text.replace('"%s"', "%s").replace("<status>", "%s")


def _cut(text: str, length: int) -> list[str]:
    return [text[first : first + length] for first in range(0, len(text), length)]
