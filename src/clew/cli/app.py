"""The `clew` command, put together from its subcommands."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from clew import __version__
from clew.cli.commands.book import book
from clew.cli.commands.generate_maze import maze
from clew.cli.commands.generate_sudoku import sudoku
from clew.cli.commands.precompile import precompile
from clew.cli.commands.solve import solve
from clew.cli.commands.studio import studio

YOUNG_OBJECTS = 100_000

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich would double the time that --help takes.
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"clew {__version__}")
        raise typer.Exit


@app.callback()
def commands(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Find a way through a map, a maze or a puzzle.

    Try: clew generate maze | clew solve -
    """


app.command()(solve)
app.command()(book)
app.command()(studio)
app.command()(precompile)
generate = typer.Typer(
    help="Make puzzles, each with its solution.", no_args_is_help=True, rich_markup_mode=None
)
generate.command()(maze)
generate.command()(sudoku)
app.add_typer(generate, name="generate")


def main() -> None:
    with Path(os.devnull).open("w") as nowhere:  # Python has None for a stream that was closed.
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
        # Imports make some 200,000 objects and little garbage, so looking for it is time lost.
        gc.set_threshold(YOUNG_OBJECTS)
        try:
            app(prog_name="clew")
        finally:
            gc.freeze()  # Or Python would look once more as it exits.
