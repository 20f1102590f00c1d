"""The options of `clew book`."""

from typing import Annotated

import typer

from clew.cli.commands import print_options
from clew.cli.commands.common import Title, option
from clew.cli.exit_codes import exit_on_error


def book(
    context: typer.Context,
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="[HEADING=]FILE...", help="Files of puzzles. A heading begins a section."
        ),
    ],
    out: Annotated[str, option("The .pdf file to write.", "FILE")],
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
    """Make a book for a printer from files of mazes and Sudokus, with answers at the back.

    \b
    Example:
      clew generate maze --shape hex --count 20 --level easy --out easy.json
      clew generate sudoku --count 20 --level hard --out hard.json
      clew book Easy=easy.json Hard=hard.json --title "Rainy days" --out book.pdf \\
        --paper 6x9in --gutter 0.25in --ink black
    """
    with exit_on_error():
        from clew.cli.book import run

        run(context.params)
