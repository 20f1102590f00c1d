"""Files that version 0.1 wrote, which every later version must open whole. Never remake them."""

import json
from pathlib import Path

import pytest
from support.command import answers
from support.command import clew as run
from support.mazes import places, walls_of

import clew
from clew.core.scene import content_of

STORED = Path(__file__).with_name("stored")
PUZZLES = [
    "000900045008400000004000018040030000080100007600000020000000706056007003700008001",
    "007240500000080000030000016050007403003050080002000050000700060825060000100000000",
]
SOLUTIONS = [
    "372981645918456372564723918147532869289164537635879124421395786856217493793648251",
    "687241539591386742234975816958617423763452981412893657349728165825169374176534298",
]
MAZE_WALLS = (
    [[0, 1, 1, 1], [0, 0, 1, 0], [0, 1, 0, 0], [1, 1, 1, 0]],
    [[1, 0, 1, 0, 1], [1, 1, 0, 1, 1], [1, 0, 1, 0, 1]],
)
GRID_WALLS = [[0, 0, 1, 0], [0, 0, 1, 0], [0, 0, 0, 0]]
TALL_BOXES = ["002006000140000012405060000000006200", "000000000500400260000650010000200300"]


def shapes_of(scene, kind):
    shapes = (shape for shape in content_of(scene).shapes if shape.kind == kind)
    return [(*shape.points[0].tolist(), shape.text, shape.role) for shape in shapes]


def digits(rows):
    return "".join(str(cell) for row in rows for cell in row)


def test_the_trace_of_a_grid():
    trace = clew.Trace.load(STORED / "trace-1-grid.json")
    assert (trace.method, trace.truncated) == ("astar", False)
    assert [*map(tuple, trace)] == [
        ("reach", "(0, 0)", None, None, 0, "starts from (0, 0)"),
        ("enter", "(0, 0)", None, None, 0, "looks round from (0, 0)"),
        ("reach", "(0, 1)", "(0, 0)", "east", 3, "reaches (0, 1) at cost 3"),
        ("reach", "(1, 0)", "(0, 0)", "south", 1, "reaches (1, 0) at cost 1"),
        ("enter", "(1, 0)", "(0, 0)", "south", 1, "looks round from (1, 0)"),
        ("reach", "(1, 1)", "(1, 0)", "east", 2, "reaches (1, 1) at cost 2"),
        ("enter", "(1, 1)", "(1, 0)", "east", 2, "looks round from (1, 1)"),
        ("reach", "(1, 2)", "(1, 1)", "east", 3, "reaches (1, 2) at cost 3"),
        ("enter", "(1, 2)", "(1, 1)", "east", 3, "looks round from (1, 2)"),
        ("goal", "(1, 2)", "(1, 1)", "east", 3, "(1, 2) is a goal, at cost 3"),
    ]
    end = trace.at(-1)
    assert (end.path, end.frontier) == (["(0, 0)", "(1, 0)", "(1, 1)", "(1, 2)"], ["(0, 1)"])
    assert content_of(end.scene).shades.tolist() == [[0, 254, 255], [0, 0, 0]]


def test_the_trace_of_a_problem_with_scenes():
    trace = clew.Trace.load(STORED / "trace-1-frogs.json")
    assert (trace.method, trace.truncated) == ("dfs", False)
    assert [*map(tuple, trace)] == [
        ("enter", "L_R", None, None, 0, "starts at L_R"),
        ("enter", "_LR", "L_R", "0", 1, "plays 0, giving _LR"),
        ("enter", "RL_", "_LR", "2", 2, "plays 2, giving RL_"),
        ("enter", "R_L", "RL_", "1", 3, "plays 1, giving R_L"),
        ("goal", "R_L", "RL_", "1", 3, "R_L is a goal, at cost 3"),
    ]
    for index, event in enumerate(trace):
        scene, roles = trace.at(index).scene, {"L": "first", "R": "second"}
        frogs = [(0, col, frog, roles[frog]) for col, frog in enumerate(event.state) if frog != "_"]
        assert (scene.rows, scene.cols, shapes_of(scene, "disc")) == (1, 3, frogs)
        assert shapes_of(scene, "cell") == [(0, col, "", "muted") for col in range(3)]


def test_the_trace_of_a_sudoku():
    trace = clew.Trace.load(STORED / "trace-1-sudoku.json")
    assert trace.method == "logic"
    assert [*trace.steps()] == [
        "starts with the clues",
        "hidden single: r1c2 is 2, which has no other place in box 1",
        "hidden single: r2c3 is 1, which has no other place in box 2",
        "hidden single: r3c1 is 2, which has no other place in box 3",
        "the board is full",
    ]
    states = ["1.3434.2.1434321", "123434.2.1434321", "12343412.1434321", "1234341221434321"]
    assert trace.at(-1).path == states
    for index, state in enumerate(states):
        written = {
            (row, col): text for row, col, text, _ in shapes_of(trace.at(index).scene, "label")
        }
        assert "".join(written.get(divmod(cell, 4), ".") for cell in range(16)) == state


def test_the_trace_of_a_maze_being_carved():
    trace = clew.Trace.load(STORED / "trace-1-carving.json")
    assert (trace.method, trace.truncated) == ("backtracker", False)
    assert [*map(tuple, trace)] == [
        ("enter", "(1, 0)", None, None, 0, "begins at (1, 0)"),
        ("enter", "(1, 1)", "(1, 0)", "east", 0, "carves east from (1, 0) to (1, 1)"),
        ("enter", "(0, 1)", "(1, 1)", "north", 0, "carves north from (1, 1) to (0, 1)"),
        ("enter", "(0, 0)", "(0, 1)", "west", 0, "carves west from (0, 1) to (0, 0)"),
        ("back", "(0, 0)", "(0, 1)", "west", 0, "has nowhere to carve from (0, 0), and backs up"),
        ("back", "(0, 1)", "(1, 1)", "north", 0, "has nowhere to carve from (0, 1), and backs up"),
        ("back", "(1, 1)", "(1, 0)", "east", 0, "has nowhere to carve from (1, 1), and backs up"),
    ]
    [walls] = content_of(trace.at(-1).scene).shapes
    corners = [[0, 1, 0, 2], [1, 0, 1, 1], [2, 0, 2, 1], [0, 0, 2, 0], [0, 2, 2, 2]]
    assert (walls.kind, (walls.points + 0.5).reshape(-1, 4).tolist()) == ("wall", corners)


def test_a_truncated_trace_in_metres():
    trace = clew.Trace.load(STORED / "trace-1-truncated.json")
    assert (trace.method, trace.truncated) == ("bfs", True)
    assert [*map(tuple, trace)] == [
        ("reach", "(0, 0)", None, None, 0, "starts from (0, 0)"),
        ("enter", "(0, 0)", None, None, 0, "looks round from (0, 0)"),
        ("reach", "(0, 1)", "(0, 0)", "east", 0.5, "reaches (0, 1) at cost 0.5"),
        ("enter", "(0, 1)", "(0, 0)", "east", 0.5, "looks round from (0, 1)"),
    ]
    assert content_of(trace.at(-1).scene).shades.tolist() == [[0, 0, 255], [255, 0, 0]]


@pytest.mark.parametrize("name", ["grid", "frogs", "sudoku", "carving", "truncated"])
def test_a_trace_is_saved_again_as_it_was(tmp_path, name):
    stored, again = STORED / f"trace-1-{name}.json", tmp_path / "again.json"
    clew.Trace.load(stored).save(again)
    documents = [json.loads(file.read_text()) for file in (stored, again)]
    for document in documents:
        (document["board"] or {}).pop("shades", None)  # Its bytes are zlib's choice.
    assert documents[0] == documents[1]


@pytest.mark.parametrize(
    "name", ["maze.txt", "maze.jsonl", "maze-solved.txt", "maze-route.txt", "maze-filled.txt"]
)
def test_a_maze(name):
    maze = clew.load(STORED / name)
    assert walls_of(maze) == MAZE_WALLS
    assert places(maze.walls) == [(2, 0)] * ("filled" in name)
    assert (maze.start, maze.goals, maze.shortest_path().cost) == ((0, 0), [(2, 3)], 5)


def test_the_picture_of_a_maze():
    picture = clew.load(STORED / "maze.png")
    middles, edges = slice(64, None, 72), slice(28, None, 72)
    across, down = picture.walls[edges, middles][1:3], picture.walls[middles, edges][:3, 1:4]
    assert across[:, :4].tolist() == MAZE_WALLS[0][1:3]
    assert down.tolist() == [row[1:4] for row in MAZE_WALLS[1]]
    assert (picture.start, picture.goals) == ((64, 64), [(208, 280)])


def test_each_line_of_many_mazes(write):
    lines = (STORED / "mazes.json").read_text().splitlines()
    mazes = [clew.load(write(line)) for line in lines]
    assert [walls_of(maze) for maze in mazes] == [
        ([[0, 1, 1], [0, 1, 0], [1, 1, 0]], [[1, 0, 0, 1], [1, 0, 1, 1]]),
        ([[0, 1, 1], [0, 0, 0], [1, 1, 0]], [[1, 0, 1, 1], [1, 1, 0, 1]]),
    ]
    for maze, line in zip(mazes, lines, strict=True):
        assert maze.shortest_path().path.tolist() == json.loads(line)["path"]


def test_a_grid_with_two_goals():
    grid, picture = (clew.load(STORED / f"grid.{suffix}") for suffix in ("txt", "png"))
    assert (grid.walls.tolist(), grid.start, grid.goals) == (GRID_WALLS, (0, 0), [(0, 3), (2, 3)])
    assert (grid.diagonal, grid.shortest_path().cost) == (False, 5)
    assert picture.walls[64::72, 64::72].tolist() == GRID_WALLS
    assert (picture.start, picture.goals) == ((64, 64), [(64, 280), (208, 280)])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("grid-terrain.txt", "'~'"),
        ("grid-terrain.png", "for the eye"),
        ("grid-printed.txt", "a drawing that clew solve printed"),
        ("grid-answer.jsonl", "a list of answers"),
        ("sudokus-answers.jsonl", "a list of answers"),
    ],
)
def test_what_never_held_its_problem_is_not_taken_for_it(name, cause):
    with pytest.raises(clew.InputError, match=cause):
        clew.load(STORED / name)


def test_a_solved_grid():
    grid, picture = (clew.load(STORED / f"grid-solved.{suffix}") for suffix in ("txt", "png"))
    assert (grid.walls.tolist(), grid.start, grid.goals) == (GRID_WALLS, (0, 0), [(1, 3)])
    assert picture.walls[64::72, 64::72].tolist() == GRID_WALLS
    assert (picture.start, picture.goals) == ((64, 64), [(136, 280)])


def test_the_printed_drawing_of_a_grid_is_refused(write, tmp_path):
    for text in ("S.#.\n..#G\n....", "S\n.\nG"):
        run("solve", write(text), "--out", tmp_path / "out.txt")
        with pytest.raises(clew.InputError, match="a drawing that clew solve printed"):
            clew.load(tmp_path / "out.txt")


@pytest.mark.parametrize("name", ["sudokus.txt", "sudokus.jsonl", "sudokus-solved.txt"])
def test_sudokus(name):
    held = [digits(board.puzzle) for board in clew.load(STORED / name)]
    assert held == (SOLUTIONS if "solved" in name else PUZZLES)
    status, found = answers("solve", STORED / name)
    assert (status, [digits(answer["solution"]) for answer in found]) == (0, SOLUTIONS)


def test_the_printed_solution_of_a_sudoku():
    [board] = clew.load(STORED / "sudoku-printed.txt")
    assert (digits(board.puzzle), board.box) == (SOLUTIONS[0], (3, 3))


@pytest.mark.parametrize("box", [None, (3, 2)])
@pytest.mark.parametrize("name", ["sudokus-3x2.txt", "sudokus-3x2.json"])
def test_sudokus_with_tall_boxes(name, box):
    boards = clew.load(STORED / name, box=box)
    assert [digits(board.puzzle) for board in boards] == TALL_BOXES
    assert [board.box for board in boards] == [(3, 2), (3, 2)]


def test_a_sudoku_with_numbers_above_nine():
    [board] = clew.load(STORED / "sudoku-12.txt")
    assert board.box == (3, 4)
    assert " ".join("".join(f"{cell:x}" for cell in row) for row in board.puzzle) == (
        "020000600401 000b0a006002 0a30000000b0 100900c0b007 0c0000000010 860050090000 "
        "002004000000 00900c180050 00000000ac40 010000300a00 a005b0000200 4000600705c0"
    )
