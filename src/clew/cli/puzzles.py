"""Sources that name a problem: a built-in puzzle such as `frogs:3`, or `file.py:Name`."""

import inspect
import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from clew.errors import InputError
from clew.files import read_bytes
from clew.puzzles.catalog import Puzzle, built_in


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
    return built_in(source)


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
