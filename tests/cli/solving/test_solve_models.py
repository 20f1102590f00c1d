from pathlib import Path

import pytest
from support.command import answers, clew

from clew import InputError, Trace, load

WORDS = "| Two words\nacross down | x\nacross x:C\ndown x:C\ndown x:D\n"
MODEL = """
import clew
model = clew.Constraints({"a": range(4), (0, 1): range(4)})
model.linear({"a": 1, (0, 1): 2}, "==", 6)
"""
PENTOMINOES = Path(__file__).parents[3] / "examples" / "pentominoes.py"


@pytest.mark.parametrize("name", ["words.dlx", "words.txt"])
def test_a_dlx_file_is_known_by_its_content(write, name):
    status, [answer] = answers("solve", write(WORDS, name))
    assert (status, answer["solution"]) == (0, ["across x:C", "down x:C"])


def test_options_that_are_written_twice_are_two(write, tmp_path):
    file = write("1 2\n1\n2\n2\n", "twice.dlx")
    flags = "--aim", "count", "--workers", 2, "--checkpoint", tmp_path / "count.json"
    assert clew("solve", file, *flags).stdout == "2 solutions\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b\na c\n", "line 2: 'c' is not among the items of line 1"),
        ("a b\na a\n", "line 2: the option has 'a' twice"),
        ("a | b\na:red\n", "line 2: 'a:red' is not a secondary item"),
        ("// first\na a\n", "line 2: the item 'a' is listed twice"),
        ("2:3|a b\nb\n", "multiplicities"),
        ("| nothing\n", "no line of items"),
    ],
)
def test_a_bad_dlx_file_is_refused_at_its_line(write, text, message):
    with pytest.raises(InputError, match=message):
        load(write(text, "bad.dlx"))


@pytest.mark.parametrize(("name", "count"), [("langford8", 150), ("dodecahedron", 300)])
def test_public_dlx_files(data, name, count):
    assert load(data / "exact-cover" / f"{name}.dlx").count_solutions() == count


def test_a_file_with_one_model_is_solved_listed_and_traced(write, tmp_path):
    file = write(MODEL, "model.py")
    assert clew("solve", file).stdout.startswith("a = 0\n(0, 1) = 3\nA solution")
    assert [each["solution"]["a"] for each in answers("solve", file, "--aim", "all")[1]] == [0, 2]
    assert clew("solve", file, "--aim", "count", "--threads", 2).stdout == "2 solutions\n"
    assert clew("solve", file, "--max-nodes", 0).exit_code == 3
    assert clew("solve", file, "--workers", 2).exit_code == 2
    clew("solve", file, "--trace", tmp_path / "trace.json", "--out", tmp_path / "page.html")
    assert Trace.load(tmp_path / "trace.json")[-1].kind == "goal"
    assert (tmp_path / "page.html").exists()


def test_tilings_are_drawn(tmp_path):
    out = tmp_path / "tilings.svg"
    assert clew("solve", f"{PENTOMINOES}:tilings:3,20", "--aim", "all", "--out", out).exit_code == 0
    assert out.read_text().count(">X<") == 8 * 5
