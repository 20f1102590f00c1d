"""The options of `clew studio`."""

from typing import Annotated

import typer

from clew.cli.commands import reading
from clew.cli.commands.common import option
from clew.cli.failures import exiting

PORT = 8765


def studio(
    context: typer.Context,
    source: Annotated[
        str | None,
        typer.Argument(metavar="[SOURCE]", help="What clew solve takes, or a saved trace."),
    ] = None,
    port: Annotated[int, option(f"Listen here instead of {PORT}; 0 is any free port.", "N")] = PORT,
    no_browser: Annotated[bool, option("Only print the address.", None, "--no-browser")] = False,
    diagonal: reading.Diagonal = None,
    cut_corners: reading.CutCorners = None,
    kind: reading.Kind = None,
    wall: reading.Wall = None,
    start_mark: reading.StartMark = None,
    goal_mark: reading.GoalMark = None,
    separator: reading.Separator = None,
    header: reading.Header = None,
    decimal: reading.Decimal = None,
    threshold: reading.Threshold = None,
    allow_outside: reading.AllowOutside = None,
    radius: reading.Radius = None,
    allow_unknown: reading.AllowUnknown = None,
    map: reading.Map = None,
    box: reading.Box = None,
) -> None:
    """Watch any search in your browser, step it backwards, and play the puzzles yourself.

    The page is served to this machine alone, and works offline. Ctrl-C stops it. A file is read
    as clew solve reads it, with the same options.

    \b
    Examples:
      clew studio
      clew studio maze.png
      clew studio depot.yaml --radius 0.2
      clew studio frogs:4
      clew studio examples/river.py:River
    """
    with exiting():
        from clew.cli.studio import run

        run(context.params)
