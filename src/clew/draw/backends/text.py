"""A drawing as plain text."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from clew.core.drawable import has_text
from clew.core.result import Result
from clew.core.trace.trace import Trace
from clew.draw.backends import terminal
from clew.draw.compose.figures import VERDICTS, board_scene, check
from clew.draw.compose.request import SaveRequest, is_problem
from clew.draw.compose.sample_states import table_of
from clew.draw.paint import font


def write(request: SaveRequest, file: BinaryIO) -> None:
    for number, entry in enumerate(request.entries):
        file.write(b"\n" * (number > 0))
        file.writelines(f"{line}\n".encode() for line in _lines(*entry))


def _lines(subject: object, result: Result | None) -> Iterable[str]:
    if has_text(subject):
        return [subject.__clew_text__(result).rstrip("\n")]
    if isinstance(subject, Trace):
        return map(font.legible, subject.steps())
    if is_problem(subject):
        return _solution(subject, result)
    check(scene := board_scene(subject, result))
    return terminal.render(scene)


def _solution(problem: object, result: Result | None) -> Iterator[str]:
    yield from map(font.legible, table_of(problem, result))
    if result is not None and not result:
        yield VERDICTS[result.status]
