"""The options of `clew studio`."""

from typing import Annotated

import typer

from clew.cli.commands import reader_options
from clew.cli.commands.common import Compile, option
from clew.cli.exit_codes import exit_on_error

PORT = 8765


def studio(
    context: typer.Context,
    source: Annotated[
        str | None,
        typer.Argument(metavar="[SOURCE]", help="What clew solve takes, or a saved trace."),
    ] = None,
    port: Annotated[int, option(f"Listen here instead of {PORT}; 0 is any free port.", "N")] = PORT,
    no_browser: Annotated[bool, option("Only print the address.", None, "--no-browser")] = False,
    compile: Compile = None,
    diagonal: reader_options.Diagonal = None,
    cut_corners: reader_options.CutCorners = None,
    hex: reader_options.Hex = None,
    wrap: reader_options.Wrap = None,
    floors: reader_options.Floors = None,
    kind: reader_options.Kind = None,
    wall: reader_options.Wall = None,
    layer: reader_options.Layer = None,
    level: reader_options.Level = None,
    cost: reader_options.Cost = None,
    start_mark: reader_options.StartMark = None,
    goal_mark: reader_options.GoalMark = None,
    separator: reader_options.Separator = None,
    header: reader_options.Header = None,
    decimal: reader_options.Decimal = None,
    threshold: reader_options.Threshold = None,
    allow_outside: reader_options.AllowOutside = None,
    radius: reader_options.Radius = None,
    inflation: reader_options.Inflation = None,
    allow_unknown: reader_options.AllowUnknown = None,
    map: reader_options.Map = None,
    box: reader_options.Box = None,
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
      clew studio examples/sokoban.py
    """
    with exit_on_error():
        from clew.cli.studio import run

        run(context.params)
