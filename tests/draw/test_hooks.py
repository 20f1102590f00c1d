"""The hooks of `clew.core.drawable`, on a board that clew does not know."""

import pytest
from support.drawings import pages_of, words_of

import clew
from clew.core.scene import content_of
from clew.core.trace.trace import log_of


class Board:
    def scene(self, result=None):
        return clew.Scene(9, 9).label(0, 0, "?" if result is None else "!")

    def __clew_caption__(self):
        return "tiny"

    def __clew_answer__(self):
        return clew.Grid([[0, 0]]).shortest_path((0, 0), (0, 1))


class Proxy:
    def __getattr__(self, name):
        return getattr(Board(), name)


@pytest.mark.parametrize("board", [Board(), Proxy()])
def test_a_book_has_a_boards_own_caption_and_answer(tmp_path, board):
    clew.save([board], tmp_path / "book.pdf")
    assert pages_of(tmp_path / "book.pdf") == [
        ["Puzzles", "1", "tiny", "answer on page 2", "?", "1"],
        ["Answers", "1", "tiny", "puzzle on page 1", "!", "2"],
    ]


def test_a_single_picture_has_no_caption(tmp_path):
    clew.save(Board(), tmp_path / "board.svg")
    assert words_of(tmp_path / "board.svg") == ["?"]


@pytest.mark.parametrize("suffix", [".svg", ".gif", ".html"])
@pytest.mark.parametrize("is_generation", [False, True])
def test_drawing_a_trace_leaves_its_board_unchanged(tmp_path, suffix, is_generation):
    maze = clew.maze.generate(3, 3, seed=1, trace=True)
    trace = maze.trace if is_generation else maze.shortest_path(trace=True).trace
    content = content_of(log_of(trace).board)
    before = [shape.kind for shape in content.shapes]
    clew.save(trace, tmp_path / f"trace{suffix}")
    assert [shape.kind for shape in content.shapes] == before
    assert content.backdrop is None
