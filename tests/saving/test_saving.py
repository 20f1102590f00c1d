"""Titles, bad input and failed writes, by `clew.save` and by `--out`."""

import errno
import os
import re
import unicodedata

import pytest
from PIL import Image
from pypdf import PdfReader
from support.command import answers
from support.command import clew as run
from support.drawings import ROUTE, elements_of, frames_of, pages_of, pixels_of, where, words_of

import clew
from clew import sudoku
from clew.puzzles import Frogs, Queens

GRID = clew.Grid([[0, 1, 0], [0, 0, 0]])
RESULT = GRID.shortest_path((0, 0), (0, 2), trace=True)
SUFFIXES = [".txt", ".svg", ".png", ".pdf", ".gif", ".html"]
MAZE = "#####\n#S#G#\n#   #\n#####\n"


@pytest.mark.parametrize(
    "title",
    [
        "<b>Tom & Zoë</b>",
        "Dvořák, Łódź, Erdős, Việt",
        "Λαβύρινθος и (1) \\ &amp; %g",
        "Ἀριάδνη, Їжак, Lǚ",
    ],
)
def test_a_title_appears_as_typed(tmp_path, title):
    clew.save(GRID, svg := tmp_path / "map.svg", title=title)
    assert words_of(svg) == [title] == [element.text for element in elements_of(svg, "title")]
    for typed in (unicodedata.normalize("NFD", title), title):  # Accents may be typed apart.
        clew.save(GRID, pdf := tmp_path / "map.pdf", title=typed)
        assert pages_of(pdf)[0][0] == title
    assert PdfReader(pdf).metadata.title == title


def test_a_long_title_wraps_and_loses_nothing(tmp_path):
    clew.save(GRID, tmp_path / "map.svg", title=(title := " ".join(["labyrinth"] * 20)))
    lines = words_of(tmp_path / "map.svg")
    assert len(lines) > 1
    assert " ".join(lines) == title


def test_letters_that_the_font_lacks_are_refused_except_in_svg(tmp_path):
    with pytest.raises(clew.InputError, match=r"no '迷' .* \.svg"):
        clew.save(GRID, tmp_path / "map.pdf", title="迷路")
    clew.save(GRID, tmp_path / "map.svg", title="迷路")
    assert words_of(tmp_path / "map.svg") == ["迷路"]


@pytest.mark.parametrize(
    ("subject", "name", "options", "message"),
    [
        (GRID, "map.jpg", {}, "end it in .txt, .svg"),
        (GRID, "nowhere/map.png", {}, "cannot write"),
        (GRID, "map.png", {"paper": "a4"}, "paper does not apply to .png, only to .pdf"),
        (GRID, "map.txt", {"title": "Map"}, "title does not apply"),
        (GRID, "map.pdf", {"paper": "a9"}, "a4"),
        (GRID, "map.pdf", {"per_page": 2}, "for a book"),
        (GRID, "map.svg", {"title": "two\nlines"}, "one line"),
        (GRID, "map.svg", {"title": "x" * 201}, "the limit is 200"),
        (GRID, "map.gif", {}, "trace=True"),
        (GRID, "map.png", {"result": [[0, 0]]}, "must be a clew.Result"),
        ([GRID], "book.pdf", {"per_page": 0}, "per_page"),
        ([GRID], "book.pdf", {"per_page": 25}, "at most 24"),
        ([GRID, GRID], "book.pdf", {"result": RESULT}, "as many results"),
        ([GRID] * 101, "sheet.png", {}, "at most 100"),
        ([], "book.pdf", {}, "empty"),
        (RESULT, "map.png", {}, "result=result"),
        ("maze.txt", "map.png", {}, "cannot draw"),
        ({"a": {"b": 1}}, "graph.svg", {}, "graph_problem"),
        (Frogs, "frogs.svg", {}, "is a class"),
        (clew.Scene(2, 2).disc(5, 5), "scene.html", {}, "outside its scene"),
        (clew.Grid([[0]]), "map.png", {"result": RESULT}, "outside the map"),
        (Frogs(2), "frogs.svg", {"result": clew.find_path(Frogs(1))}, "does not lead"),
        (Frogs(2), "frogs.svg", {"result": RESULT}, "does not lead"),
        (Queens(5), "queens.svg", {"result": clew.find_path(Queens(4))}, "does not lead"),
        (Queens(4), "queens.txt", {"result": RESULT}, "does not lead"),
        (GRID, "map.txt", {"result": clew.find_path(Frogs(1))}, "not a result for"),
        (GRID, "map.svg", {"result": clew.find_path(Frogs(1))}, "not a result for"),
        (sudoku.Sudoku("." * 16), "board.png", {"result": RESULT}, "not a result for"),
        (sudoku.Sudoku("." * 16), "board.gif", {"result": RESULT}, "not a result for"),
        (clew.Trace(), "search.gif", {}, "empty"),
        (clew.Trace(), "search.html", {}, "empty"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(tmp_path, subject, name, options, message):
    with pytest.raises(clew.InputError, match=message):
        clew.save(subject, tmp_path / name, **options)
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_route_through_this_maps_walls_is_refused(tmp_path, suffix):
    slanting = clew.Grid([[0, 0], [0, 0]], diagonal=True).find_path((0, 0), (1, 1), trace=True)
    parted = clew.Maze([[1, 1, 1], [0, 0, 0], [1, 1, 1]], [[1, 0, 0, 1], [1, 0, 1, 1]])
    for other, result, place in [
        (clew.Grid([[0, 0, 0], [0, 1, 0]]), RESULT, "(1, 1)"),
        (parted, RESULT, "(1, 2)"),
        (clew.Grid([[0, 1], [1, 0]], diagonal=True), slanting, "(1, 1)"),
    ]:
        with pytest.raises(clew.InputError, match=re.escape(f"crosses a wall at {place}")):
            clew.save(other, tmp_path / f"map{suffix}", result=result)


@pytest.mark.parametrize("suffix", [".txt", ".pdf", ".html"])
def test_a_problems_own_attributes_are_not_mistaken_for_a_boards(tmp_path, suffix):
    frogs = Frogs(1)
    frogs.shortest_path = frogs.trace = "the user's own"
    for problem, name in ((frogs, "own"), (Frogs(1), "plain")):
        clew.save(problem, tmp_path / f"{name}{suffix}", result=clew.find_path(problem))
    assert (tmp_path / f"own{suffix}").read_bytes() == (tmp_path / f"plain{suffix}").read_bytes()


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, write, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    old = write("old", "map.png")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(clew.InputError, match="No space left"):
        clew.save(GRID, old, result=RESULT)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(old, "old")]


def test_a_book_that_is_interrupted_leaves_the_old_one_whole(tmp_path, write):
    class Interrupted(clew.Grid):
        def scene(self, result=None):
            raise KeyboardInterrupt

    old = write("old", "book.pdf")
    with pytest.raises(KeyboardInterrupt):
        clew.save([GRID, GRID, Interrupted([[0]])], old)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(old, "old")]


def test_text_is_a_typed_maze_or_a_table_of_moves(tmp_path, write):
    clew.save(clew.load(write(MAZE)), tmp_path / "again.txt")
    assert clew.load(tmp_path / "again.txt").shortest_path().moves == ["S", "E", "E", "N"]
    clew.save(Frogs(1), tmp_path / "frogs.txt", result=clew.shortest_path(Frogs(1)))
    lines = (tmp_path / "frogs.txt").read_text().splitlines()
    assert (len(lines), lines[0].split(), lines[-1].split()[1]) == (4, ["start", "L_R"], "R_L")
    clew.save(Queens(2), tmp_path / "queens.txt", result=clew.find_path(Queens(2)))
    assert (tmp_path / "queens.txt").read_text() == "start  ()\nno solution\n"


@pytest.mark.parametrize("suffix", [".svg", ".png", ".pdf"])
def test_out_draws_what_save_does_and_still_prints_the_answer(tmp_path, write, suffix):
    grid, out = clew.load(source := write(MAZE)), tmp_path / f"OUT{suffix.upper()}"
    status, [answer] = answers("solve", source, "--out", out, "--title", "A & B")
    assert (status, answer["cost"]) == (0, 4)
    clew.save(
        grid, saved := tmp_path / f"saved{suffix}", result=grid.shortest_path(), title="A & B"
    )
    assert out.read_bytes() == saved.read_bytes()


def test_out_traces_a_search_for_its_gif(tmp_path, write):
    assert run("solve", write(MAZE), "--out", tmp_path / "search.gif").exit_code == 0
    first, *_, last = frames_of(tmp_path / "search.gif")
    assert where(last, ROUTE).sum() > 10 * where(first, ROUTE).sum()


def test_out_draws_every_solution(tmp_path):
    assert run("solve", "queens:6", "--aim", "all", "--out", tmp_path / "all.svg").exit_code == 0
    assert "".join(words_of(tmp_path / "all.svg")) == "".join(n + "Q" * 6 for n in "1234")


def test_out_draws_a_map_that_has_no_route(tmp_path, write):
    assert run("solve", write("#####\n#S#G#\n#####\n"), "--out", tmp_path / "no.png").exit_code == 1
    pixels = pixels_of(tmp_path / "no.png")
    assert not where(pixels, ROUTE).any()
    assert Image.fromarray(pixels).getextrema()[0] != (255, 255)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve queens:4 --out old.jpg", "cannot tell what old.jpg is"),
        ("solve queens:4 --out nowhere/old.png", "no such folder"),
        ("solve queens:4 --title Queens", "--title is for a picture"),
        ("solve queens:4 --out old.png --paper a4", "--paper does not apply"),
        ("solve queens:4 --out old.png --aim count", "nothing to draw"),
        ("solve queens:4 --out old.png --method nonsense", "nonsense"),
        ("generate maze --count 101 --out old.png", "at most 100"),
        ("generate maze --size 400 --out old.gif", "too fine"),
    ],
)
def test_a_bad_command_leaves_the_old_file_whole(tmp_path, write, monkeypatch, arguments, message):
    old = write("old", "old.png")
    monkeypatch.chdir(tmp_path)
    done = run(*arguments.split())
    assert done.exit_code == 2
    assert message in done.stderr
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(old, "old")]
