"""The bytes of a file, with what a reader needs to complain about them."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO, TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from clew.errors import InputError
from clew.files import CHUNK_BYTES, FilePath, chunks_in, chunks_of, joined, length_of, path_of

HEAD_BYTES = 8192  # A format must show itself this early.
MAX_LINES = 2**22  # Of a text that is held whole.

# What a typist cannot see: byte-order marks within joined files, zero-width spaces, emoji
# selectors, page breaks and DOS's end mark; no-break spaces; and a word processor's line break.
_UNSEEN = dict.fromkeys("\ufeff\u200b\ufe0f\f\x1a", "") | {"\xa0": " ", "\u2028": "\n"}
_FENCE = re.compile(r"^ *```\w* *$", re.MULTILINE)


class Line(NamedTuple):
    number: int  # From 1.
    text: str


class BadLine(NamedTuple):
    """A fault in a file of many puzzles or queries, which need not spoil the others."""

    line: int
    error: str


class Source:
    """A reader takes the whole `data`, or else streams the `chunks`, which come only once."""

    def __init__(
        self, name: str, chunks: Iterable[bytes], path: Path | None = None, length: int = 0
    ) -> None:
        self.name = name
        self.path = path  # Without one, the source may name no other file.
        self.length = length  # In bytes, or 0 if it is not known.
        self._unit = "line"
        self.named: list[Path] = []  # The other files that were read for it.
        rest = iter(chunks)
        first = next(rest, b"")
        self.opening = first[:HEAD_BYTES]
        self.is_long = len(first) > HEAD_BYTES  # Then its opening may end within a line.
        self.chunks: Iterator[bytes] = chain([first], rest)

    @classmethod
    def of_file(cls, path: FilePath) -> "Source":
        path = path_of(path)
        return cls(str(path), chunks_of(path), path, length_of(path))

    @classmethod
    def of_argument(cls, name: str) -> "Source":
        """As a command names it: `-` is standard input."""
        if name == "-" and sys.stdin:
            return cls("standard input", chunks_in(sys.stdin.buffer))
        return cls.of_file(name)

    def inner(self, text: str, unit: str) -> "Source":
        """A text that was unwrapped from this source. Faults call each of its lines a `unit`."""
        inner = Source(self.name, [text.encode(errors="replace")])
        inner._unit = unit
        return inner

    def companion(self, path: Path) -> "Source":
        """A file that this one names."""
        self.named.append(path)
        return self.of_file(path)

    @cached_property
    def data(self) -> bytes:
        data = joined(self.chunks, self.name, self.length)
        self.chunks = chunks_in(BytesIO(data))  # One reader may look, and another then stream it.
        return data

    @cached_property
    def head(self) -> str:
        """The first lines, for telling formats apart."""
        return as_seen(TextIOWrapper(BytesIO(self.opening), "utf-8", "replace").read())

    def starts_like(self, pattern: str) -> bool:
        return re.search(pattern, self.head, re.IGNORECASE | re.MULTILINE) is not None

    def lines(self) -> Iterator[Line]:
        if b"\0" in self.data:
            raise self.fault("it is binary or UTF-16, and clew reads UTF-8 text; save it as UTF-8")
        file, count = TextIOWrapper(BytesIO(self.data), "utf-8"), 0
        try:
            while piece := file.read(CHUNK_BYTES) + file.readline():
                texts = as_seen(piece).removesuffix("\n").split("\n")
                if count + len(texts) > MAX_LINES:
                    raise self.fault(f"it has more than the limit of {MAX_LINES:,} lines")
                yield from map(Line._make, enumerate(texts, count + 1))
                count += len(texts)
        except UnicodeDecodeError:
            raise self.fault("it is not UTF-8 text; save it as UTF-8") from None

    def text(self) -> str:
        return "\n".join(line.text for line in self.lines())

    def fault(self, message: str, line: int | None = None) -> InputError:
        place = "" if line is None else f", {self._unit} {line}"
        return InputError(f"{self.name}{place}: {message}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Add the source's name to a fault that code which knows no sources finds."""
        try:
            yield
        except InputError as error:
            raise self.fault(str(error)) from None


def as_seen(text: str) -> str:
    """A text as its typist saw it, and without the fences that copying from Markdown brings."""
    for unseen, seen in _UNSEEN.items():
        text = text.replace(unseen, seen)
    return _FENCE.sub("", text) if "`" in text else text


def skipped(lines: list[Line], what: str = "text on line") -> list[str]:
    """A note for the legend, if there are any such lines."""
    numbers = [str(line.number) for line in sorted(lines)[:5]] + ["..."] * (len(lines) > 5)
    return [f"{what} {', '.join(numbers)} skipped"] if lines else []
