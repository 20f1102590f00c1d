"""What clew itself writes as JSON, and files that are no source."""

import gzip
import json

import pytest
from support.command import answers
from support.command import clew as run

import clew


def generated(*arguments):
    return run("generate", *arguments, "--seed", 1, "--json").stdout


def test_a_generated_maze_is_solved_as_its_record_says(write):
    text = generated("maze", "--size", "4x7", "--ends", "farthest")
    record = json.loads(text)
    for form in (text, json.dumps(record, indent=2), json.dumps([record], sort_keys=True)):
        status, [answer] = answers("solve", "-", stdin=form)
        assert (status, answer["path"], answer["cost"]) == (0, record["path"], record["cost"])
    with pytest.raises(clew.InputError, match="the maze's line 2: '@' is not known"):
        clew.load(write(text.replace("\\n|  ", "\\n| @", 1)))


@pytest.mark.parametrize("size", [4, 6, 9, 12])
def test_generated_sudokus_are_solved_as_their_records_say(size):
    text = generated("sudoku", "--size", f"{size}x{size}", "--count", 3, "--level", "easy")
    status, found = answers("solve", "-", stdin=text)
    solutions = [json.loads(line)["solution"] for line in text.splitlines()]
    assert (status, [answer["solution"] for answer in found]) == (0, solutions)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: generated("maze", "--count", 3), "holds 3 mazes.*one line"),
        (lambda: generated("maze")[:99], "cut short"),
        (lambda: run("solve", "queens:9", "--json").stdout, "list of answers"),
        (lambda: '{"walls": [[1, 2], [3, 4]]}', "JSON, but neither"),
        (lambda: '{"format":"clew-trace","version":1}', "a trace; play it"),
        (lambda: '{"format":"clew-checkpoint","version":1}', "--checkpoint"),
        (lambda: b"PK\3\4\0\0", "save it as CSV"),
        (lambda: gzip.compress(b"S.G"), "unpack it"),
        (lambda: b"%PDF-1.4\n", "PDF"),
        (lambda: '<svg xmlns="http://www.w3.org/2000/svg"/>', "SVG"),
        (lambda: r"{\rtf1\ansi S.G}", "plain text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_source_is_named_for_what_it_is(write, content, message):
    with pytest.raises(clew.InputError, match=message):
        clew.load(write(content()))


def test_whatever_the_options(write):
    with pytest.raises(clew.InputError, match="save it as CSV"):
        clew.load(write(b"PK\3\4\0\0"), wall="#")
    assert "save it as CSV" in run("solve", write(b"PK\3\4\0\0"), "--wall", "#").stderr
