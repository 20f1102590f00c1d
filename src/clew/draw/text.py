"""A drawing as plain text."""

from collections.abc import Iterable
from typing import Any, BinaryIO

from clew.draw import font, terminal
from clew.draw.drawing import Drawing, blaming, is_problem
from clew.draw.figures import board_scene, check
from clew.draw.states import table_of
from clew.search.result import Result
from clew.search.trace import Trace


def write(drawing: Drawing, file: BinaryIO) -> None:
    for number, entry in enumerate(drawing.entries):
        file.write(b"\n" * (number > 0))
        file.writelines(f"{line}\n".encode() for line in _lines(*entry))


def _lines(subject: Any, result: Result | None) -> Iterable[str]:
    if hasattr(subject, "_text"):
        with blaming(result, subject):
            return [subject._text(result).rstrip("\n")]
    if isinstance(subject, Trace):
        return map(font.legible, subject.steps())
    if is_problem(subject):
        return map(font.legible, table_of(subject, result))
    check(scene := board_scene(subject, result))
    return terminal.render(scene)
