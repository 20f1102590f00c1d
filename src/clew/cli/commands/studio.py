"""The options of `clew studio`."""

from typing import Annotated

import typer

from clew.cli.commands.common import option
from clew.cli.failures import exiting

PORT = 8765


def studio(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[SOURCE]", help="What clew solve takes, or a saved trace."),
    ] = None,
    port: Annotated[int, option(f"Listen here instead of {PORT}; 0 is any free port.", "N")] = PORT,
    no_browser: Annotated[bool, option("Only print the address.", None, "--no-browser")] = False,
) -> None:
    """Watch any search in your browser, step it backwards, and play the puzzles yourself.

    The page is served to this machine alone, and works offline. Ctrl-C stops it.

    \b
    Examples:
      clew studio
      clew studio maze.png
      clew studio frogs:4
      clew studio examples/river.py:River
    """
    with exiting():
        from clew.cli.studio import run

        run(source, port, not no_browser)
