import pytest
from support.command import answers, clew

from clew import Trace
from clew.maze import generate


def test_the_text_is_pythons_and_can_be_solved():
    done = clew("generate", "maze", "--size", "4x7", "--seed", 7, "--method", "prim")
    maze = generate(4, 7, method="prim", seed=7)
    assert (done.exit_code, done.stdout) == (0, f"{maze}\n")
    status, (solved,) = answers("solve", "-", stdin=done.stdout)
    assert (status, solved["moves"]) == (0, maze.shortest_path().moves)


@pytest.mark.parametrize("kind", [[], ["--loops", 12, "--ends", "farthest", "--level", "hard"]])
def test_json_has_distinct_mazes_with_the_routes_that_solve_finds(kind):
    status, mazes = answers("generate", "maze", "--size", "5X6", "--count", 25, "--seed", 0, *kind)
    assert status == 0 and len({each["maze"] for each in mazes}) == 25
    for each in mazes:
        _, (solved,) = answers("solve", "-", stdin=each["maze"])
        assert (each["path"], each["cost"]) == (solved["path"], solved["cost"])
        assert each["level"] == ("hard" if kind else None)
    assert answers("generate", "maze", "--size", "5,6", "--seed", 0, *kind)[1] == mazes[:1]


def test_json_has_the_difficulty():
    _, (maze,) = answers("generate", "maze", "--size", 9, "--seed", 3)
    assert maze["difficulty"] == generate(9, 9, seed=3).difficulty > 0


def test_the_carving_can_be_saved(tmp_path):
    done = clew("generate", "maze", "--size", "3x3", "--seed", 1, "--trace", tmp_path / "t.json")
    assert done.stdout == f"{generate(3, 3, seed=1)}\n"
    assert [*Trace.load(tmp_path / "t.json")] == [*generate(3, 3, seed=1, trace=True).trace]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--size 2x2 --count 5", "only 4 mazes"),
        ("--size 10by10", "--size needs ROWSxCOLS"),
        ("--size 0x5", "at least 1"),
        ("--size 99999x99999", "over the limit"),
        ("--count 0", "--count must be"),
        ("--level extreme", "easy, medium, hard"),
        ("--count 2 --trace t.json", "one maze"),
        ("--out t.json --trace t.json", "would overwrite"),
        ("--per-page 4", "--per-page"),
    ],
)
def test_bad_requests(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = clew("generate", "maze", *arguments.split())
    assert (done.exit_code, done.stdout) == (2, "") and message in done.stderr
    assert not [*tmp_path.iterdir()]
