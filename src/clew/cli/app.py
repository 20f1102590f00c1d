"""The commands and their options."""

import os
import sys
from typing import Annotated, Any

import typer

from clew.errors import InputError

BAD_INPUT, OUT_OF_MEMORY, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich would double the time that --help takes.
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def option(text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"clew {version('clew')}")
        raise typer.Exit


@app.callback()
def commands(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Find a way through a map or a maze.

    Try: clew solve examples/garden.txt
    """


@app.command()
def solve(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A file, or - for standard input.")
    ],
    aim: Annotated[
        str | None, option("shortest (the default with an optimal method) or any.", "AIM")
    ] = None,
    method: Annotated[
        str | None, option("jps, astar, dijkstra or bfs. By default, the fastest.", "NAME")
    ] = None,
    start: Annotated[str | None, option("Start here, counting from 0.", "ROW,COL")] = None,
    goal: Annotated[
        list[str] | None, option("End here. Repeat it for the cheapest of several.", "ROW,COL")
    ] = None,
    start_xy: Annotated[str | None, option("The start in the file's coordinates.", "X,Y")] = None,
    goal_xy: Annotated[list[str] | None, option("A goal in the file's coordinates.", "X,Y")] = None,
    diagonal: Annotated[
        bool | None, option("Allow diagonal steps. By default, only on Moving AI maps.")
    ] = None,
    cut_corners: Annotated[
        bool | None, option("Let a diagonal step pass one wall.", None, "--cut-corners")
    ] = None,
    size: Annotated[int | None, option("The unit covers N by N cells.", "N")] = None,
    nearest: Annotated[
        bool | None, option("If the goal is out of reach, get near it.", None, "--nearest")
    ] = None,
    fewest_turns: Annotated[
        bool | None, option("Of the shortest routes, the straightest.", None, "--fewest-turns")
    ] = None,
    wall: Annotated[
        str | None, option("What a typed maze's walls are drawn with.", "CHARS")
    ] = None,
    start_mark: Annotated[str | None, option("What marks its start.", "CHAR")] = None,
    goal_mark: Annotated[str | None, option("What marks its goals.", "CHAR")] = None,
    separator: Annotated[
        str | None, option("What stands between its cells: , ; tab space or none.", "NAME")
    ] = None,
    map: Annotated[str | None, option("The map of a scenario file.", "FILE")] = None,
    threads: Annotated[int | None, option("Answer many queries on N threads.", "N")] = None,
    timeout: Annotated[float | None, option("Give up after this long.", "SECONDS")] = None,
    max_nodes: Annotated[int | None, option("Give up a search after N nodes.", "N")] = None,
    json: Annotated[
        bool, option("Print JSON Lines, one object an answer.", None, "--json")
    ] = False,
    out: Annotated[
        str | None, option("Write the answer to a .txt, .json or .jsonl file.", "FILE")
    ] = None,
    trace: Annotated[str | None, option("Save every step of the search.", "FILE")] = None,
) -> None:
    """Find the shortest route through a maze or a map.

    SOURCE may be a typed maze (a character or a CSV field for each cell), a Moving AI .map, or a
    .scen file of queries. Its content says which.

    \b
    Examples:
      clew solve maze.txt
      clew solve maze.txt --wall '@' --start-mark 1 --goal-mark 2
      clew solve arena.map --start 3,4 --goal 40,7 --size 2 --json
      clew solve arena.map.scen --threads 2

    Exit status: 0 solved, 1 no route or only part of one, 2 bad input, 3 stopped by a limit,
    130 interrupted.
    """
    try:
        from clew.cli.solve import run

        status = run(context.params)
        sys.stdout.flush()
    except InputError as error:
        status = _fail(str(error), BAD_INPUT)
    except MemoryError:
        status = _fail("out of memory", OUT_OF_MEMORY)
    except KeyboardInterrupt:
        status = _fail("interrupted", INTERRUPTED)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or exit would flush it.
        is_closed = isinstance(error, BrokenPipeError)
        status = PIPE_CLOSED if is_closed else _fail(f"cannot write: {error.strerror}", BAD_INPUT)
    raise typer.Exit(status)


def _fail(message: str, status: int) -> int:
    print(f"clew: {message}", file=sys.stderr)
    return status


def main() -> None:
    app(prog_name="clew")
