"""Reading and replacing files, with every failure as an `InputError`."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from clew.errors import InputError

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 600 * 2**20  # The largest grid fits, at two bytes a cell.


def path_of(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"expected the path of a file, not {path!r:.60}")
    return Path(path)


def read_bytes(path: FilePath) -> bytes:
    """The content of a file."""
    try:
        with path_of(path).open("rb") as file:
            _check_length(os.fstat(file.fileno()).st_size, path)
            return read_stream(file, path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_stream(stream: BinaryIO, name: FilePath) -> bytes:
    """The content of an open file or pipe."""
    data = stream.read(MAX_FILE_BYTES + 1)
    _check_length(len(data), name)
    return data


def _check_length(length: int, name: FilePath) -> None:
    if length > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is written whole."""
    target = Path(os.path.realpath(path_of(path)))
    draft = target.with_name(f".clew-{os.urandom(6).hex()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
