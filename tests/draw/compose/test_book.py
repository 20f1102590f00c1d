import numpy as np
import pytest
from pypdf import PdfReader
from support.command import clew as run
from support.drawings import pages_of

import clew
from clew import sudoku
from clew.draw.compose import book
from clew.draw.compose.press import PAPERS, Press
from clew.draw.compose.request import Entry, SaveRequest
from clew.draw.paint.primitives import Boxes, Strokes, Text
from clew.puzzles import Frogs


@pytest.fixture(scope="module")
def mazes():
    return [*clew.maze.generate_many(6, 8, 7, seed=1)]


@pytest.mark.parametrize(("per_page", "pages"), [(None, 7 + 2), (2, 4 + 2), (4, 2 + 2), (12, 2)])
def test_each_puzzle_names_the_page_of_its_answer(tmp_path, mazes, per_page, pages):
    clew.save(mazes, tmp_path / "book.pdf", title="Mazes", per_page=per_page)
    read = pages_of(tmp_path / "book.pdf")
    assert [(page[0], page[-1]) for page in read] == [("Mazes", str(n + 1)) for n in range(pages)]
    sections = [page[1] for page in read]
    assert sections == sorted(sections, key=["Puzzles", "Answers"].index)
    promised = [int(text.split()[-1]) for page in read for text in page if "answer on" in text]
    answered = [
        (int(text), number)
        for number, page in enumerate(read, 1)
        for text in page[:-1]
        if page[1] == "Answers" and text.isdigit()
    ]
    assert answered == [*enumerate(promised, 1)]
    assert len(answered) == 7


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("per_page", [1, 3, 6, 24])
def test_everything_keeps_within_the_margins_and_only_answers_have_routes(mazes, paper, per_page):
    entries = [Entry(maze, None) for maze in (*mazes, clew.maze.generate(16, 3, seed=1))]
    press, routes = Press(PAPERS[paper]), []
    for page in book.pages(SaveRequest(entries, True, "Long " * 40, press, per_page)):
        marks = [*page.primitives]
        edges = np.vstack([mark.edges for mark in marks if isinstance(mark, Boxes)])
        assert edges.min() >= 2 * press.margin
        assert (edges[:, 2:] <= np.subtract((page.width, page.height), 2 * press.margin)).all()
        is_answers = any(isinstance(mark, Text) and mark.text == "Answers" for mark in marks)
        routes += [is_answers for mark in marks if isinstance(mark, Strokes)]
    assert routes == [True] * len(entries)


@pytest.mark.parametrize(("paper", "size"), [(None, (595, 842)), ("Letter", (612, 792))])
def test_a_book_is_vector_graphics_on_its_paper(tmp_path, mazes, paper, size):
    clew.save(mazes, tmp_path / "book.pdf", paper=paper)
    for page in PdfReader(tmp_path / "book.pdf").pages:
        assert (round(page.mediabox.width), round(page.mediabox.height)) == size
        assert not page.images


def test_a_book_of_sudokus_has_clues_in_front_and_solutions_behind(tmp_path):
    [board] = sudoku.generate(1, level="easy", seed=1)
    clew.save([board], tmp_path / "book.pdf")
    front, back = pages_of(tmp_path / "book.pdf")
    assert front[:4] == ["Puzzles", "1", "easy", "answer on page 2"]
    assert front[4:-1] == [str(clue) for clue in board.puzzle.ravel() if clue]
    assert back[3] == "puzzle on page 1"
    assert back[4:-1] == [*map(str, board.solution.ravel())]


def test_a_book_of_problems_takes_their_answers(tmp_path):
    problems = [Frogs(1), Frogs(2)]
    with pytest.raises(clew.InputError, match="needs their answers"):
        clew.save(problems, tmp_path / "book.pdf")
    clew.save(problems, tmp_path / "book.pdf", result=map(clew.shortest_path, problems))
    steps = [sum("step" in text for text in page) for page in pages_of(tmp_path / "book.pdf")]
    assert steps == [0, 0, 3, 8]


@pytest.mark.parametrize("kind", ["maze", "sudoku"])
def test_one_command_makes_a_book_and_a_seed_the_same_one(tmp_path, kind):
    options = "--count", 5, "--level", "hard", "--seed", 1, "--per-page", 2, "--title", "Día 1"
    for name in ("one.pdf", "two.pdf"):
        done = run("generate", kind, *options, "--out", tmp_path / name)
        assert (done.exit_code, done.stdout) == (0, "")
    pages = pages_of(tmp_path / "one.pdf")
    assert [page[:2] for page in pages] == [["Día 1", "Puzzles"]] * 3 + [["Día 1", "Answers"]]
    assert sum(text.startswith("hard") for page in pages for text in page) == 10
    assert (tmp_path / "one.pdf").read_bytes() == (tmp_path / "two.pdf").read_bytes()


def test_a_map_without_ends_promises_no_answer(tmp_path, mazes):
    clew.save([clew.Grid([[0, 1]]), mazes[0]], tmp_path / "book.pdf")
    first, second, answers = pages_of(tmp_path / "book.pdf")
    assert first == ["Puzzles", "1", "1 x 2", "1"]
    assert "answer on page 3" in second
    assert answers[:3] == ["Answers", "2", "6 x 8"]
