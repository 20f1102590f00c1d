import random

import numpy as np
import pytest
from support.sudokus import naive_solutions

import clew
from clew import sudoku
from clew.sudoku import generation


@pytest.mark.parametrize(("size", "box"), [(4, (2, 2)), (6, (2, 3)), (6, (3, 2)), (9, (3, 3))])
def test_each_puzzle_has_one_solution_and_needs_every_clue(size, box):
    for board in sudoku.generate(3, size=size, box=box, seed=1):
        cells = board.puzzle.ravel()
        assert [*naive_solutions(cells, box)] == [tuple(board.solution.ravel())]
        thinner = [np.where(np.arange(size**2) == cell, 0, cells) for cell in np.flatnonzero(cells)]
        assert set(sudoku.solve_many(sudoku.Sudoku(x, box=box) for x in thinner).counts) == {2}


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "expert", "extreme"])
@pytest.mark.parametrize("size", [8, 9])
def test_levels(size, level):
    boards = sudoku.generate(4, level=level, size=size, seed=2)
    assert [sudoku.grade(board.puzzle) for board in boards] == [level] * 4


@pytest.mark.parametrize(
    ("symmetry", "image"),
    {
        "rotate180": lambda given: given[::-1, ::-1],
        "rotate90": np.rot90,
        "mirror": np.fliplr,
        "flip": np.flipud,
        "diagonal": np.transpose,
    }.items(),
)
def test_symmetry(symmetry, image):
    for size, level in ((9, None), (6, "easy")):
        for board in sudoku.generate(5, size=size, level=level, symmetry=symmetry, seed=3):
            assert (image(board.puzzle > 0) == (board.puzzle > 0)).all()
            assert sudoku.solve(board.puzzle).count == 1


def test_a_seed_fixes_the_puzzles():
    boards = sudoku.generate(300, seed=7)
    assert sudoku.generate(300, seed=7, threads=3) == boards
    assert sudoku.generate(2, seed=7) == boards[:2]
    assert set(sudoku.generate(300, seed=8)).isdisjoint(boards)


def test_unseeded_puzzles_differ_and_leave_other_generators_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    assert len({sudoku.generate()[0] for _ in range(5)}) == 5
    assert before == (random.getstate(), np.random.get_state()[1].tolist())


def test_small_boards_do_not_repeat_and_run_out(monkeypatch):
    assert len(set(sudoku.generate(600, size=4, symmetry="rotate90", seed=1))) == 600
    monkeypatch.setattr(generation, "MAX_FAILURES", 20)
    with pytest.raises(clew.InputError, match="no new one"):
        sudoku.generate(10**6, size=4, symmetry="rotate90", seed=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 7}, "cannot be divided"),
        ({"size": 26}, "from 4 to 25"),
        ({"size": (9, 6)}, "is square"),
        ({"size": 4, "level": "hard"}, "all are easy"),
        ({"level": "fiendish"}, "level"),
        ({"box": (2, 3)}, "do not fit"),
        ({"symmetry": "spiral"}, "symmetry"),
        ({"seed": -1}, "seed"),
        ({"count": 1.5}, "count"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(clew.InputError, match=message):
        sudoku.generate(**options)


def test_a_time_limit():
    with pytest.raises(clew.Stopped):
        sudoku.generate(10**9, timeout=0.05, threads=2)


def test_a_list_of_one_puzzle_is_that_puzzle():
    assert sudoku.solve(sudoku.generate(seed=1)).count == 1
    with pytest.raises(clew.InputError, match="2 puzzles; pick one"):
        sudoku.solve(sudoku.generate(2, seed=1))
