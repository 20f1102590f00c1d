"""The options of `clew generate sudoku`."""

from typing import Annotated

import typer

from clew.cli.commands import print_options
from clew.cli.commands.common import (
    Book,
    Count,
    Json,
    Scheduler,
    Seed,
    Threads,
    Timeout,
    Title,
    Workers,
    option,
)
from clew.cli.exit_codes import exit_on_error


def sudoku(
    context: typer.Context,
    count: Count = None,
    variant: Annotated[str | None, option("killer, x, jigsaw or windoku.", "NAME")] = None,
    level: Annotated[
        str | None, option("easy, medium, hard, expert or extreme. By default, any.", "NAME")
    ] = None,
    size: Annotated[str | None, option("From 4x4 to 25x25; 9x9 by default.", "ROWSxCOLS")] = None,
    box: Annotated[str | None, option("The shape of a box, such as 3x2.", "ROWSxCOLS")] = None,
    symmetry: Annotated[
        str | None, option("Of the clues: rotate180, rotate90, mirror, flip or diagonal.", "NAME")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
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
) -> None:
    """Make Sudokus, each with exactly one solution.

    \b
    Examples:
      clew generate sudoku --level hard --symmetry rotate180
      clew generate sudoku --count 10000 --seed 7 --json
      clew generate sudoku --count 20 --level easy --size 6x6 --out book.pdf
      clew generate sudoku --count 12 --variant killer --level hard --out killers.pdf
    """
    with exit_on_error():
        from clew.cli.generating.sudokus import run

        raise typer.Exit(run(context.params))
