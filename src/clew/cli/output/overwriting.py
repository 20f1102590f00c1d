"""Refusing, before any work is done, an output that would destroy another of a command's files."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress

from clew.core.errors import InputError
from clew.core.files import FilePath, path_of, writable
from clew.core.messages import flag

Identity = tuple[int, int] | str


def protect(values: Mapping[str, object], *read: FilePath | None) -> None:
    """`values` are the command's options, and `read` its inputs."""
    fonts = (str(values[name]) for name in ("font", "bold_font") if values.get(name))
    taken = _redirected() | {_identity(file): "an input" for file in (*read, *fonts) if file}
    for name in ("out", "trace", "checkpoint"):
        if (path := values.get(name)) is None:
            continue
        if (identity := _identity(path_of(path))) in taken:
            raise InputError(
                f"{flag(name)} would overwrite {path}, which is also {taken[identity]}; "
                "choose another file"
            )
        taken[identity] = flag(name)
        if name != "checkpoint":  # That is tried before the search begins.
            writable(str(path))


def _identity(path: FilePath) -> Identity:
    """The same for every link to a file."""
    try:
        facts = path_of(path).stat()
    except OSError:
        return os.path.realpath(path)
    return facts.st_dev, facts.st_ino


def _redirected() -> dict[Identity, str]:
    streams = {"input": sys.stdin, "output": sys.stdout, "error": sys.stderr}
    files: dict[Identity, str] = {}
    for name, stream in streams.items():
        with suppress(OSError, ValueError, AttributeError):  # It may be closed, or no file.
            facts = os.fstat(stream.fileno())
            files.setdefault((facts.st_dev, facts.st_ino), f"standard {name}")
    return files
