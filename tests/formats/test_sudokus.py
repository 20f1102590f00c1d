import random

import numpy as np
import pytest
from sudokus import random_puzzle

import clew
from clew import files, sudoku

CELLS = random_puzzle(5, (3, 3), 0.4, spoil=0)
CELLS[36:45] = [0] * 9  # An empty row is easily mistaken for a gap or a rule.
LINE = "".join(map(str, CELLS))
DOTS = LINE.replace("0", ".")
FULL = "".join(map(str, random_puzzle(5, (3, 3), 1, spoil=0)))


def grid(between="", blank=".", end="\n", cells=CELLS, side=9, write=str):
    texts = [write(cell) if cell else blank for cell in cells]
    return "".join(between.join(texts[top : top + side]) + end for top in range(0, side**2, side))


def banded(rule):
    rows = ["|".join([row[:3], row[3:6], row[6:]]) + "\n" for row in grid().split()]
    return rule.join("".join(rows[top : top + 3]) for top in (0, 3, 6))


FORMS = {
    "line": LINE,
    "dots, indented, with a comment": f"# A header\n\n  {DOTS} very hard, 7.2\n",
    "fenced": f"```\n{DOTS}\n```\n",
    "dashes": LINE.replace("0", "-"),
    "title above a line": f"My 9 puzzles\n{DOTS}\n",
    "table": f"quizzes,solutions\n{LINE},{FULL}\n",
    "table, solution first": f'id;solution;puzzle\n1;"{FULL}";"{DOTS}"\n;;\n',
    "a column a cell": ",".join(LINE),
    "rows on one line": grid(end=" "),
    "rows with slashes": grid(end="/")[:-1],
    "rows": grid(),
    "old Mac": grid(end="\r"),
    "byte-order mark": "\ufeff" + grid(end="\r\n"),
    "double spaced": grid(" ", end="\n\n"),
    "titled": f"Grid 01\n{grid(blank='0')}Grid 02\n",
    "numbered": f"1.\n{grid()}",
    "dashes for blanks": grid(blank="-"),
    "spaced dashes": grid(" ", "-"),
    "underscores": grid(" ", "_"),
    "rules": banded("-----------\n"),
    "short rules": banded("---------\n"),
    "crossed rules": "*---+---+---*\n" + banded("|---+---+---|\n") + "*-----------*",
    "bands apart": banded("\n"),
    "our own": str(sudoku.Sudoku(CELLS)),
    "sections": f"#A Someone\n[Puzzle]\n{grid()}[State]\n{grid(cells=FULL)}[PencilMarks]\n,29,1\n",
    "zeros in CSV": grid(",", "0"),
    "empty cells in CSV": grid(",", ""),
    "tabs": grid("\t", ""),
    "quoted": grid(";", '""', write='"{}"'.format),
    "spreadsheet with a title": "Monday,,,,,,,,\n,,,,,,,,\n" + grid(",", "") + ",,,,,,,,\n",
    "spreadsheet with margins": "".join(f",{row},,\n" for row in grid(",", "0").split()),
    "spreadsheet with a header": ",".join("ABCDEFGHI") + "\n" + grid(",", "0"),
    "floats": grid(" ", "0.000e+00", write="{:.3e}".format),
    "a Python list": str(np.reshape(CELLS, (9, 9)).tolist()).replace("], ", "],\n "),
    "a printed array": str(np.reshape(CELLS, (9, 9))),
    "Markdown": "".join(f"| {row} |\n" for row in grid(" | ", " ").splitlines()),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_forms(write, text):
    (board,) = clew.load(write(text))
    assert board.puzzle.ravel().tolist() == CELLS


@pytest.mark.parametrize("text", [f"{DOTS}\r\n", grid(), grid(",", ""), banded("\n") + "\n"])
def test_many_across_the_ends_of_chunks(write, monkeypatch, text):
    monkeypatch.setattr(files, "CHUNK_BYTES", 1013)
    boards = clew.load(write(text * 301))
    assert len(boards) == 301
    assert set(boards) == {sudoku.Sudoku(CELLS)}
    assert sudoku.solve_many(boards).solutions.shape == (301, 81)


@pytest.mark.parametrize(
    ("between", "blank", "alphabet"),
    [
        (" ", "0", [*map(str, range(1, 17))]),
        (",", "", [*map(str, range(1, 17))]),
        (" ", "..", [f"{number:02}" for number in range(1, 17)]),
        ("", "0", "123456789ABCDEFG"),
        ("", ".", "0123456789abcdef"),
        (" ", ".", "ABCDEFGHIJKLMNOP"),
    ],
)
def test_large_boards(write, between, blank, alphabet):
    cells = random_puzzle(1, (4, 4), 0.6, spoil=0)
    for end in ("\n", between):
        text = grid(between, blank, end, cells, 16, lambda digit: alphabet[digit - 1])
        (board,) = clew.load(write("A big one\n" + text.removesuffix(end)))
        assert board.puzzle.ravel().tolist() == cells
        assert sudoku.Sudoku(str(board)) == board


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 2), (4, 2), (3, 4), (4, 3), (5, 5)])
def test_boxes_are_read_from_their_borders(write, box):
    board = sudoku.Sudoku(random_puzzle(1, box, 0.5, spoil=0), box=box)
    assert [*clew.load(write(str(board)))] == [board]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{LINE}\n{LINE[:80]}\n", "line 2: .* 80 cells"),
        (f"\n{LINE}1\n", "line 2: .* 82 cells"),
        (f"{LINE}\n{LINE[:64]}\n{LINE}", "line 2: .* 64 cells"),
        (f"{LINE}\nhello\n", "line 2"),
        (f"{LINE[:10]}x{LINE[11:]}", "line 1: row 2, column 2 holds 'x'"),
        (f"{LINE},{FULL}\n{LINE[:80]},{FULL}\n", "line 2: .* 80 cells"),
        (f"{LINE},{FULL}\n{LINE},{FULL}\n,{FULL}\n", "line 3: .* no puzzle"),
        (grid()[:21] + "?" + grid()[22:], "line 3: row 3, column 2"),
        (grid()[:21] + grid()[22:], "line 3: it has 8 cells"),
        (grid()[10:], "line 1: 8 rows"),
        (grid()[10:] + "\n" + grid(), "line 1: 8 rows"),
        (grid()[10:] + grid(), "line 1: 17 rows"),
        *(
            (grid(between, "0", cells=[*CELLS[:9], clue, *CELLS[10:]]), "line 2: row 2, column 1")
            for clue in (17, -3, "NaN")
            for between in " ,"
        ),
    ],
)
def test_faults_name_their_line(write, text, message):
    with pytest.raises(clew.InputError, match=message):
        clew.load(write(text))


def test_maps_of_a_sudokus_size_stay_maps(write):
    chance = random.Random(1)
    walls = [int(chance.random() < 0.3) for _ in range(81)]
    for text in (
        grid(blank="0", cells=walls),
        grid(",", "0", cells=walls),
        grid(cells=["S", *[0] * 79, "G"]),
        grid(cells=["#" * wall for wall in walls]),
        "S" + "." * 79 + "G",
        "\n".join(["".join(map(str, walls))] * 5),
    ):
        assert isinstance(clew.load(write(text)), clew.Grid)


def test_no_text_crashes_the_reader():
    chance = random.Random(2)
    for _ in range(1500):
        text = [*chance.choice([*FORMS.values()])]
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text[at : at + chance.choice([0, 1, 30])] = chance.choice('\n\n,;|-0 A"[\0²\t')
        try:
            assert sudoku.Sudoku("".join(text)).puzzle.max() <= 25
        except clew.InputError as error:
            assert str(error)


def test_no_maze_is_taken_for_a_sudoku(write):
    for rows in range(2, 27, 2):
        for cols in range(2, 27):
            text = str(clew.maze.generate(rows, cols, seed=rows * cols))
            assert clew.load(write(text)).shape == (rows, cols)
    assert isinstance(clew.load(write("0,0,1,0\n0,0,0,0\n0,1,0,0\n0,0,0,0\n")), clew.Grid)
