from pathlib import Path

import pytest
from support.command import answers, clew

RIVER = Path(__file__).parents[3] / "examples" / "river.py"
OWN = """
from dataclasses import dataclass
from functools import cache
import clew

@dataclass(frozen=True)
class Spot:
    number: int

def counting():
    return clew.problem(Spot(0), lambda spot: [Spot(spot.number + 1)], Spot(2))

endless = clew.problem(0, lambda number: [number + 1], -1)
faulty = clew.problem(0, lambda number: [1 // number], 1)
shouting = clew.problem("a", lambda text: ["\\x1b[2J"], "\\x1b[2J")

@cache
def doubling(start, goals):
    return clew.problem(start, lambda number: [2 * number], goals)

class Needy:
    def __init__(self, size): ...
"""


@pytest.mark.parametrize(
    ("source", "moves"),
    [
        ("frogs:3", 15),
        ("Frogs:2,3", 11),
        ("queens:8", 8),
        ("queens:10", 10),
        ("knight:5x6", 29),
        ("jugs:3,5,4", 6),
        ("tiles:1,2,0,3,4,5,6,7,8", 2),
        (f"{RIVER}:River", 7),
    ],
)
def test_puzzles(source, moves):
    status, [answer] = answers("solve", source)
    assert (status, answer["cost"], len(answer["path"])) == (0, moves, moves + 1)
    assert f"solution: {moves} moves" in clew("solve", source).stdout


@pytest.mark.parametrize(
    ("command", "exit_status", "statuses", "count"),
    [
        ("frogs:3 --aim all", 0, ["found"] * 2, None),
        ("frogs:3 --aim all --method bfs", 0, ["found"] * 2, None),
        ("queens:8 --aim all --limit 3", 0, ["found"] * 3, None),
        ("queens:3 --aim all", 1, ["none"], None),
        ("queens:8 --aim all --max-nodes 120", 3, ["found", "stopped"], None),
        ("queens:8 --aim count", 0, ["found"], 92),
        ("queens:3 --aim count", 1, ["none"], 0),
        ("queens:8 --aim count --max-nodes 120", 3, ["stopped"], 1),
        ("tiles:2,1,0,3,4,5,6,7,8", 1, ["none"], None),
        ("- --aim any", 0, ["found"], None),
        ("- --aim all", 0, ["found"] * 4, None),
        ("- --aim all --cheapest-first --limit 2", 0, ["found"] * 2, None),
        ("- --aim count", 0, ["found"], 4),
    ],
)
def test_aims(command, exit_status, statuses, count):
    status, objects = answers("solve", *command.split(), stdin="S..\n..G")
    assert (status, [each["status"] for each in objects]) == (exit_status, statuses)
    assert objects[-1].get("count") == count
    assert clew("solve", *command.split(), stdin="S..\n..G").exit_code == exit_status


def test_the_robot_tells_its_steps():
    maze = "S..#\n#.##\n....\nG###"
    told = clew("solve", "-", "--method", "backtrack", "--steps", stdin=maze).stdout
    assert "north is blocked; moves east" in told and "dead end; backs up" in told
    [answer] = answers("solve", "-", "--order", "swne", stdin=maze)[1]
    assert answer["walk"] == [[0, 0], [0, 1], [1, 1], [2, 1], [2, 0], [3, 0]]


def test_the_users_own_file(write):
    path = write(OWN, "mine.py")
    assert answers("solve", f"{path}:counting")[1][0]["path"][1] == {"number": 1}
    assert answers("solve", f"{path}:doubling:3,12")[1][0]["path"] == [3, 6, 12]
    assert clew("solve", f"{path}:endless", "--max-states", 99).exit_code == 3
    assert "\x1b" not in clew("solve", f"{path}:shouting").stdout
    failed = clew("solve", f"{path}:faulty")
    assert failed.exit_code == 2
    assert "1 // number" in failed.stderr and "ZeroDivisionError" in failed.stderr
    assert "engine.py" not in failed.stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("frogs:many", "write frogs:3"),
        ("queens:99", "from 1 to 32"),
        ("tiles:1,2,3", "each of 0 to"),
        ("frogs:3 --method dfs --aim shortest", "need not find"),
        ("frogs:3 --size 2", "--size does not apply"),
        ("frogs:3 --limit 2", "--limit does not apply"),
        ("frogs:3 --aim all --limit 0", "--limit must be"),
        ("frogs:3 --steps --json", "--trace"),
        ("{own}", "say which problem"),
        ("{own}:Missing", "defines nothing called"),
        ("{own}:Needy", "needs arguments"),
        ("{own}:Needy:1,2", "needs other arguments"),
        ("{own}:Needy(1)", "give arguments as in"),
        ("{own}:Needy:open('x')", "Python's literals"),
        ("{own}:endless:1", "takes no arguments"),
        ("frogs:1 --trace steps.html", "use --out"),
        ("absent.py:Puzzle", "cannot read"),
    ],
)
def test_bad_input(write, command, message):
    done = clew("solve", *command.format(own=write(OWN, "mine.py")).split())
    assert done.exit_code == 2 and message in done.stderr


def test_a_trace_does_not_replace_the_puzzles_file(write):
    path = write(OWN, "mine.py")
    done = clew("solve", f"{path}:counting", "--trace", path)
    assert done.exit_code == 2 and "would overwrite" in done.stderr
    assert path.read_text() == OWN


def test_what_a_puzzle_prints_stays_out_of_the_json(write):
    rules = (
        "import clew; print('loads'); chatty = clew.problem(0, lambda n: print('asks') or [1], 1)"
    )
    source = f"{write(rules, 'chatty.py')}:chatty"
    assert [answer["path"] for answer in answers("solve", source)[1]] == [[0, 1]]
    assert set(clew("solve", source, "--json").stderr.split()) == {"loads", "asks"}
