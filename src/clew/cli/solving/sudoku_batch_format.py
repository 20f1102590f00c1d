"""Writing the answers to a block of Sudokus, several times as fast as `Report` would."""

import json
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from clew.cli.output.json_lines import FIELDS, compact
from clew.core.messages import counted
from clew.core.status import Stats
from clew.native.arrays import Ints, UInt8s
from clew.sudoku.logic.candidates import level_needed
from clew.sudoku.symbols import FROM_ONE, NUMBERS, Symbols
from clew.sudoku.text import PuzzleBlock

STATUSES = np.array(["stopped", "none", "found"], object)


class AnswerFormatter:
    def __init__(
        self, run: PuzzleBlock, tallies: NDArray[np.record], solutions: UInt8s, is_graded: bool
    ) -> None:
        self._run, self._tallies, self._solutions = run, tallies, solutions
        self._is_graded = is_graded
        is_complete = tallies["complete"] > 0
        self._is_unique = is_complete & (tallies["found"] == 1)
        self.statuses: list[str] = STATUSES[is_complete * (1 + (tallies["found"] > 0))].tolist()

    def in_words(self, is_counting: bool) -> list[str]:
        lines = solution_lines(self._solutions, self._run.symbols, self._run.layout.side)
        needs_words = ~self._is_unique | is_counting | self._is_graded
        for index in np.flatnonzero(needs_words).tolist():
            status, found = self.statuses[index], self._tallies["found"].item(index)
            if status == "found":
                count = counted(found, "solution") if is_counting else "several" * (found > 1)
                lines[index] += " " + ", ".join(filter(None, [count, self._level(index)]))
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
        if self._is_graded:
            columns.append([json.dumps(self._level(index)) for index in range(count)])
        first, *between = map(repeat, _template(self._is_graded, seconds / count).split("%s"))
        parts = chain.from_iterable(zip(columns, between, strict=True))
        return [*map("".join, zip(first, *parts, strict=False))]

    def _level(self, index: int) -> str | None:
        is_known = self._is_graded and self._is_unique[index]
        return level_needed(self._run.layout, self._run.clues[index]) if is_known else None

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


def _template(is_graded: bool, seconds: float) -> str:
    stats = dict.fromkeys(Stats._fields, "%s") | {"seconds": float(f"{seconds:.3g}")}
    more = ["solution", "count", "clash", "line", *["level"] * is_graded]
    fields = dict.fromkeys(FIELDS) | {"status": "<status>", "cost": "%s", "stats": stats}
    text = compact(fields | dict.fromkeys(more, "%s"))
    return text.replace('"%s"', "%s").replace("<status>", "%s")


def _cut(text: str, length: int) -> list[str]:
    return [text[first : first + length] for first in range(0, len(text), length)]
