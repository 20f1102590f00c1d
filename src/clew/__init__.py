"""Backtracking and path search at native speed, with every step on show.

The names in `__all__` are the public interface; everything else is private. They load on first
use, so that `import clew` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clew.api import load
    from clew.errors import InputError, Stopped
    from clew.grid.grid import WALL, Grid
    from clew.scene import Scene
    from clew.search.result import Result, Status
    from clew.search.trace import Trace

__all__ = ["WALL", "Grid", "InputError", "Result", "Scene", "Status", "Stopped", "Trace", "load"]

_HOMES = {
    "WALL": "grid.grid",
    "Grid": "grid.grid",
    "InputError": "errors",
    "Result": "search.result",
    "Scene": "scene",
    "Status": "search.result",
    "Stopped": "errors",
    "Trace": "search.trace",
    "load": "api",
}

if not TYPE_CHECKING:  # Hidden, so that a type checker still reports a misspelt name.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'clew' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f"clew.{_HOMES[name]}"), name)
        return value


def __dir__() -> list[str]:
    return __all__
