"""The public verbs that are no method of a class."""

from typing import Any

from clew.files import FilePath


def load(path: FilePath, **options: Any) -> Any:
    """The `Grid` or scenario set in a file, whose format is told by its content.

    Any map takes `diagonal=` and `cut_corners=`. A typed maze takes `wall=`, `start_mark=`,
    `goal_mark=` and `separator=`, and a scenario file takes `map=`, the path of its map.
    """
    from clew.formats import readers
    from clew.formats.source import BadLine, Source

    source = Source.of_file(path)
    loaded = readers.read(source, **options)
    for entry in getattr(loaded, "_entries", ()):
        if isinstance(entry, BadLine):
            raise source.fault(entry.error, entry.line)
    return loaded
