"""The files of `--out` and `--trace`, however a command ends.

A file that holds something is replaced only by a complete answer. Anything less stays in a draft.
"""

import mmap
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from clew.cli.output.report import Report, note
from clew.core.errors import InputError
from clew.core.files import (
    FilePath,
    draft_of,
    has_content,
    keep_partial,
    new_draft,
    publish,
    sync,
    where_kept,
    writing,
)

if TYPE_CHECKING:
    from clew.cli.output.image import ImageOutput


@contextmanager
def text_file(path: str, report: Report) -> Iterator[None]:
    draft = draft_of(path, new_draft(path))
    try:
        with (
            writing(path, draft),
            draft.open("w", encoding="utf-8", newline="\n") as stream,
        ):
            with report.redirected(stream):
                yield
            sync(stream)
    except BaseException:
        if _cut_to_whole_lines(draft):
            note(where_kept(draft, path))
        else:
            draft.unlink(missing_ok=True)
        raise
    if report.is_complete or not has_content(path):
        publish(draft, path)
    elif report.has_results:
        note(where_kept(draft, path))
    else:
        draft.unlink()
        note(f"{report.last_summary}; {path} is left as it was")


def _cut_to_whole_lines(path: Path) -> int:
    """A full disk cuts the last line short, and that would read as another answer."""
    if not has_content(path):
        return 0
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        length = data.rfind(b"\n") + 1
    os.truncate(path, length)
    return length


@contextmanager
def image_file(image: "ImageOutput", report: Report) -> Iterator[None]:
    path = image.target.path
    try:
        yield
    except BaseException:
        if report.has_results and image.has_unsaved_results:
            with suppress(InputError):  # The first failure is the one to tell.
                note(keep_partial(path, image.draw))
        raise
    if report.has_results or image.target.format.plays_trace or not has_content(path):
        _place(path, image.draw, report.is_complete)
    else:
        note(f"Nothing was found; {path} is left as it was")


@contextmanager
def saving_trace(report: Report) -> Iterator[None]:
    """The trace of a search that has ended is saved even if its report then fails."""
    try:
        yield
    finally:
        if report.trace:
            trace, path = report.trace
            _place(path, trace.save, bool(report.outcomes) and report.is_complete)


def _place(path: FilePath, write: Callable[[FilePath], None], is_complete: bool) -> None:
    if is_complete or not has_content(path):
        write(path)
    else:
        note(keep_partial(path, write))
