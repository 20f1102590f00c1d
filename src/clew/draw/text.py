"""A drawing as plain text."""

from collections.abc import Iterable
from typing import Any, BinaryIO

from clew.draw import font, terminal
from clew.draw.drawing import Drawing, is_problem
from clew.draw.figures import board_scene, check
from clew.draw.states import states_of
from clew.search.result import Result
from clew.search.trace import Trace
from clew.search.tracer import label_of


def write(drawing: Drawing, file: BinaryIO) -> None:
    for number, entry in enumerate(drawing.entries):
        file.write(b"\n" * (number > 0))
        file.writelines(f"{line}\n".encode() for line in _lines(*entry))


def _lines(subject: Any, result: Result | None) -> Iterable[str]:
    if hasattr(subject, "_text"):
        return [subject._text(result).rstrip("\n")]
    if isinstance(subject, Trace):
        return map(font.legible, subject.steps())
    if is_problem(subject):
        return map(font.legible, table_of(subject, result))
    check(scene := board_scene(subject, result))
    return terminal.render(scene)


def table_of(problem: Any, result: Result | None) -> list[str]:
    """Each move beside the state that it leads to."""
    moves = ["start", *map(label_of, (result.moves or []) if result is not None else [])]
    width, states = max(map(len, moves)), states_of(problem, result, range(len(moves)))
    return [
        f"{move:>{width}}  {label_of(state)}" for move, state in zip(moves, states, strict=True)
    ]
