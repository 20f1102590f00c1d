"""The options of `clew generate maze`."""

from typing import Annotated

import typer

from clew.cli.commands import print_options
from clew.cli.commands.common import (
    Book,
    Count,
    Json,
    Scheduler,
    Seed,
    Title,
    Workers,
    listed,
    option,
)
from clew.cli.exit_codes import exit_on_error
from clew.core.methods import names_for


def maze(
    context: typer.Context,
    size: Annotated[
        str | None, option("In cells, usually 20x20; or in rings, usually 10.", "ROWSxCOLS")
    ] = None,
    shape: Annotated[
        str | None, option("square (the default), hex, triangle or round.", "NAME")
    ] = None,
    mask: Annotated[str | None, option("Fill the dark shape in this picture.", "FILE")] = None,
    word: Annotated[str | None, option("Fill the letters of this word.", "TEXT")] = None,
    count: Count = None,
    level: Annotated[
        str | None, option("easy, medium or hard, among mazes of this size and method.", "NAME")
    ] = None,
    method: Annotated[
        str | None, option(f"{listed(names_for('maze'), 'backtracker')}.", "NAME")
    ] = None,
    loops: Annotated[int | None, option("Remove N extra walls, each making a loop.", "N")] = None,
    ends: Annotated[
        str | None, option("At the corners (the default), or the farthest two cells.", "NAME")
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    json: Json = False,
    out: Book = None,
    title: Title = None,
    paper: print_options.Paper = None,
    per_page: print_options.PerPage = None,
    margin: print_options.Margin = None,
    gutter: print_options.Gutter = None,
    bleed: print_options.Bleed = None,
    ink: print_options.Ink = None,
    font: print_options.Font = None,
    bold_font: print_options.BoldFont = None,
    subtitle: print_options.Subtitle = None,
    author: print_options.Author = None,
    title_page: print_options.TitlePage = None,
    solutions: print_options.Solutions = None,
    trace: Annotated[str | None, option("Save every step of the carving.", "FILE")] = None,
) -> None:
    """Make mazes, as text that clew solve reads, as JSON with their routes, or to print.

    \b
    Examples:
      clew generate maze --size 10x15 --seed 7
      clew generate maze --method wilson --loops 10 --ends farthest --out maze.png
      clew generate maze --shape round --size 12 --out round.svg
      clew generate maze --shape hex --size 40 --mask cat.png --out cat.pdf
      clew generate maze --method prim --out carving.gif
      clew generate maze --count 20 --level hard --out book.pdf
      clew generate maze --size 10x10 --count 100000 --json
    """
    with exit_on_error():
        from clew.cli.generating.mazes import run

        raise typer.Exit(run(context.params))
