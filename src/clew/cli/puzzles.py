"""Sources that name a problem: a built-in puzzle such as `frogs:3`, or `file.py:Name`."""

import inspect
import os
import re
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, NamedTuple

from clew import api, puzzles
from clew.errors import InputError
from clew.files import read_bytes


class Puzzle(NamedTuple):
    problem: Any
    aim: str = "shortest"  # The default.
    any_method: str | None = None  # For --aim any, where plain backtracking would wander.


class BuiltIn(NamedTuple):
    example: str
    counts: range  # Of the numbers after its name.
    make: Callable[..., Puzzle]


def _queens(size: int = 8) -> Puzzle:
    queens = puzzles.Queens(size)
    return Puzzle(api.compile(queens) if size > 9 else queens, "any")  # Or compiling takes longer.


def _tiles(*tiles: int) -> Puzzle:
    board = puzzles.Tiles(tiles)
    return Puzzle(api.compile(board) if len(tiles) > 9 else board, any_method="idastar")


def _jugs(*numbers: int) -> Puzzle:
    return Puzzle(puzzles.Jugs(numbers[:-1], numbers[-1]) if numbers else puzzles.Jugs())


BUILT_IN = {
    "frogs": BuiltIn(
        "frogs:3 or frogs:3,4", range(3), lambda *sides: Puzzle(puzzles.Frogs(*sides))
    ),
    "jugs": BuiltIn("jugs:3,5,4, the sizes and then the amount", range(100), _jugs),
    "knight": BuiltIn(
        "knight:8 or knight:5x6", range(3), lambda *sides: Puzzle(puzzles.Knight(*sides), "any")
    ),
    "queens": BuiltIn("queens:8", range(2), _queens),
    "tiles": BuiltIn("tiles:1,2,0,3,4,5,6,7,8", range(1, 100), _tiles),
}


def file_of(source: str) -> str:
    """The file that a source is read from, if it is read from one."""
    file = source.rpartition(":")[0]
    is_python = file.lower().endswith(".py") and not os.path.exists(source)  # noqa: PTH110
    return file if is_python else source


def puzzle_named(source: str) -> Puzzle | None:
    """The problem that a source names, if it names one. A file of that name comes first."""
    if source.lower().endswith(".py"):
        raise InputError(f"say which problem in {source} to solve, as in {source}:MyPuzzle")
    if os.path.exists(source):  # noqa: PTH110 (it never raises)
        return None
    if (file := file_of(source)) != source:
        return Puzzle(_from_file(Path(file), source.rpartition(":")[2]))
    kind, _, rest = source.lower().partition(":")
    if kind not in BUILT_IN:
        return None
    numbers = re.split(r"[\s,x]+", rest.strip()) if rest.strip() else []
    is_whole = all(re.fullmatch(r"-?[0-9]{1,18}", number) for number in numbers)
    if not is_whole or len(numbers) not in BUILT_IN[kind].counts:
        raise InputError(f"cannot make sense of {source!r:.60}; write {BUILT_IN[kind].example}")
    return BUILT_IN[kind].make(*map(int, numbers))


def _from_file(path: Path, name: str) -> Any:
    """A problem in a Python file: an object, or a class or function that makes one."""
    read_bytes(path)  # For its message, if the file is not there.
    module_name = path.stem if path.stem not in sys.modules else f"clew_puzzle_{path.stem}"
    spec = spec_from_file_location(
        module_name, path, loader=SourceFileLoader(module_name, str(path))
    )
    assert spec and spec.loader
    sys.modules[module_name] = module = module_from_spec(spec)
    sys.path.insert(0, str(path.resolve().parent))
    spec.loader.exec_module(module)
    if not hasattr(module, name):
        raise InputError(f"{path} defines nothing called {name!r}")
    found = getattr(module, name)
    if not (inspect.isclass(found) or inspect.isfunction(found)):
        return found
    try:
        inspect.signature(found).bind()
    except TypeError:
        raise InputError(
            f"{name} needs arguments; add a line such as puzzle = {name}(...) to {path}, "
            f"and solve {path}:puzzle"
        ) from None
    return found()
