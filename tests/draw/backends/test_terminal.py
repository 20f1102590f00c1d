import re

import numpy as np
import pytest

import clew
from clew import sudoku
from clew.draw.backends import terminal


def test_thin_walls_are_box_drawing_with_the_route_between_them():
    maze = clew.maze.Maze([[1, 1], [0, 0], [1, 1]], [[1, 1, 1], [1, 0, 1]])
    scene = maze.scene(maze.shortest_path((0, 0), (0, 1)))
    assert terminal.render(scene) == [
        "┌───┬───┐",
        "│ S │ G │",
        "│ • ╵ • │",
        "│ • • • │",
        "└───────┘",
    ]
    assert "".join(terminal.render(scene, glyphs=terminal.ASCII)).isascii()
    colored = terminal.render(scene, color=True)
    assert colored != terminal.render(scene) == [re.sub(r"\x1b.*?m", "", line) for line in colored]


def test_a_sudoku_has_its_boxes_and_a_dot_for_each_blank():
    lines = terminal.render(sudoku.Sudoku("1.../..2./.3../...4").scene())
    assert lines[:4] == ["┌──────┬──────┐", "│ 1  · │ ·  · │", "│ ·  · │ 2  · │", "├──────┼──────┤"]


@pytest.mark.parametrize("shape", [(300, 300), (1, 5000), (5000, 1)])
def test_a_large_board_is_scaled_to_fit_and_says_so(shape):
    for board in (clew.Grid(np.zeros(shape)), clew.maze.generate(*shape, seed=1)):
        result = board.shortest_path((0, 0), (shape[0] - 1, shape[1] - 1))
        *lines, note = terminal.render(board.scene(result), (20, 60))
        assert len(lines) <= 20
        assert max(map(len, lines)) <= 60
        assert (lines[0][0], lines[-1][-1]) == ("S", "G")
        assert note.startswith("(a character is")
