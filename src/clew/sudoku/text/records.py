"""What a text yields: blocks of puzzles, and faults in their places."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from clew.native.arrays import (
    UInt8s,
)
from clew.sudoku.layout import Layout
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.symbols import Symbols
from clew.text.lines import Fault


class ParsedPuzzle(NamedTuple):
    line: int
    digits: bytes
    layout: Layout
    symbols: Symbols


class PuzzleBlock(NamedTuple):
    """Consecutive puzzles of one kind."""

    lines: Sequence[int]
    clues: UInt8s  # A row for each.
    layout: Layout
    symbols: Symbols

    @classmethod
    def of(cls, line: int, puzzle: Puzzle) -> "PuzzleBlock":
        return cls([line], puzzle.clues[None], puzzle.layout, puzzle.symbols)

    def puzzle(self, index: int) -> Puzzle:
        return Puzzle(self.layout, self.clues[index], self.symbols)


Entry = PuzzleBlock | Fault


def in_blocks(items: Iterable[ParsedPuzzle | Fault]) -> Iterator[Entry]:
    for kind, group in groupby(items, lambda item: item[2:]):
        puzzles = []
        for item in group:
            if isinstance(item, Fault):
                yield item
            else:
                puzzles.append(item)
        if puzzles:
            digits = np.frombuffer(bytearray().join(each.digits for each in puzzles), np.uint8)
            yield PuzzleBlock(
                [each.line for each in puzzles], digits.reshape(len(puzzles), -1), *kind
            )
