"""Maps of every shape in pictures, on the command line and in the example."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.command import answers
from support.command import clew as command
from support.shapes import HEXES, ShapedWorld

import clew
from clew.core.layout import Layout
from clew.core.scene import content_of
from clew.draw.backends import terminal
from clew.draw.compose.layout import MARGIN
from clew.draw.paint import palette


@pytest.mark.parametrize("name", HEXES)
def test_neighbouring_hexes_are_drawn_side_by_side(name):
    layout, world = Layout(name), ShapedWorld(np.ones((5, 5)), hex=name)
    for cell in np.ndindex(5, 5):
        center = layout.centers(np.array([cell], float))
        around = layout.centers(np.array([there for _, there, _ in world.steps(cell)], float))
        assert np.hypot(*(around - center).T) == pytest.approx(1)
        inside = center + 0.95 * layout.corners()
        assert {*zip(*layout.hexes_at(*inside.T), strict=True)} == {cell}
        assert ((inside > 0) & (inside < layout.extent(5, 5))).all()


@pytest.mark.parametrize(
    ("shape", "name"),
    [((6, 7), "odd-r"), ((3, 4, 5), "even-q"), ((3, 4, 5), None), ((200, 200), "odd-q")],
)
def test_each_wall_is_painted_in_its_place(shape, name, tmp_path):
    walls = np.random.default_rng(0).random(shape) < 0.3
    grid = clew.Grid(walls, hex=name)
    clew.save(grid, tmp_path / "map.png")
    pixels, layout = np.array(Image.open(tmp_path / "map.png")), content_of(grid.scene()).layout
    cell = round((pixels.shape[1] - 2 * MARGIN) / layout.extent(*layout.board)[1])
    centers = layout.centers(layout.cells(np.argwhere(np.ones(shape))) * 1.0) * cell + MARGIN
    is_ink = (pixels[tuple(centers.astype(int).T)] == palette.rgb(palette.INK)).all(axis=1)
    assert (is_ink == walls.ravel()).all()


def tower():
    grid = clew.Grid([[[0, 0, 0], [0, 1, 0]], [[0, 0, 0], [0, 0, 0]]], floors=True)
    grid.link((0, 0, 2), (1, 1, 2), 2)
    grid.link((1, 0, 0), (1, 0, 1), clew.WALL)
    grid.start, grid.goals = (0, 0, 0), (1, 1, 0)
    return grid


@pytest.mark.parametrize("suffix", ["svg", "png", "pdf", "gif", "html"])
def test_every_kind_of_picture_is_written(suffix, tmp_path):
    hexes = clew.Grid(costs=[[1, 9, 9, 1], [1, 2, 2, 1]], hex="odd-r", wrap="cols")
    hexes.start, hexes.goals = (0, 0), (1, 2)
    for grid in tower(), hexes:
        clew.save(grid, path := tmp_path / f"a.{suffix}", result=grid.shortest_path(trace=True))
        assert path.stat().st_size > 500


def test_levels_and_links_in_a_terminal():
    grid = tower()
    assert terminal.render(grid.scene(grid.shortest_path()), glyphs=terminal.ASCII)[1:] == [
        "level 0     level 1",
        "S * @       ! . .",
        ". ##.       G * @",
    ]


@pytest.mark.parametrize("suffix", ["txt", "png"])
def test_a_file_that_loses_the_shape_or_the_links_does_not_read_back(suffix, tmp_path):
    linked = clew.Grid(np.eye(4))
    linked.link((0, 1), (1, 0))
    for grid in (
        tower(),
        linked,
        clew.Grid(np.eye(4), hex="odd-r"),
        clew.Grid(np.eye(4), wrap="rows"),
    ):
        with pytest.raises(clew.InputError, match="json"):
            clew.save(grid, tmp_path / f"map.{suffix}")
            clew.load(tmp_path / f"map.{suffix}")


@pytest.mark.parametrize(
    "change",
    [{"links": [[0, 1, 2]]}, {"links": [[[0, 0, 0], [0, 0, 9], 1]]}, {"hex": "odd"}, {"water": ""}],
)
def test_a_damaged_map_is_refused(change, tmp_path):
    clew.save(tower(), path := tmp_path / "map.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(clew.InputError, match=r"map\.json"):
        clew.load(path)


@pytest.mark.parametrize(
    ("flags", "cost"),
    [
        ([], 6),
        (["--hex", "odd-r"], 5),
        (["--wrap", "both"], 2),
        (["--link", "0,1:2,3"], 3),
        (["--link", "0,1:2,3:0.5"], 2.5),
        (["--link", "0,0:0,1:wall", "--blocked", "1,0"], None),
        (["--within", "2"], 4),
        (["--max-cost", "5"], None),
        (["--turn-cost", "10", "--heading", "n"], 26),
    ],
)
def test_flags(flags, cost, write):
    status, [answer] = answers("solve", write("S....\n..#..\n....G\n"), *flags)
    assert (status, answer["cost"]) == (int(cost is None), cost)


def test_an_array_of_levels(tmp_path):
    np.save(path := tmp_path / "cave.npy", np.zeros((2, 3, 3), bool))
    query = "solve", path, "--start", "0,0,0", "--goal", "1,0,1"
    assert answers(*query)[1][0]["cost"] == 2
    assert answers(*query, "--floors")[0] == 1
    assert "cost 4" in command(*query, "--floors", "--link", "0,1,0:1,1,0").stdout
    assert "LEVEL,ROW,COL" in command("solve", path, "--start", "0,0").stderr


def test_reach_on_the_command_line(write, tmp_path):
    query = "solve", write("S.#\n..G\n"), "--reach", "1", "--blocked", "1,0"
    _, [answer] = answers(*query)
    assert (answer["cells"], answer["costs"]) == ([[0, 0], [0, 1]], [0, 1])
    assert "2 cells within" in command(*query, "--out", tmp_path / "range.svg").stdout
    assert palette.ROLE_COLORS["path"].cell in (tmp_path / "range.svg").read_text()


@pytest.mark.parametrize("text", ["S . #\n . # .\n. . G\n", "S,1,#\n1,#,1\n1,1,G\n"])
def test_hexes_may_be_typed_staggered_or_as_a_table(text, write):
    grid = clew.load(write(text), hex="odd-r")
    assert grid.shortest_path().moves == ["SE", "SE", "E"] and grid.walls.sum() == 2


def test_a_maze_of_thin_walls_has_no_hexes(write):
    with pytest.raises(clew.InputError, match="between"):
        clew.load(write(str(clew.maze.generate(3, seed=1))), hex="odd-r")


def test_the_skirmish_is_fought_to_its_end(capsys, tmp_path):
    skirmish = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "skirmish.py"))
    skirmish["main"](tmp_path / "field.png")
    assert capsys.readouterr().out.endswith("side wins.\n") and (tmp_path / "field.png").exists()
