"""From problems to the bytes of a `.json` file, and back."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from clew.errors import InputError
from clew.files import MAX_FILE_BYTES
from clew.formats.json_forms import fpuzzles, grids
from clew.formats.json_forms.fields import Document, Fields
from clew.formats.source import Source, as_seen
from clew.formats.sudokus import SudokuStream
from clew.grid.grid import Grid
from clew.scene import MAX_CELLS
from clew.sudoku.board import Sudoku, Sudokus
from clew.sudoku.text import Entry, Run

Board = Grid | Sudoku

_OPENING = re.compile(r'(?:\s*+(?:#|//).*+)*+\s*+\[?\s*+\{\s*+"')  # A comment is JSON's to refuse.
_JSON_LINES = re.compile(rb"\}\s*+\{")
_SIGNATURE = re.compile(rb'"(?:%b"|grid"\s*+:\s*+\[\s*+\[\s*+\{)' % grids.FORMAT.encode())


def dumps(boards: Board | Sequence[Board]) -> bytes:
    if isinstance(boards, Grid | Sudoku):
        data = _line(boards) + b"\n"
    else:
        _check_total([board.shape for board in boards if isinstance(board, Grid)])
        data = b"[\n%b\n]\n" % b",\n".join(map(_line, boards))
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"as JSON it is over the limit of {MAX_FILE_BYTES >> 20} MB, and would not open; "
            "save it in parts, or round its costs"
        )
    return data


def _line(board: Board) -> bytes:
    document = grids.document_of(board) if isinstance(board, Grid) else fpuzzles.document_of(board)
    return json.dumps(document, separators=(",", ":")).encode()


def _check_total(shapes: list[grids.Shape]) -> None:
    if sum(map(math.prod, shapes)) > MAX_CELLS:
        raise InputError(f"the maps of one file are over the limit of {MAX_CELLS:,} cells in all")


def loads(data: bytes, name: str = "the JSON") -> Grid | Sudokus | list[Board]:
    return read(Source(name, [data], length=len(data)))


def recognizes(source: Source) -> bool:
    """The keys may come in any order, so the opening alone may not tell."""
    if not _OPENING.match(source.head):
        return False
    is_lines = _JSON_LINES.search(source.opening)  # Those may be too many to hold.
    return bool(_SIGNATURE.search(source.opening if is_lines else source.data))


def read(
    source: Source, diagonal: bool | None = None, cut_corners: bool | None = None
) -> Grid | Sudokus | list[Board]:
    """Sudokus come as a sequence, even one, as from any other file."""
    content = _parsed(source)
    documents = content if isinstance(content, list) else [content]
    heads = []
    for number, document in enumerate(documents, 1):
        with _blamed(source, number, content):
            fields = Fields(document, "it")
            heads.append((fields, None if "grid" in fields.left else grids.shape_in(fields)))
    with source.blamed():
        _check_total(shapes := [shape for _, shape in heads if shape])
    if not shapes and not (diagonal is cut_corners is None):
        raise source.fault("it holds no map, so it takes no --diagonal or --cut-corners")
    boards: list[Board] = []
    for number, (fields, shape) in enumerate(heads, 1):
        with _blamed(source, number, content):
            boards.append(
                grids.grid_of(fields, shape, diagonal, cut_corners)
                if shape
                else fpuzzles.board_of(fields)
            )
    if not shapes:
        return Sudokus(_runs(boards))
    return boards[0] if content is not documents and isinstance(boards[0], Grid) else boards


def _parsed(source: Source) -> Document | list[object]:
    text = as_seen(source.data.decode(errors="replace"))
    try:
        content: Document | list[object] = json.loads(text, parse_float=_number)
    except (ValueError, RecursionError) as error:
        raise source.fault(f"its JSON is damaged or cut short ({error!s:.160})") from None
    return content


def _number(text: str) -> float:
    """Some programs write 4.0 for 4."""
    return int(number) if (number := float(text)).is_integer() else number


@contextmanager
def _blamed(source: Source, number: int, content: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise source.fault(f"item {number}: " * isinstance(content, list) + str(error)) from None


def _runs(boards: Sequence[Board]) -> list[Run]:
    return [
        Run([number], board._clues[None], board._layout, board._symbols)
        for number, board in enumerate(boards, 1)
        if isinstance(board, Sudoku)
    ]


class _Listed(SudokuStream):
    def __init__(self, source: Source, boards: Sudokus) -> None:
        super().__init__(source)
        self._boards = boards

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._boards._runs)


def stream(
    source: Source, diagonal: bool | None = None, cut_corners: bool | None = None
) -> Grid | SudokuStream:
    """As the command and the studio take it: one map, or any number of Sudokus."""
    match content := read(source, diagonal, cut_corners):
        case Sudokus():
            return _Listed(source, content)
        case (Grid() as grid) | [Grid() as grid]:
            return grid
    raise source.fault(
        "it is a list with several maps or kinds of puzzle, and clew solves one at a time; "
        "in Python, clew.load gives them all"
    )
