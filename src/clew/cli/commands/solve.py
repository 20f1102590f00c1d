"""The options of `clew solve`."""

from typing import Annotated

import typer

from clew.cli.commands import print_options, reader_options
from clew.cli.commands.common import (
    Compile,
    Json,
    Scheduler,
    Threads,
    Timeout,
    Title,
    Workers,
    listed,
    option,
)
from clew.cli.exit_codes import exit_on_error
from clew.core.methods import PLANNERS, names_for


def _choices_of(method: str) -> str:
    return listed(PLANNERS[method].choices, PLANNERS[method].default)


def solve(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A file, - for standard input, or a puzzle.")
    ],
    aim: Annotated[
        str | None,
        option("any, shortest (the usual default), all, count, or for a puzzle longest.", "AIM"),
    ] = None,
    method: Annotated[
        str | None,
        option(
            f"On a map {listed(names_for('grid'))}; for a puzzle {listed(names_for('problem'))}; "
            f"for a Sudoku {listed(names_for('sudoku'))}. By default, the best for the aim.",
            "NAME",
        ),
    ] = None,
    limit: Annotated[int | None, option("List, or in a Sudoku count, at most N.", "N")] = None,
    cheapest_first: Annotated[
        bool | None, option("With --aim all, list in order of cost.", None, "--cheapest-first")
    ] = None,
    steps: Annotated[bool | None, option("Tell each step in words.", None, "--steps")] = None,
    order: Annotated[str | None, option("The robot's order of directions.", "NESW")] = None,
    polish: Annotated[str | None, option(f"For a detour: {_choices_of('detour')}.", "NAME")] = None,
    anchor: Annotated[
        str | None, option(f"At any angle, join each cell's {_choices_of('any-angle')}.", "NAME")
    ] = None,
    start: Annotated[list[str] | None, option("Start here, counting from 0.", "ROW,COL")] = None,
    goal: Annotated[
        list[str] | None, option("End here. Repeat it for the cheapest of several.", "ROW,COL")
    ] = None,
    start_xy: Annotated[
        list[str] | None, option("The start in the file's own pixels or metres.", "X,Y")
    ] = None,
    goal_xy: Annotated[list[str] | None, option("A goal in the file's coordinates.", "X,Y")] = None,
    diagonal: reader_options.Diagonal = None,
    cut_corners: reader_options.CutCorners = None,
    hex: reader_options.Hex = None,
    wrap: reader_options.Wrap = None,
    floors: reader_options.Floors = None,
    size: Annotated[int | None, option("The unit covers N by N cells.", "N")] = None,
    nearest: Annotated[
        bool | None, option("If the goal is out of reach, get near it.", None, "--nearest")
    ] = None,
    fewest_turns: Annotated[
        bool | None, option("Of the shortest routes, the straightest.", None, "--fewest-turns")
    ] = None,
    link: Annotated[
        list[str] | None,
        option("A one-way portal, as 0,0:5,7:2. A cost of wall forbids a step.", "FROM:TO[:COST]"),
    ] = None,
    blocked: Annotated[
        list[str] | None, option("Another unit stands here. It may be repeated.", "ROW,COL")
    ] = None,
    within: Annotated[int | None, option("Stop N steps from the goal.", "N")] = None,
    max_cost: Annotated[float | None, option("Take no route that costs more.", "COST")] = None,
    turn_cost: Annotated[float | None, option("Add this at each turn.", "COST")] = None,
    heading: Annotated[str | None, option("The way the unit faces at first, as N.", "WAY")] = None,
    reach: Annotated[
        float | None, option("Show every cell within this cost of the start.", "COST")
    ] = None,
    together: Annotated[
        int | None, option("Plan a .scen file's first N lines as units that never collide.", "N")
    ] = None,
    improve: Annotated[
        float | None, option("With --together, spend this long shortening the plan.", "SECONDS")
    ] = None,
    seed: Annotated[int | None, option("With --together, another gives another plan.", "N")] = None,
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
    hint: Annotated[bool | None, option("Explain a Sudoku's next digit.", None, "--hint")] = None,
    candidates: Annotated[
        str | None, option("Give one step of --hint, from the pencil marks in this file.", "FILE")
    ] = None,
    grade: Annotated[bool | None, option("Give each Sudoku's level.", None, "--grade")] = None,
    rate: Annotated[bool | None, option("Give each Sudoku's rating.", None, "--rate")] = None,
    compile: Compile = None,
    threads: Threads = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    checkpoint: Annotated[
        str | None, option("Save a puzzle's search here as it goes, and resume from it.", "FILE")
    ] = None,
    timeout: Timeout = None,
    max_nodes: Annotated[int | None, option("Give up a search after N nodes.", "N")] = None,
    max_states: Annotated[
        int | None, option("Give up on a puzzle at N stored states (5,000,000, or 2 GB).", "N")
    ] = None,
    json: Json = False,
    out: Annotated[
        str | None,
        option("Write to a .txt, .json, .jsonl, .svg, .png, .pdf, .gif or .html file.", "FILE"),
    ] = None,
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
    trace: Annotated[str | None, option("Save every step of the search.", "FILE")] = None,
) -> None:
    """Find a way, the shortest way or every way through a maze, a map or a puzzle.

    SOURCE may be a text maze, a picture of a maze, a Tiled or LDtk level, a ROS map's YAML file, a
    CSV table of costs, a NumPy .npy array, a Moving AI .map, a .scen file of queries, or Sudokus.
    Its content says which.
    It may also be a puzzle: frogs:3, queens:8, knight:8, jugs:3,5,4, tiles:1,2,0,3,4,5,6,7,8, or
    your own: a file.py that defines start, moves and is_goal, or a class in one, as file.py:Name.

    \b
    Examples:
      clew solve maze.txt
      clew solve maze.txt --wall '@' --start-mark 1 --goal-mark 2
      clew solve maze.png --out solved.png
      clew solve depot.yaml --start-xy=1,2 --goal-xy=9.5,-3 --radius 0.2
      clew solve town.tmx --layer World --wall collides --goal-mark Well
      clew solve arena.map --start 3,4 --goal 40,7 --size 2 --json
      clew solve arena.map.scen --threads 2
      clew solve warehouse.scen --together 200 --improve 5 --out plan.html
      clew solve world.csv --hex odd-r --wrap cols --start 3,4 --reach 6
      clew solve maze.txt --method any-angle
      clew solve maze.txt --method backtrack --steps
      clew solve sudoku.txt --hint
      clew solve frogs:3 --aim all
      clew solve puzzle.py --compile
      clew solve queens:16 --aim count --workers 2 --checkpoint queens.json

    Exit status: 0 solved, 1 no solution or only part of one, 2 bad input, 3 stopped by a limit,
    130 interrupted.
    """
    with exit_on_error():
        from clew.cli.solving.dispatch import run

        raise typer.Exit(run(context.params))
