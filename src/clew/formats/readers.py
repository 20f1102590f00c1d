"""Choosing a reader by a source's content."""

from collections.abc import Callable, Set
from inspect import signature
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.formats import generated, images, moving_ai, ros, scenarios, sudokus, unreadable
from clew.formats.json_forms import documents
from clew.formats.picture import reader as picture
from clew.formats.source import Source
from clew.formats.tables import npy
from clew.formats.tables import reader as table
from clew.formats.typed import reader as typed


class Reader(NamedTuple):
    kind: str
    recognizes: Callable[[Source], bool]
    read: Callable[..., Any]  # Takes the source, and then its options by name.
    stream: Callable[..., Any] | None = None  # The same, but bad lines keep their places.

    @property
    def options(self) -> list[str]:
        return [*signature(self.read).parameters][1:]


SUDOKU = Reader("a Sudoku file", sudokus.recognizes, sudokus.read, sudokus.SudokuStream)
TABLE = Reader("a table", table.recognizes, table.read)
# A table of digits may be either, and any of these options says that it is a map.
OF_MAPS = {"start", "goal", "start_xy", "goal_xy", *TABLE.options}
JSON = Reader("a map or Sudoku in JSON", documents.recognizes, documents.read, documents.stream)
UNREADABLE = Reader("no source", unreadable.recognizes, unreadable.read)

READERS = (
    Reader("a picture", images.recognizes, picture.read),
    Reader("a NumPy array", npy.recognizes, npy.read),
    JSON,
    Reader("a ROS map's YAML file", ros.recognizes, ros.read),
    Reader("a maze in JSON", generated.recognizes, generated.read),
    UNREADABLE,
    Reader("a scenario file", scenarios.recognizes, scenarios.read, scenarios.with_bad_lines),
    Reader("a Moving AI map", moving_ai.recognizes, moving_ai.read),
    SUDOKU,
    TABLE,
    Reader("a typed maze", lambda source: True, typed.read),
)


def reader_for(source: Source, options: Set[str] = frozenset()) -> Reader:
    if "box" in options and not JSON.recognizes(source):
        return SUDOKU
    readers = (each for each in READERS if each is not SUDOKU or not options & OF_MAPS)
    return next(reader for reader in readers if reader.recognizes(source))


def misplaced(options: Set[str], reader: Reader) -> dict[str, list[str]]:
    """Those of the options that are only for other formats, each with those formats."""
    if reader is UNREADABLE:  # It has a better complaint of its own.
        return {}
    kinds = {name: [each.kind for each in READERS if name in each.options] for name in options}
    return {name: kinds[name] for name in sorted(options - {*reader.options}) if kinds[name]}


def read(source: Source, **options: Any) -> Any:
    """What a source describes. An option that is None is left to the format's custom."""
    reader, given = _chosen(source, options)
    return reader.read(source, **given)


def stream(source: Source, **options: Any) -> Any:
    """The same, but a bad line in a file of many does not hold back the rest."""
    reader, given = _chosen(source, options)
    return (reader.stream or reader.read)(source, **given)


def _chosen(source: Source, options: dict[str, Any]) -> tuple[Reader, dict[str, Any]]:
    given = {name: value for name, value in options.items() if value is not None}
    reader = reader_for(source, given.keys())
    if reader is UNREADABLE:
        unreadable.read(source)
    if unknown := [name for name in given if name not in reader.options]:
        raise InputError(
            f"{source.name} is {reader.kind}, which takes no {unknown[0]}=; "
            f"its options are {', '.join(reader.options)}"
        )
    return reader, given
