import csv

import pytest
from support.sudokus import is_solution

import clew
from clew import sudoku

SETS = ["17clue", "easy", "hardest11plus", "many-solutions", "no-solution", "top1465"]
FORMS = {
    "grid9x9.csv": 1,
    "invalid-with-comments.txt": 7,
    "kaggle_header.csv": 50,
    "medium.sdm": 100,
    "p096_sudoku.txt": 50,
    "plain.sdk": 1,
    "qqwing_csv.txt": 3,
    "qqwing_readable.txt": 3,
    "sadman_full.sdk": 1,
    "simple.ss": 1,
}


@pytest.mark.parametrize("name", SETS)
def test_the_reference_counts_and_solutions(data, name):
    with (data / "sudoku" / f"{name}.answers.tsv").open() as file:
        rows = [*csv.DictReader(file, delimiter="\t")]
    counts = [int(row["count"]) for row in rows]
    batch = sudoku.solve_many(clew.load(data / "sudoku" / f"{name}.txt"), limit=10**6)
    assert batch.counts.tolist() == counts
    for row, solution in zip(rows, batch.solutions.tolist(), strict=True):
        assert row["solution"] in ("", "".join(map(str, solution)))


@pytest.mark.parametrize(("name", "count"), FORMS.items())
def test_files_saved_by_other_programs(data, name, count):
    boards = clew.load(data / "sudoku" / "forms" / name)
    assert sudoku.solve_many(boards).counts.tolist() == [int("invalid" not in name)] * count


def test_large_boards(data):
    paths = sorted((data / "sudoku" / "large").iterdir())
    assert paths
    for path in paths:
        [board] = clew.load(path)
        solution = sudoku.solve(board).solution.ravel().tolist()
        assert is_solution(solution, board.puzzle.ravel().tolist(), board.box)


def test_what_qqwing_solves_by_singles_is_easy(data):
    for name in ("simple", "easy"):
        boards = clew.load(data / "sudoku" / "rated" / f"qqwing-{name}.txt")
        assert {board.level for board in boards} == {"easy"}
