"""Sources that name a problem: a built-in puzzle such as `frogs:3`, or `file.py:Name:3,4`."""

import ast
import inspect
import os
import re
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from clew.core.errors import InputError
from clew.core.files import read_bytes
from clew.puzzles.catalog import Puzzle, built_in

_OWN = re.compile(r"(?P<file>.*?\.py):(?P<name>[^:]*)(?::(?P<arguments>.*))?", re.I | re.S)


def file_of(source: str) -> str:
    """The file that a source is read from, if it is read from one."""
    own = _OWN.fullmatch(source)
    return own["file"] if own and not os.path.exists(source) else source  # noqa: PTH110


def puzzle_named(source: str) -> Puzzle | None:
    """The problem that a source names, if it names one. A file of that name comes first."""
    if source.lower().endswith(".py"):
        raise InputError(f"say which problem in {source} to solve, as in {source}:MyPuzzle")
    if os.path.exists(source):  # noqa: PTH110 (it never raises)
        return None
    return own_puzzle(source) if _OWN.fullmatch(source) else built_in(source)


def own_puzzle(source: str) -> Puzzle:
    """Of a source in the form `file.py:Name`."""
    own = _OWN.fullmatch(source)
    assert own
    return Puzzle(_from_file(Path(own["file"]), own["name"], _arguments(own["arguments"])))


def _from_file(path: Path, name: str, arguments: list[object]) -> object:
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
        hint = f"; give arguments as in {path}:Name:3,4" * ("(" in name)
        raise InputError(f"{path} defines nothing called {name!r}{hint}")
    found = getattr(module, name)
    if not inspect.isclass(found) and (hasattr(found, "moves") or not callable(found)):
        if arguments:
            raise InputError(f"{name} is no class or function, so it takes no arguments")
        return found
    try:
        inspect.signature(found).bind(*arguments)
    except TypeError as error:
        raise InputError(
            f"{name} needs {'other ' * bool(arguments)}arguments ({error}); "
            f"give them as in {path}:{name}:3,4"
        ) from None
    return found(*arguments)


def _arguments(text: str | None) -> list[object]:
    try:
        return list(ast.literal_eval(f"[{text or ''}]"))
    except (ValueError, SyntaxError, TypeError, RecursionError):
        raise InputError(
            f"give the arguments in order, as Python's literals such as 3,'LR', not {text!r:.60}"
        ) from None
