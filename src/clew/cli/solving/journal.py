"""The `--out` file of a checkpointed listing. It grows across runs, and holds each solution once.

The checkpoint notes how much of the file belongs to it. Anything beyond that is cut off, to be
found again.
"""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from clew.cli.report import Report
from clew.errors import InputError
from clew.files import CHUNK_BYTES


class Journal:
    def __init__(self, file: BinaryIO, as_json: bool) -> None:
        self._file, self._length, self._checksum = file, 0, 0
        self.stream = TextIOWrapper(file, "utf-8", newline="\n")
        self._as_json = as_json

    def mark(self) -> tuple[int, ...]:
        """All that has been written so far."""
        self.stream.flush()
        self._read_to(self._file.tell())
        return self._length, self._checksum, int(self._as_json)

    def sync(self) -> None:
        """A checkpoint must not reach the disk before what it vouches for."""
        os.fsync(self._file.fileno())

    def cut_back(self, mark: tuple[int, ...]) -> bool:
        """Only if the file begins as it did at that mark."""
        self._read_to(mark[0])
        if is_same := self.mark() == mark:
            self._file.truncate()
        return is_same

    def _read_to(self, length: int) -> None:
        self._file.seek(self._length)
        while chunk := self._file.read(min(length - self._length, CHUNK_BYTES)):
            self._length += len(chunk)
            self._checksum = zlib.crc32(chunk, self._checksum)


@contextmanager
def journaling(path: str, written: tuple[int, ...], report: Report) -> Iterator[Journal]:
    """Send a report to a file, after what a checkpoint says was `written` there."""
    journal = Journal(_opened(path, is_new=not written), report.as_json)
    with journal.stream, report.sent_to(journal.stream):
        if written and not journal.cut_back(written):
            raise _mismatch(path)
        yield journal


def _opened(path: str, is_new: bool) -> BinaryIO:
    try:
        if Path(path).is_file() or (is_new and not Path(path).exists()):
            return Path(path).open("w+b" if is_new else "r+b")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if is_new:
        raise InputError(f"cannot write {path}: it is not an ordinary file")
    raise _mismatch(path)


def _mismatch(path: str) -> InputError:
    return InputError(
        f"{path} does not hold the solutions that the checkpoint has listed so far; give the "
        "same --out and --json as before, or a new --checkpoint to start afresh"
    )
