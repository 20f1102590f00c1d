"""Chronological backtracking, as a reversible problem for the general engine.

Golomb and Baumert, "Backtrack Programming", 1965.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from clew.core.limits import Meter
from clew.core.scene import Scene
from clew.core.trace.trace import Trace, log_of
from clew.search import tracer
from clew.search.engine import Engine
from clew.search.problem.interfaces import bits
from clew.sudoku import render
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.symbols import digits_in, line_of

# The engine's phrases, as they are said of a Sudoku.
PHRASES = {
    tracer.STARTS.phrase: "starts with the clues",
    tracer.STEPS.phrase: "writes {move}",
    tracer.DEAD_END.phrase: "no other digit fits; rubs out {move} and backs up",
    tracer.BACKS_UP.phrase: "rubs out {move} and backs up",
    tracer.ARRIVES.phrase: "the board is full",
}


class Backtracker:
    """Fill the open cells in reading order. A move is a digit that the cell's regions allow."""

    def __init__(self, board: Puzzle) -> None:
        layout = board.layout
        self.digits: list[int] = board.clues.tolist()
        self.blanks = [cell for cell, digit in enumerate(self.digits) if not digit]
        self.blanks += [-1] * (len(self.digits) + 1 - len(self.blanks))  # One length compiles once.
        self.filled = 0
        self.every_digit = (2 << layout.side) - 2
        # By region, a bit for each digit in it. A cell's regions are those of `homes` from its
        # `first_home` up to the next cell's.
        self.used = [0] * len(layout.regions)
        homes: list[list[int]] = [[] for _ in self.digits]
        for number, region in enumerate(layout.regions.values()):
            for cell in region:
                homes[cell].append(number)
                self.used[number] |= 1 << self.digits[cell]
        self.homes: list[int] = []
        self.first_home = [0]
        for regions in homes:
            self.homes += regions
            self.first_home.append(len(self.homes))

    def moves(self) -> Iterator[int]:
        cell, allowed = self.blanks[self.filled], self.every_digit
        for home in range(self.first_home[cell], self.first_home[cell + 1]):
            allowed &= ~self.used[self.homes[home]]
        return bits(allowed)

    def do(self, digit: int) -> None:
        self.toggle(digit)
        self.filled += 1

    def undo(self, digit: int) -> None:
        self.filled -= 1
        self.toggle(digit)

    def toggle(self, digit: int) -> None:
        cell = self.blanks[self.filled]
        self.digits[cell] ^= digit
        for home in range(self.first_home[cell], self.first_home[cell + 1]):
            self.used[self.homes[home]] ^= 1 << digit

    def is_goal(self) -> bool:
        return self.blanks[self.filled] < 0

    def snapshot(self) -> str:
        return line_of(self.digits)


class _Entry(int):
    """A digit that can say where it goes."""

    text = ""

    def __str__(self) -> str:
        return self.text


class TracedBacktracker(Backtracker):
    """The same rules, with the words and pictures that a trace needs."""

    def __init__(self, board: Puzzle) -> None:
        super().__init__(board)
        self._board = board

    def moves(self) -> Iterator[int]:
        row, col = divmod(self.blanks[self.filled], self._board.layout.side)
        for entry in map(_Entry, filter(self._keeps_variant, super().moves())):
            entry.text = f"{self._board.symbols[entry]} in r{row + 1}c{col + 1}"
            yield entry

    def _keeps_variant(self, digit: int) -> bool:
        layout, cell = self._board.layout, self.blanks[self.filled]
        if not layout.variant.has_rules:
            return True
        digits = [*self.digits[:cell], digit, *self.digits[cell + 1 :]]
        return digit not in map(digits.__getitem__, layout.peers[cell].tolist()) and not any(
            cell in each.cells and each.is_broken(digits, layout.side) for each in layout.conditions
        )

    def scene(self, state: str) -> Scene:
        digits = digits_in(state)
        written = (cell for cell in reversed(self.blanks) if cell >= 0 and digits[cell])
        return render.scene(self._board, digits, next(written, None))


@contextmanager
def engine(board: Puzzle, meter: Meter, trace: Trace | None) -> Iterator[Engine]:
    """For a board whose clues do not clash. Unless it is watched or a variant, it is compiled."""
    if trace is None:
        from clew.compiler.compiled_problem import Compiled  # It is slow to import.

        if board.layout.variant.has_rules:
            yield Engine(TracedBacktracker(board), meter, None)
        else:
            yield Compiled(Backtracker(board)).__clew_engine__(meter, None)
        return
    try:
        yield Engine(TracedBacktracker(board), meter, trace)
    finally:
        log_of(trace).words[:] = [PHRASES.get(word, word) for word in log_of(trace).words]
