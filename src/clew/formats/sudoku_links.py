"""Variants that have a line each: f-puzzles links, and killer Sudokus as `3x3::k:` strings."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

import numpy as np

from clew.core.errors import InputError
from clew.formats import lz_string, sudokus
from clew.formats.json_forms import fpuzzles
from clew.formats.json_forms.fields import Fields, whole_if_possible
from clew.formats.source import Source
from clew.sudoku.board import Sudoku, Sudokus, puzzle_of
from clew.sudoku.layout import layout_of
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.regions import diagonals
from clew.sudoku.text import Entry, Fault, PuzzleBlock
from clew.sudoku.variant import CAGE, Marking, Variant

SITE = "https://www.f-puzzles.com/?load="
LONGEST_LINE = 2**20
# What follows the site's address, SudokuPad's prefix or nothing. Every f-puzzles text begins alike.
_LINK = re.compile(r"(?:[?&]load=|fpuzzles(?=N4I)|(?<![\w+/%])(?=N4I[\w+/%]{20}))(N[\w+/%=$-]*)")
_KILLER = re.compile(r"(?<!\d)(\d{1,2})x(\d{1,2}):(\w*):k:([\d:]*)", re.IGNORECASE | re.ASCII)
_SHORT_LINK = re.compile(r"f-puzzles\.com/\?id=|https?://(?:[\w.]*sudokupad\.app|tinyurl\.com)/")
_PLAIN = re.compile(r"(?=\d{0,80}[0.])[\d.]{81}(?!\S)")
_CONTINUED = re.compile(r"[\w+/%=:$-]+")


def link_to(board: Sudoku) -> str:
    return SITE + lz_string.compress(json.dumps(fpuzzles.document_of(board), separators=(",", ":")))


def holds_any(text: str) -> bool:
    return any(pattern.search(text) for pattern in (_LINK, _KILLER, _SHORT_LINK))


def recognizes(source: Source) -> bool:
    """A plain Sudoku may say in a comment where it came from."""
    lines = [line for line in source.head.split("\n") if not _is_comment(line)]
    return any(_LINK.search(line) or _KILLER.search(line) for line in lines) or (
        len(" ".join(lines).split()) == 1 and holds_any(" ".join(lines))
    )


def read(source: Source) -> Sudokus:
    return sudokus.gathered(LinkStream(source))


class LinkStream(sudokus.SudokuStream):
    """Other lines, such as titles, are skipped."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)

    def __iter__(self) -> Iterator[Entry]:
        for number, text in self._unwrapped():
            try:
                if len(text) > LONGEST_LINE:
                    raise InputError(f"it is over the limit of {LONGEST_LINE:,} characters")
                puzzles = [
                    *map(_linked, _LINK.findall(text)),
                    *map(_killer, _KILLER.finditer(text)),
                ]
                if not puzzles and _PLAIN.match(text):
                    raise InputError(
                        "a plain Sudoku cannot share a file with links or killer strings"
                    )
                if not puzzles:
                    raise InputError(
                        "the link only names a puzzle, or packs it in another way; open it in "
                        "f-puzzles, and export it as a long link"
                    )
                yield from (PuzzleBlock.of(number, puzzle) for puzzle in puzzles)
            except InputError as error:
                yield Fault(number, str(error))

    def _unwrapped(self) -> Iterator[tuple[int, str]]:
        """The lines with puzzles. Mail breaks a long one into several, which are joined again.
        A title that is joined to a whole link does no harm, as it lies past that one's end."""
        first, parts = 0, list[str]()
        for number, line in self.source.lines():
            text = "" if _is_comment(line) else line.strip()
            is_puzzle = holds_any(text) or bool(_PLAIN.match(text))
            is_continued = parts and _CONTINUED.fullmatch(text) and not is_puzzle
            if is_continued and (":" in text or not _KILLER.search(parts[0])):
                parts.append(text)
                continue
            if parts:
                yield first, "".join(parts)
            first, parts = number, [text] * is_puzzle
        if parts:
            yield first, "".join(parts)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//"))


def _linked(packed: str) -> Puzzle:
    letters = unquote(packed).partition("=")[0].replace("-", "/")
    try:
        document = json.loads(lz_string.decompress(letters), parse_float=whole_if_possible)
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("the link is damaged, or holds no f-puzzles document") from None
    return puzzle_of(fpuzzles.board_of(Fields(document, "the link")))


def _killer(found: re.Match[str]) -> Puzzle:
    """Each cell has its cage's code: 256 times the total, plus a number to tell cages apart."""
    box, flags, codes = (
        (int(found[1]), int(found[2])),
        found[3].lower(),
        found[4].strip(":").split(":"),
    )
    side = box[0] * box[1]
    if flags not in ("", "d"):
        raise InputError(f"it has rules that clew cannot solve by: the flags {flags!r:.20}")
    if box[0] != box[1]:
        raise InputError("only killer strings with square boxes, such as 3x3, can be read")
    if len(codes) != side * side or not all(0 < len(code) < 7 for code in codes):
        raise InputError(
            f"a killer string needs {side * side} numbers, and has {len(codes)} fields"
        )
    cages = defaultdict[int, list[int]](list)
    for cell, code in enumerate(map(int, codes)):
        if code:
            cages[code].append(cell)
    markings = [Marking(CAGE, (*cells,), code >> 8 or None) for code, cells in cages.items()]
    regions = (
        [[divmod(cell, side) for cell in each] for each in diagonals(side).values()]
        if flags
        else []
    )
    layout = layout_of(side, box, regions, Variant((*markings,)))
    return Puzzle(layout, np.zeros(side * side, np.uint8))
