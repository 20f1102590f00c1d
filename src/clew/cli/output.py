"""`--out` and `--json`: where a command's report goes, and in what form."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

from clew.cli.options import Options
from clew.cli.report import Report, note
from clew.errors import InputError
from clew.files import replacing
from clew.search.limits import compile_hooks
from clew.words import flag

if TYPE_CHECKING:
    from clew.cli.easel import Easel

JSON_SUFFIXES = (".json", ".jsonl")
TEXT_SUFFIXES = (".txt", *JSON_SUFFIXES)


@contextmanager
def reporting(options: Options) -> Iterator[Report]:
    """A report to standard output, or to a file that is replaced once the report is complete.

    If that file is a picture, the words or the JSON still go to standard output.
    """
    if _note_compiling not in compile_hooks:
        compile_hooks.append(_note_compiling)
    out, as_json = options.peek("out"), options.take("json")
    suffix = Path(out or "").suffix.lower()
    if options.peek("checkpoint") is not None and options.peek("aim") == "all":
        if suffix not in TEXT_SUFFIXES:
            raise InputError(
                "--checkpoint with --aim all needs --out, a .txt or .jsonl file, so that each "
                "solution is written exactly once"
            )
        out, as_json = None, as_json or suffix in JSON_SUFFIXES  # A journal will take the file.
    else:
        options.take("out")
    easel = None if out is None or suffix in TEXT_SUFFIXES else _easel(out, suffix, options)
    for name in options.take_all("title", "paper", "per_page"):
        raise InputError(f"{flag(name)} is for a picture; give --out a file such as book.pdf")
    if out is None or easel:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        yield Report(sys.stdout, as_json, easel)
        if easel:
            easel.draw()
        return
    with replacing(out) as file:
        stream = TextIOWrapper(file, "utf-8", newline="\n")
        try:
            yield Report(stream, as_json or suffix in JSON_SUFFIXES)
        finally:
            stream.detach()


def _easel(out: str, suffix: str, options: Options) -> "Easel":
    # These bring Pillow, which words do not need.
    from clew.cli.easel import Easel
    from clew.draw.saving import FORMATS

    if suffix not in FORMATS:
        known = ", ".join(dict.fromkeys([*TEXT_SUFFIXES, *FORMATS]))
        raise InputError(f"--out writes {known}, and cannot tell what {out} is")
    if not os.path.isdir(Path(out).parent):  # noqa: PTH112 (it never raises)
        raise InputError(f"cannot write {out}: there is no such folder")
    return Easel(out, options)


@cache
def _note_compiling(advice: str) -> None:
    note(f"Compiling for this machine, which takes a few seconds... {advice}".rstrip())
