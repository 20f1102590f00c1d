"""The `--out` file of a checkpointed listing. It grows across runs, and holds each solution once.

The checkpoint notes how much of the file belongs to it. Anything beyond that is cut off, to be
found again. If the file held something else at first, the listing grows in a draft, whose number
the checkpoint notes too.
"""

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Literal

from clew.cli.output.report import Report, note
from clew.core.errors import InputError
from clew.core.files import (
    CHUNK_BYTES,
    draft_of,
    has_content,
    new_draft,
    publish,
    sync,
    where_kept,
    writing,
)
from clew.parallel.split.progress import SearchProgress


class ResumableOutput:
    def __init__(self, path: str, draft: int, as_json: bool, mode: Literal["w+b", "r+b"]) -> None:
        self.path, self.is_draft = _place(path, draft), draft > 0
        with writing(path):
            self._file = self.path.open(mode)
        self.stream = TextIOWrapper(self._file, "utf-8", newline="\n")
        self._length = self._checksum = 0
        self._as_json, self._draft = as_json, draft

    def mark(self) -> tuple[int, ...]:
        """All that has been written so far."""
        self.stream.flush()
        self._read_to(self._file.tell())
        return self._length, self._checksum, int(self._as_json), *[self._draft] * self.is_draft

    def sync(self) -> None:
        """A checkpoint must not reach the disk before what it vouches for."""
        os.fsync(self._file.fileno())

    def begins_with(self, mark: tuple[int, ...]) -> bool:
        """Whether the file is as it was at that mark, from which it then goes on."""
        self._read_to(mark[0])
        return self.mark()[:3] == mark

    def cut_back(self) -> None:
        self._file.truncate()

    def _read_to(self, length: int) -> None:
        self._file.seek(self._length)
        while chunk := self._file.read(min(length - self._length, CHUNK_BYTES)):
            self._length += len(chunk)
            self._checksum = zlib.crc32(chunk, self._checksum)


@contextmanager
def resumable_output(
    path: str, progress: Callable[[], SearchProgress], report: Report
) -> Iterator[ResumableOutput]:
    """Send a report to a file, after what the `progress` says was written there."""
    output = _resumed(path, progress(), report) if progress().written else _begun(path, report)
    is_complete = False
    try:
        with writing(path, output.path), output.stream:
            with report.redirected(output.stream, is_begun=output.mark()[0] > 0):
                yield output
            sync(output.stream)
        is_complete = report.is_complete
    finally:
        if is_complete:
            if output.is_draft:
                publish(output.path, path)
        elif not progress().written:  # The next run could not know the file for its own.
            output.path.unlink(missing_ok=True)
        elif output.is_draft:
            note(where_kept(output.path, path))


def _begun(path: str, report: Report) -> ResumableOutput:
    return ResumableOutput(path, new_draft(path) if has_content(path) else 0, report.as_json, "w+b")


def _resumed(path: str, progress: SearchProgress, report: Report) -> ResumableOutput:
    mark, is_finished = progress.written[:3], not progress.entries
    draft = progress.written[3] if len(progress.written) > 3 else 0
    for number in (draft, 0) if is_finished else (draft,):  # A finished draft has been renamed.
        if has_content(_place(path, number)):
            output = ResumableOutput(path, number, report.as_json, "r+b")
            if output.begins_with(mark):
                if not is_finished:
                    output.cut_back()
                # It goes on in the form that it has, whatever its name.
                with output.path.open("rb") as file:
                    report.is_one_document &= file.read(1) != b"{"
                return output
            output.stream.close()
    raise InputError(
        f"{draft_of(path, draft) if draft and not is_finished else path} does not hold the "
        "solutions that the checkpoint has listed so far; give the same --out and --json as "
        "before, or a new --checkpoint to start afresh"
    )


def _place(path: str, draft: int) -> Path:
    return draft_of(path, draft) if draft else Path(os.path.realpath(path))
