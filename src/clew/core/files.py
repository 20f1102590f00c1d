"""Reading and replacing files, with every failure as an `InputError`.

A file is written as a *draft* beside it, which is renamed once it is complete. A draft that holds
something of value stays where it is.
"""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, BinaryIO

from clew.core.errors import InputError
from clew.core.signals import unwinding

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 600 * 2**20  # The largest grid fits, at two bytes a cell.
CHUNK_BYTES = 2**20
LONGEST_STEM = 200  # Bytes, so that a draft's name is within the usual limit of 255.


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
def writing(path: FilePath, draft: Path | None = None) -> Iterator[None]:
    """Blame `path` for a failure to write it or its draft, and for no other."""
    try:
        yield
    except OSError as error:
        ours = (None, str(draft), os.path.realpath(path))
        if error.errno is None or (draft is not None and error.filename not in ours):
            raise
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def writable(path: FilePath) -> Path:
    """The file that `path` leads to, if that may be made or replaced."""
    target = Path(os.path.realpath(path_of(path)))
    with writing(path):
        if not target.parent.is_dir():
            fault = "there is no such folder"
        elif not os.access(target.parent, os.W_OK):
            fault = "its folder is read-only"
        elif not os.path.lexists(target):
            return target
        elif not target.is_file():
            fault = "it is not an ordinary file"
        # A rename asks no leave of the file, and root may write any.
        elif not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            fault = "it is read-only"
        else:
            return target
    raise InputError(f"cannot write {path}: {fault}")


def has_content(path: FilePath) -> bool:
    """Whether replacing it would lose anything."""
    return Path(path).is_file() and length_of(path) > 0


def draft_of(path: FilePath, number: int) -> Path:
    """Beside `all.txt`, the drafts are `all.draft.txt`, `all.draft-2.txt` and so on."""
    target = Path(os.path.realpath(path))
    stem = target.stem.encode(errors="ignore")[:LONGEST_STEM].decode(errors="ignore")
    return target.with_name(f"{stem}.draft{f'-{number}' * (number > 1)}{target.suffix[:8]}")


def new_draft(path: FilePath) -> int:
    """Make an empty draft with the file's owner and permissions, and give its number."""
    target, number = writable(path), 1
    with writing(path):
        while True:
            try:
                (draft := draft_of(path, number)).touch(exist_ok=False)
                break
            except FileExistsError:
                number += 1
    with suppress(OSError):  # The file may be new, or another user's.
        old = target.stat()
        draft.chmod(stat.S_IMODE(old.st_mode))
        if hasattr(os, "chown"):
            os.chown(draft, old.st_uid, old.st_gid)
    return number


@contextmanager
def drafting(path: FilePath) -> Iterator[Path]:
    """A new draft, which is removed if it cannot be finished."""
    with unwinding():
        draft = draft_of(path, new_draft(path))
        try:
            with writing(path, draft):
                yield draft
        except _RenameRefused:
            raise
        except BaseException:
            draft.unlink(missing_ok=True)
            raise


class _RenameRefused(InputError):
    pass


def publish(draft: Path, path: FilePath) -> None:
    """Put a finished draft in the file's place."""
    try:
        with writing(path):
            draft.replace(writable(path))
    except InputError as error:
        raise _RenameRefused(f"{error}. The finished output is in {draft}") from None


def sync(file: IO[bytes] | IO[str]) -> None:
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is written whole."""
    with drafting(path) as draft:
        with draft.open("wb") as file:
            yield file
            sync(file)
        publish(draft, path)


def keep_partial(path: FilePath, write: Callable[[Path], None]) -> str:
    """Write an unfinished answer to a draft, and give the words that say where it is."""
    with drafting(path) as draft:
        write(draft)
    return where_kept(draft, path)


def where_kept(draft: Path, path: FilePath) -> str:
    return f"The output so far is in {draft}" + f"; {path} is left as it was" * has_content(path)
