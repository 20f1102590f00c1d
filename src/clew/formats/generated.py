"""A maze as `clew generate maze --json` writes it: its text, under the key `maze`."""

import json

from clew.formats.source import Source
from clew.formats.typed import reader as typed
from clew.grid.grid import Grid


def recognizes(source: Source) -> bool:
    return source.starts_like(r'\A[\s\[]*+\{[^{}]*?"maze"\s*+:\s*+"')


def read(source: Source, diagonal: bool = False, cut_corners: bool = False) -> Grid:
    text = source.text()
    if (count := text.count('"maze"')) > 1:
        raise source.fault(
            f"it holds {count:,} mazes, and clew solves one at a time; give it one line of the "
            "file, or take each route from the key 'path'"
        )
    try:
        maze = json.loads(text.strip("[] \t\n"))["maze"]
    except (ValueError, KeyError, RecursionError):
        maze = None
    if not isinstance(maze, str):
        raise source.fault("its JSON is damaged or cut short")
    inner = source.inner(maze, "the maze's line")
    return typed.read(inner, diagonal=diagonal, cut_corners=cut_corners)
