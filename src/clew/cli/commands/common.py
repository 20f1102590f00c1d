"""The options that several commands share."""

from typing import Annotated

import typer


def option(text: str, metavar: str | None = None, *names: str) -> object:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


Json = Annotated[bool, option("Print JSON Lines, one object an answer.", None, "--json")]
Compile = Annotated[bool | None, option("Compile a puzzle's rules first.", None, "--compile")]
Threads = Annotated[int | None, option("Share out the puzzles or queries among N threads.", "N")]
Workers = Annotated[int | None, option("Share the work among N workers on this machine.", "N")]
Scheduler = Annotated[str | None, option("Share the work with a Dask cluster.", "ADDRESS")]
Timeout = Annotated[float | None, option("Give up after this long.", "SECONDS")]

Count = Annotated[int | None, option("Make N, all different.", "N")]
Seed = Annotated[int | None, option("Make the same ones on every run.", "N")]
Book = Annotated[
    str | None,
    option("Write to a .txt, .json, .jsonl, .svg or .png file, or a .pdf book.", "FILE"),
]
Title = Annotated[str | None, option("The title of the book or picture.", "TEXT")]


def listed(names: tuple[str, ...], default: str = "") -> str:
    """As in "a, b (the default) or c"."""
    *others, last = (name + " (the default)" * (name == default) for name in names)
    return f"{', '.join(others)} or {last}"
