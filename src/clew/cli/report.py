"""Printing answers, for a person or as JSON Lines, and the exit status that they add up to."""

import json
import math
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
from io import TextIOWrapper
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

import numpy as np

from clew.cli.options import Options, flag
from clew.draw import terminal
from clew.errors import InputError
from clew.files import replacing
from clew.scene import Scene
from clew.search.result import Result

if TYPE_CHECKING:
    from clew.cli.easel import Easel

Item = TypeVar("Item")

# The worst outcome comes first.
EXIT_STATUS = {"invalid": 2, "stopped": 3, "none": 1, "partial": 1, "found": 0}
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
JSON_SUFFIXES = (".json", ".jsonl")
TEXT_SUFFIXES = (".txt", *JSON_SUFFIXES)

compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Report:
    def __init__(self, stream: TextIO, as_json: bool, easel: "Easel | None" = None) -> None:
        self.as_json = as_json
        self.easel = easel
        self.outcomes: Counter[str] = Counter()
        self._stream = stream

    @property
    def exit_status(self) -> int:
        return next((code for status, code in EXIT_STATUS.items() if self.outcomes[status]), 0)

    @property
    def is_on_screen(self) -> bool:
        return self._stream.isatty()

    @contextmanager
    def sent_to(self, stream: TextIO) -> Iterator[None]:
        usual, self._stream = self._stream, stream
        try:
            yield
        finally:
            self._stream = usual

    def is_about(self, subject: object) -> None:
        """Name what the answers are to be drawn on, if they are drawn."""
        if self.easel:
            self.easel.subject = subject

    def answer(self, result: Result, words: str, **more: Any) -> None:
        """One result: all its fields and `more` as JSON, or else a line of words."""
        self.outcomes[result.status] += 1
        if self.easel:
            self.easel.add_result(result)
        if self.as_json:
            self._write_json(fields(result) | more)
        else:
            self.say(words)

    def say(self, text: str) -> None:
        """A line for a person. Users' labels in it cannot steer the terminal."""
        self.write(_CONTROLS.sub("?", text))

    def bad_line(self, line: int, error: str) -> None:
        self.outcomes["invalid"] += 1
        if self.as_json:
            self._write_json(
                dict.fromkeys(FIELDS) | {"status": "invalid", "error": error, "line": line}
            )
        else:
            self.write(f"line {line}: invalid: {error}")

    def picture(self, scene: Scene) -> None:
        """Files get a picture at full size, and the screen one that fits."""
        if self.easel:
            self.easel.add_scene(scene)
            return
        columns, lines = shutil.get_terminal_size((100, 50))
        room = (max(lines - 4, 20), max(columns, 20)) if self._stream is sys.stdout else None
        glyphs = terminal.UNICODE if "utf" in self._stream.encoding.lower() else terminal.ASCII
        color = self._stream.isatty() and not os.environ.get("NO_COLOR")
        self.write("\n".join(terminal.render(scene, room, glyphs, color)))

    def note(self, message: str) -> None:
        self._stream.flush()
        note(message)

    def sum_up(self, seconds: float) -> None:
        """After a file of many."""
        tally = [f"{self.outcomes[name]:,} {name}" for name in EXIT_STATUS if self.outcomes[name]]
        self.note(f"{', '.join(reversed(tally))}, in {seconds:.2f} s.")

    def progress(
        self, items: Iterable[Item], total: int, what: str, is_silent: bool = False
    ) -> Iterator[Item]:
        """The items, with a progress bar if that would not get mixed up with the answers.

        `is_silent` says that nothing is printed meanwhile.
        """
        if not sys.stderr.isatty() or (self._stream.isatty() and not is_silent):
            yield from items
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            yield from bar.track(items, total, description=what)

    def _write_json(self, value: dict[str, Any]) -> None:
        self.write(compact(_plain(value)))

    def write(self, text: str) -> None:
        self._stream.write(text + "\n")


FIELDS = ("status", "path", "moves", "cost", "waypoints", "walk", "stats", "trace")


def fields(result: Result) -> dict[str, Any]:
    own: dict[str, Any] = getattr(result, "_own_fields", dict)()
    values = {name: None if name in own else getattr(result, name) for name in FIELDS}
    return values | own | {"stats": result.stats._asdict(), "trace": None}


def _plain(value: Any) -> Any:
    """Any state or move as JSON can hold it, and as text if there is no better way."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if value.dtype.kind in "biu" else _plain(value.tolist())
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(map(_plain, value), key=str)
    if isinstance(value, list) and set(map(type, value)) <= {str, int}:
        return value
    if isinstance(value, list | tuple | bytes | bytearray):
        return [*map(_plain, value)]
    if is_dataclass(value) and not isinstance(value, type):
        return _plain(asdict(value))
    return str(value)


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def effort(result: Result) -> str:
    seconds = result.stats.seconds
    time = f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.2f} s"
    return f"{counted(result.stats.expanded, 'node')} expanded in {time}"


@contextmanager
def reporting(options: Options) -> Iterator[Report]:
    """A report to standard output, or to a file that is replaced once the report is complete.

    If that file is a picture, the words or the JSON still go to standard output.
    """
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
    for name in filter(options.peek, ("title", "paper", "per_page")):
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
