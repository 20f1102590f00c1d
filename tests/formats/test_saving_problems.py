"""What is saved reads back as the same problem, or is refused with the form that would hold it."""

import json
import random

import numpy as np
import pytest
from PIL import Image
from support.command import answers
from support.command import clew as run
from support.mazes import scattered, walls_of

import clew
from clew.formats.json_forms.documents import dumps, loads
from clew.sudoku import Sudoku
from clew.sudoku.board import puzzle_of

COSTS = [[1], [1], [3], [0.1], [1, 2, 255], [1, 256], [0, 0.5, 70_000], [0.1, 1 / 3, 1e200, 5e-324]]
JIGSAW = [
    [(0, 0), (0, 1), (0, 2), (1, 0)],
    [(0, 3), (1, 3), (1, 2), (1, 1)],
    [(2, 0), (2, 1), (2, 2), (3, 0)],
    [(3, 3), (3, 2), (3, 1), (2, 3)],
]


def random_grid(rng, folder):
    shape = rng.integers(1, 8, 2)
    costs, diagonal = rng.choice(COSTS[rng.integers(len(COSTS))], shape), rng.random() < 0.3
    walls = rng.random(shape) < rng.choice([0, 0.3, 0.8])
    return clew.Grid(walls, costs, diagonal=diagonal, cut_corners=diagonal and rng.random() < 0.5)


def random_maze(rng, folder):
    return scattered(rng)


def random_lake(rng, folder):
    rows = ["".join(row) for row in rng.choice([*"..WW@"], (5, 6))]
    (folder / "lake.map").write_text("type octile\nheight 5\nwidth 6\nmap\n" + "\n".join(rows))
    return clew.load(folder / "lake.map", diagonal=rng.random() < 0.5)


def random_room(rng, folder):
    greys = rng.choice([254, 0, 205, 150], (9, 11), p=[0.91, 0.03, 0.03, 0.03])
    Image.fromarray(greys.astype(np.uint8)).save(folder / "room.pgm")
    (folder / "room.yaml").write_text(
        f"image: room.pgm\nresolution: 0.05\norigin: [-1.1, 2, {rng.choice([0, 0.3])}]\nnegate: 0\n"
        f"occupied_thresh: 0.65\nfree_thresh: {rng.choice([0.196, 0.25])}\n"
    )
    options = {"radius": rng.choice([0, 0.02, 0.04]), "allow_unknown": rng.random() < 0.5}
    return clew.load(folder / "room.yaml", **options)


def random_map(make, seed, folder):
    rng = np.random.default_rng(seed)
    grid = make(rng, folder)
    cells = [*map(tuple, rng.integers(0, grid.shape, (6, 2)).tolist())]
    for cell in cells[: rng.choice([0, 0, 3])]:
        grid[cell] = rng.choice([clew.WALL, 1, 2.5])
    grid.start, grid.goals = cells[3], cells[4 : rng.integers(5, 7)]
    return grid


def behavior(grid):
    """With the cost from the start to every cell, for which water and margins count."""

    def cost_to(cell):
        try:
            return grid.shortest_path(goal=cell).cost
        except clew.InputError:
            return "refused"

    return (
        isinstance(grid, clew.Maze) and walls_of(grid),
        (grid.costs.tolist(), grid[:, :].tolist(), grid.diagonal, grid.cut_corners),
        (grid.start, set(grid.goals), grid.frame.to_xy((0, 0))),
        [*map(cost_to, np.ndindex(grid.shape))],
    )


def reshuffled(data, seed):
    """The same JSON, as another program might write it."""
    rng = random.Random(seed)
    document = json.loads(data, object_pairs_hook=lambda pairs: dict(rng.sample(pairs, len(pairs))))
    text = json.dumps(document, indent=rng.choice([None, 2, "\t"])).replace("\n", "\r\n")
    return text.encode(rng.choice(["utf-8", "utf-8-sig"]))


@pytest.mark.parametrize("make", [random_grid, random_maze, random_lake, random_room])
def test_json_holds_any_map_and_its_later_edits_act_alike(tmp_path, write, make):
    for seed in range(30):
        grid = random_map(make, seed, tmp_path)
        clew.save(grid, file := tmp_path / "map.json")
        loaded = clew.load(write(reshuffled(file.read_bytes(), seed), "again.json"))
        assert (type(loaded), loaded.frame, loaded.goals) == (type(grid), grid.frame, grid.goals)
        assert behavior(loaded) == behavior(grid), seed
        for each in (grid, loaded):
            each[0, :], each[-1:, -1:] = 1, clew.WALL
        assert behavior(loaded) == behavior(grid), seed


@pytest.mark.parametrize("make", [random_grid, random_maze])
def test_text_holds_a_map_or_is_refused(tmp_path, write, make):
    outcomes = set()
    for seed in range(80):
        grid, file = random_map(make, seed, tmp_path), write("old", "map.txt")
        try:
            clew.save(grid, file)
        except clew.InputError as error:
            assert ".json" in str(error) and file.read_text() == "old"
            outcomes.add("refused")
        else:
            assert behavior(clew.load(file)) == behavior(grid), seed
            outcomes.add("held")
    assert outcomes == {"held", "refused"}


def random_sudoku(seed):
    rng = random.Random(seed)
    side = rng.choice([4, 5, 6, 6, 8, 9, 12, 16])
    boxes = [(rows, side // rows) for rows in range(2, side) if side % rows == 0]
    cells = rng.sample([*np.ndindex(side, side)], side * side)
    jigsaw = [cells[first : first + side] for first in range(0, len(cells), side)]
    extras = [rng.sample(cells, rng.randint(2, side)) for _ in range(rng.choice([0, 0, 2]))]
    box = rng.choice([*boxes, *boxes, None])
    regions = extras if box else rng.choice([[], jigsaw, jigsaw[1:]]) + extras
    clues = np.zeros((side, side), int)
    for row, col in cells[: rng.randint(0, side * side)]:
        clues[row, col] = (row + col) % side + 1
    return Sudoku(clues, box=box, regions=regions)


def rules_of(board):
    return board.puzzle.tolist(), board.box, puzzle_of(board).layout.sees.tolist()


def test_json_holds_any_sudoku_and_text_any_with_plain_boxes(tmp_path):
    for seed in range(60):
        board = random_sudoku(seed)
        [loaded] = loads(reshuffled(dumps(board), seed))
        assert loaded == board and rules_of(loaded) == rules_of(board), seed
        if board.box and not puzzle_of(board).layout.further:
            clew.save(board, tmp_path / "board.txt")
            assert [*map(rules_of, clew.load(tmp_path / "board.txt"))] == [rules_of(board)], seed
        else:
            with pytest.raises(clew.InputError, match=r"own regions.*\.json"):
                clew.save(board, tmp_path / "board.txt")


def test_a_diagonal_map_keeps_its_cost(tmp_path):
    grid = clew.Grid(np.zeros((4, 4)), diagonal=True)
    grid.start, grid.goals = (0, 0), (3, 3)
    for result in (None, grid.shortest_path()):
        with pytest.raises(clew.InputError, match=r"diagonal moves.*\.json"):
            clew.save(grid, tmp_path / "map.txt", result=result)
    clew.save(grid, file := tmp_path / "map.json")
    assert answers("solve", file)[1][0]["cost"] == pytest.approx(3 * 2**0.5)
    assert answers("solve", file, "--no-diagonal")[1][0]["cost"] == 6


@pytest.mark.parametrize(("make", "lost"), [(random_lake, "water"), (random_room, "metres")])
def test_text_names_what_it_cannot_hold(tmp_path, make, lost):
    with pytest.raises(clew.InputError, match=lost):
        clew.save(make(np.random.default_rng(1), tmp_path), tmp_path / "map.txt")


def test_a_picture_keeps_its_walls_ends_and_pixels(tmp_path):
    clew.save(clew.maze.generate(4, 5, seed=1), tmp_path / "maze.png")
    clew.save(clew.load(tmp_path / "maze.png"), tmp_path / "maze.json")
    before, after = (run("solve", tmp_path / name).stdout for name in ("maze.png", "maze.json"))
    facts = [text.splitlines()[-1].split(" (")[0] for text in (before, after)]
    assert facts[0] == facts[1] and "from x=64 y=64" in facts[0]


def test_a_jigsaw_keeps_its_regions(tmp_path, write):
    board = Sudoku("1234" + "." * 12, regions=JIGSAW)
    clew.save(board, file := tmp_path / "jigsaw.json")
    [answer] = answers("solve", file, "--aim", "count")[1]
    assert answer["count"] == clew.sudoku.count_solutions(board) == 6
    assert clew.sudoku.count_solutions(board.puzzle) == 12
    for attempt in (lambda: Sudoku(str(board)), lambda: clew.load(write(str(board)))):
        with pytest.raises(clew.InputError, match="regions of its own"):
            attempt()
    assert Sudoku(str(board), regions=JIGSAW) == board


def test_a_list_comes_back_in_order(tmp_path):
    mazes, boards = [*clew.maze.generate_many(3, 4, 2, seed=1)], [*map(random_sudoku, range(4))]
    small, large = Sudoku("1.../..2./.3../...4"), Sudoku("1" + "." * 80)
    for things in (mazes, [mazes[0], small], [small, large]):
        with pytest.raises(clew.InputError, match=r"several.*\.json"):
            clew.save(things, tmp_path / "list.txt")
    clew.save([*mazes, *boards], file := tmp_path / "list.json")
    loaded = clew.load(file)
    assert [*map(behavior, loaded[:2])] == [*map(behavior, mazes)] and loaded[2:] == boards
    assert "one at a time" in run("solve", file).stderr
    clew.save([small, large], file)
    assert [(each["line"], each["count"]) for each in answers("solve", file)[1]] == [(1, 1), (2, 2)]


def test_generated_json_names_unusual_boxes(write):
    made = run("generate", "sudoku", "--size=6", "--box=3x2", "--count=3", "--seed=1", "--json")
    lines = [json.loads(line) for line in made.stdout.splitlines()]
    solutions = [line.pop("solution") for line in lines]
    found = answers("solve", write("\n".join(map(json.dumps, lines))))[1]
    assert [(each["solution"], each["count"]) for each in found] == [(s, 1) for s in solutions]


def test_what_json_would_drop_is_refused(tmp_path):
    board, file = Sudoku("." * 16), tmp_path / "it.json"
    with pytest.raises(clew.InputError, match="maps, mazes and Sudokus"):
        clew.save([board, clew.puzzles.Frogs(1)], file)
    with pytest.raises(clew.InputError, match="leave out result"):
        clew.save(board, file, result=clew.sudoku.solve(board))
