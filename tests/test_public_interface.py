"""The reference pages list all that is public, and nothing else."""

import inspect
import re
from pathlib import Path

import pytest
import typer
from PIL import Image
from support.levels import TOWN

import clew
from clew.cli.app import app

DOCS = Path(__file__).parent.parent / "docs"
MADE_BY_CLEW = {
    "Area",
    "Crowd",
    "Field",
    "InputError",
    "Plan",
    "Result",
    "ShapedMaze",
    "Status",
    "Stopped",
    "Walker",
}


def spelled(name, value):
    if not (inspect.isroutine(value) or inspect.isclass(value)) or value.__name__ in MADE_BY_CLEW:
        return name
    parameters = inspect.signature(value).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    return name + str(bare).replace("'", '"')


@pytest.fixture
def samples(write, tmp_path):
    """By their names in the reference: an object, and one whose members are listed elsewhere."""
    write("type octile\nheight 1\nwidth 2\nmap\n..\n", "a.map")
    scenarios = clew.load(write("version 1\n0 a.map 2 1 0 0 1 0 1\n", "a.scen"))
    Image.new("L", (2, 2), 254).save(tmp_path / "a.pgm")
    ros = "image: a.pgm\nresolution: 1\norigin: [0, 0, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.6"
    robot_map = clew.load(write(ros, "a.yaml"))
    grid, board = scenarios.grid, clew.Sudoku("1.../..2./.3../...4")
    result = grid.shortest_path((0, 0), (0, 1), trace=True)
    return {
        "scenarios": (scenarios, ()),
        "query": (scenarios[0], ()),
        "result": (result, None),
        "stats": (result.stats, ()),
        "stopped": (clew.Stopped(""), Exception()),
        "trace": (result.trace, None),
        "event": (result.trace[0], ()),
        "moment": (result.trace.at(0), ()),
        "grid": (grid, None),
        "frame": (robot_map.frame, None),
        "tile_frame": (clew.load(write(TOWN, "a.tmx")).frame, grid.frame),
        "robot_map": (robot_map, grid),
        "field": (grid.field((0, 0)), None),
        "area": (grid.reach((0, 0)), None),
        "plan": (grid.plan_together([], []), result),
        "crowd": (grid.crowd([], []), None),
        "walker": (grid.walker((0, 0)), None),
        "maze": (clew.maze.generate(2), grid),
        "shaped": (clew.maze.generate(2, shape="hex"), None),
        "answer": (clew.sudoku.solve(board), result),
        "batch": (clew.sudoku.solve_many([board]), None),
        "hint": (clew.sudoku.hint(board), ()),
        "board": (board, None),
        "model": (clew.Constraints({}), None),
        "cover": (clew.ExactCover([]), None),
        "solved": (clew.Constraints({}).solve(), result),
        "scene": (grid.scene(), None),
    }


def test_the_api_reference_has_every_public_name_with_its_signature(samples):
    assert (clew.maze.Maze, clew.sudoku.Sudoku) == (clew.Maze, clew.Sudoku)
    actual = {
        spelled(f"{module.__name__}.{name}", getattr(module, name))
        for module in (clew, clew.maze, clew.sudoku, clew.puzzles)
        for name in module.__all__
        if not inspect.ismodule(getattr(module, name))
        and (module is clew or name not in ("Maze", "Sudoku"))
    }
    for owner, (sample, listed) in samples.items():
        own = {*dir(sample)} - {*dir(listed)}
        names = (name for name in own if name[0] != "_" and hasattr(sample, name))
        actual |= {spelled(f"{owner}.{name}", getattr(sample, name)) for name in names}
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "api.md").read_text("utf-8"), re.DOTALL)
    lines = re.sub(r"\n +", " ", re.sub(r"  #.*", "", "".join(blocks))).splitlines()
    assert {*lines} - {""} == actual


def flags_of(command):
    for parameter in command.params:
        yield from (name for name in parameter.opts + parameter.secondary_opts if "--" in name)
    for subcommand in getattr(command, "commands", {}).values():
        yield from flags_of(subcommand)


def test_the_command_reference_has_every_flag():
    listed = re.findall(r"--[a-z][a-z-]*", (DOCS / "command-line.md").read_text("utf-8"))
    assert {*listed} - {"--help"} == {*flags_of(typer.main.get_command(app))}
