"""Files of Sudokus, which are read a piece at a time, so that one of any length fits in memory."""

import codecs
from collections.abc import Iterator
from io import IncrementalNewlineDecoder
from itertools import chain
from typing import Any

from clew.formats.source import Source, as_seen
from clew.formats.tables import nested
from clew.sudoku.board import Sudokus
from clew.sudoku.layout import box_of
from clew.sudoku.text import Entry, Fault, looks_like_sudoku, read_text

LONGEST_LINE = 100_000


class SudokuStream:
    """A file's entries, which can be gone through once."""

    def __init__(self, source: Source, box: Any = None) -> None:
        self.source = source
        self._bytes_read = self._lines_read = 0
        self._box = None if box is None else box_of(box)

    def __iter__(self) -> Iterator[Entry]:
        return read_text(self._batches(), self._box)

    def share_up_to(self, line: int) -> float | None:
        """Of the file, if its length is known, judging by the lines read so far."""
        lines = self._lines_read * self.source.length / max(self._bytes_read, 1)
        return min(line / lines, 1) if lines else None

    def _batches(self) -> Iterator[list[str]]:
        # A byte that is not UTF-8 does no harm in a comment, and is a bad clue anywhere else.
        decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")("replace"), True)
        unfinished = ""
        for chunk in chain(self.source.chunks, [b"\n"]):
            *lines, unfinished = as_seen(unfinished + decoder.decode(chunk)).split("\n")
            self._bytes_read += len(chunk)
            self._lines_read += len(lines)
            if max(map(len, [*lines, unfinished])) > LONGEST_LINE:
                lines = [line[:LONGEST_LINE] for line in lines]
                unfinished = unfinished[:LONGEST_LINE]
            if lines:
                yield lines


def recognizes(source: Source) -> bool:
    lines = nested.rows_in_head(source) if nested.is_nested(source) else source.head.split("\n")
    is_cut = source.is_long and len(lines) > 1
    return b"\0" not in source.opening and looks_like_sudoku(lines[: -1 if is_cut else None])


def read(source: Source, box: Any = None) -> Sudokus:
    runs = []
    for entry in SudokuStream(source, box):
        if isinstance(entry, Fault):
            raise source.fault(entry.error, entry.line)
        runs.append(entry)
    return Sudokus(runs)
