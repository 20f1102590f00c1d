"""The bytes of a file, with what a reader needs to complain about them."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from io import BytesIO, TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from clew.errors import InputError
from clew.files import FilePath, chunks_in, chunks_of, joined, length_of, path_of

HEAD_BYTES = 8192  # A format must show itself this early.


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
        rest = iter(chunks)
        first = next(rest, b"")
        self.opening = first[:HEAD_BYTES]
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

    @cached_property
    def data(self) -> bytes:
        return joined(self.chunks, self.name, self.length)

    @cached_property
    def head(self) -> str:
        """The first lines, for telling formats apart."""
        return self.opening.decode("utf-8-sig", "replace").replace("\r", "\n")

    def starts_like(self, pattern: str) -> bool:
        return re.search(pattern, self.head, re.IGNORECASE | re.MULTILINE) is not None

    def lines(self) -> Iterator[Line]:
        if b"\0" in self.data:
            raise self.fault("it is binary or UTF-16, and clew reads mazes from UTF-8 text")
        try:
            for number, text in enumerate(TextIOWrapper(BytesIO(self.data), "utf-8-sig"), 1):
                yield Line(number, text.removesuffix("\n"))
        except UnicodeDecodeError:
            raise self.fault("it is not UTF-8 text; save it as UTF-8") from None

    def fault(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}{'' if line is None else f', line {line}'}: {message}")
