"""Reading and replacing files, with every failure as an `InputError`."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from clew.errors import InputError

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 600 * 2**20  # The largest grid fits, at two bytes a cell.
CHUNK_BYTES = 2**20


def path_of(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"expected the path of a file, not {path!r:.60}")
    return Path(path)


def read_bytes(path: FilePath) -> bytes:
    """The content of a file."""
    return joined(chunks_of(path), path, length_of(path))


def length_of(path: FilePath) -> int:
    """In bytes. That of a pipe is 0."""
    with _reading(path):
        return path_of(path).stat().st_size


def chunks_of(path: FilePath) -> Iterator[bytes]:
    with _reading(path), path_of(path).open("rb") as file:
        yield from chunks_in(file)


def chunks_in(stream: BinaryIO) -> Iterator[bytes]:
    return iter(partial(stream.read, CHUNK_BYTES), b"")


def joined(chunks: Iterable[bytes], name: FilePath, length: int = 0) -> bytes:
    """The whole of a file, unless that is too much to hold. A known `length` tells this early."""
    data = BytesIO()
    for chunk in chunks:
        data.write(chunk)
        if max(length, data.tell()) > MAX_FILE_BYTES:
            raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    return data.getvalue()


@contextmanager
def _reading(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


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
        if error.filename not in (None, str(draft), str(target)):  # The caller's own trouble.
            raise
        raise InputError(f"cannot write {path}: {error.strerror}") from None
