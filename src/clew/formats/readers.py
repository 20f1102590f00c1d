"""Choosing a reader by a source's content."""

from collections.abc import Callable
from inspect import signature
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.formats import cost_table, images, moving_ai, npy, ros, scenarios, typed_maze
from clew.formats.picture import reader as picture
from clew.formats.source import Source


class Reader(NamedTuple):
    kind: str
    recognizes: Callable[[Source], bool]
    read: Callable[..., Any]  # Takes the source, and then its options by name.

    @property
    def options(self) -> list[str]:
        return [*signature(self.read).parameters][1:]


READERS = (
    Reader("a picture", images.recognizes, picture.read),
    Reader("a NumPy array", npy.recognizes, npy.read),
    Reader("a ROS map", ros.recognizes, ros.read),
    Reader("a scenario file", scenarios.recognizes, scenarios.read),
    Reader("a Moving AI map", moving_ai.recognizes, moving_ai.read),
    Reader("a table", cost_table.recognizes, cost_table.read),
    Reader("a typed maze", lambda source: True, typed_maze.read),
)


def reader_for(source: Source) -> Reader:
    return next(reader for reader in READERS if reader.recognizes(source))


def read(source: Source, **options: Any) -> Any:
    """What a source describes. An option that is None is left to the format's custom."""
    reader = reader_for(source)
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := [name for name in given if name not in reader.options]:
        raise InputError(
            f"{source.name} is {reader.kind}, which takes no {unknown[0]}=; "
            f"its options are {', '.join(reader.options)}"
        )
    return reader.read(source, **given)
