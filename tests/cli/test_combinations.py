"""Every source with every aim, output and option: it works, or else it says why not."""

import io
import json

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from support.command import clew

import clew as library

SUDOKU = "1.../..2./.3../...4".replace("/", "")
ENDS = ["--start", "0,0", "--goal", "1,2"]
MAP = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"
ROS = "image: r.pgm\nresolution: 1\norigin: [0, 0, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.6\n"
OPENINGS = {
    ".txt": b"",
    ".jsonl": b'{"status":"found"',
    ".svg": b"<",
    ".png": b"\x89PNG",
    ".pdf": b"%PDF",
    ".gif": b"GIF8",
    ".html": b"<!doctype html>",
}
STILLS, PLAYS = {".svg", ".png", ".pdf"}, {".gif", ".html"}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    Image.fromarray(np.array([[254, 0, 254], [254] * 3], np.uint8)).save(folder / "r.pgm")
    np.save(array := io.BytesIO(), np.array([[1, 5, 1], [2, 1, 1.5]]))
    picture = np.where(library.maze.generate(2, 2, seed=1).to_grid().walls, 0, 255)
    Image.fromarray(picture.astype(np.uint8)).save(png := io.BytesIO(), "png")
    files = {
        "typed": "S#.\n..G\n",
        "maze": str(library.maze.generate(2, 3, seed=1)),
        "table": "S,5,1\n2,1,G\n",
        "array": array.getvalue(),
        "picture": png.getvalue(),
        "ros": ROS,
        "m.map": MAP,
        "scenarios": "version 1\n" + 2 * "0\tm.map\t3\t2\t0\t0\t2\t1\t3\n",
        "sudoku": SUDOKU,
        "sudokus": f"{SUDOKU}\n{SUDOKU[::-1]}\n",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    needs_ends = {"array", "ros", "m.map"}
    arguments = {name: [folder / name, *ENDS * (name in needs_ends)] for name in files}
    return arguments | {"frogs": ["frogs:1"], "queens": ["queens:4"]}


def refused_outputs(source, aim):
    if source == "scenarios":
        return STILLS | PLAYS if aim == "shortest" else {*OPENINGS}
    if source == "sudokus":
        return {*OPENINGS} if aim == "all" else {".svg", ".png"} | PLAYS
    return STILLS if aim == "count" else set()


def assert_refused(done):
    assert (done.exit_code, done.stdout) == (2, "")
    assert done.stderr.splitlines()[-1].startswith("clew: ")


@pytest.mark.parametrize("aim", ["any", "shortest", "all", "count"])
@pytest.mark.parametrize(
    "source", ["typed", "maze", "picture", "ros", "scenarios", "sudoku", "sudokus", "frogs"]
)
def test_each_output_is_written_or_refused(sources, source, aim, tmp_path):
    for suffix, opening in OPENINGS.items():
        out = tmp_path / f"answer{suffix}"
        done = clew("solve", *sources[source], "--aim", aim, "--out", out)
        if suffix in refused_outputs(source, aim):
            assert_refused(done)
            assert not out.exists()
        else:
            assert done.exit_code == 0, done.stderr
            assert out.read_bytes().startswith(opening) and out.stat().st_size


GRIDS = {"typed", "maze", "table", "array", "picture", "ros", "m.map"}
PUZZLES, SUDOKUS = {"frogs", "queens"}, {"sudoku", "sudokus"}
UNIFORM = {"typed", "picture", "ros", "m.map"}
TAKEN_BY = {
    "--method dfs": GRIDS | PUZZLES | SUDOKUS,
    "--method astar": GRIDS | PUZZLES | {"scenarios"},
    "--steps": GRIDS | PUZZLES | {"sudoku"},
    "--order WSEN": GRIDS,
    "--polish none": UNIFORM,
    "--anchor corner": UNIFORM,
    "--size 1": GRIDS | {"scenarios"},
    "--nearest": GRIDS | {"scenarios"},
    "--fewest-turns": GRIDS | {"scenarios"},
    "--threshold 50": {"picture"},
    "--allow-outside": {"picture"},
    "--radius 0": {"ros"},
    "--allow-unknown": {"ros"},
    "--hint": {"sudoku"},
    "--grade": SUDOKUS,
    "--rate": SUDOKUS,
    "--candidates marks.txt": set(),
    "--threads 2": SUDOKUS | {"scenarios"},
    "--max-states 1000": PUZZLES,
    "--aim all --max-states 1000": PUZZLES,
    "--aim all --cheapest-first --max-states 1000": GRIDS | PUZZLES,
    "--aim count --limit 5": SUDOKUS,
    "--limit 5": set(),
    "--cheapest-first": set(),
    "--title Mine": set(),
    "--paper a4": set(),
    "--per-page 0": set(),
}


@pytest.mark.parametrize("option", TAKEN_BY)
def test_an_option_that_does_not_apply_is_refused(sources, option):
    for source, arguments in sources.items():
        done = clew("solve", *arguments, *option.split())
        if source in TAKEN_BY[option]:
            assert done.exit_code == 0, (source, done.stderr)
        else:
            assert_refused(done)


@pytest.mark.parametrize("limit", ["--timeout", "--max-nodes"])
def test_every_source_keeps_the_limits(sources, limit):
    for source, arguments in sources.items():
        done = clew("solve", *arguments, limit, 0, "--json")
        statuses = {json.loads(line)["status"] for line in done.stdout.splitlines()}
        assert (done.exit_code, statuses) == (3, {"stopped"}), source


def test_a_file_of_sudokus_makes_a_book(sources, tmp_path):
    book = tmp_path / "book.pdf"
    done = clew("solve", *sources["sudokus"], "--out", book, "--per-page", 2, "--title", "Two")
    assert done.stdout == clew("solve", *sources["sudokus"]).stdout != ""
    puzzles, answers = (page.extract_text() for page in PdfReader(book).pages)
    assert "Puzzles" in puzzles and "Answers" in answers and "Two" in answers
    assert_refused(clew("solve", *sources["sudokus"], "--out", book, "--timeout", 1))


@pytest.mark.parametrize(
    ("subject", "advice"),
    [
        (library.Grid(walls=[[0]]), r"grid\.shortest_path"),
        (library.sudoku.Sudoku(SUDOKU), r"sudoku\.solve"),
    ],
)
def test_the_engines_verbs_point_to_a_boards_own(subject, advice):
    with pytest.raises(library.InputError, match=advice):
        library.find_path(subject)


def test_cutting_corners_needs_diagonals():
    with pytest.raises(library.InputError, match="diagonal=True"):
        library.Grid(walls=[[0]], cut_corners=True)
