import os
import subprocess
import sys
from contextlib import suppress

import pytest
from support.command import answers, clew


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


LISTING = "solve", "queens:8", "--aim", "all", "--checkpoint", "search.json"


def test_the_same_command_finishes_a_count():
    command = "solve", "queens:8", "--aim", "count", "--checkpoint", "c.json", "--max-nodes", 800
    runs = [answers(*command) for _ in range(4)]
    assert [status for status, _ in runs] == [3, 3, 0, 0]
    counts = [answer["count"] for _, [answer] in runs]
    assert 0 < counts[0] < counts[1] < counts[2] == counts[3] == 92


def test_a_listing_in_instalments_is_the_listing_at_one_go(tmp_path):
    statuses = [clew(*LISTING, "--out", "all.txt", "--max-nodes", 800).exit_code for _ in range(4)]
    assert statuses == [3, 3, 0, 0]
    assert (tmp_path / "all.txt").read_text() == clew(*LISTING[:4]).stdout


def test_an_output_that_has_changed_is_refused_and_left(tmp_path):
    clew(*LISTING, "--out", "all.txt", "--max-nodes", 800)
    out, checkpoint = tmp_path / "all.txt", tmp_path / "search.json"
    whole, saved = out.read_bytes(), checkpoint.read_bytes()
    for content, options in [(whole[:40], []), (b"9" + whole[1:], []), (whole, ["--json"])]:
        out.write_bytes(content)
        done = clew(*LISTING, "--out", "all.txt", *options)
        assert done.exit_code == 2 and "does not hold" in done.stderr
        assert (out.read_bytes(), checkpoint.read_bytes()) == (content, saved)
    assert "does not hold" in clew(*LISTING, "--out", "other.txt").stderr


def test_a_refused_checkpoint_spares_the_output(write):
    out = write("precious", "all.txt")
    write("{", "search.json")
    assert "damaged" in clew(*LISTING, "--out", out).stderr
    assert out.read_text() == "precious"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (LISTING, "needs --out"),
        ((*LISTING, "--out", "search.json"), "overwrite"),
        ((*LISTING, "--out", "no/a.txt"), "cannot write no/a.txt"),
        ((*LISTING, "--out", "a.txt", "--limit", 3), "--limit"),
        (("solve", "frogs:3", "--workers", 2), "--aim any"),
        (("solve", "queens:8", "--workers", 0), "--workers"),
        (("solve", "queens:8", "--workers", 2, "--scheduler", "x"), "only one"),
        (("solve", "queens:8", "--workers", 2, "--steps"), "traced"),
    ],
)
def test_what_does_not_go_together(arguments, words):
    done = clew(*arguments)
    assert done.exit_code == 2 and words in done.stderr


def test_a_checkpoint_that_cannot_be_written_spares_the_output(write):
    out = write("precious", "all.txt")
    assert "cannot write" in clew(*LISTING[:5], "no/search.json", "--out", out).stderr
    assert out.read_text() == "precious"


def test_a_file_that_the_rules_miss_is_not_blamed_on_the_output(write):
    rules = write("import clew\np = clew.problem(0, lambda n: open('absent.txt'), 1)", "reads.py")
    for options in ([], ["--checkpoint", "search.json"]):
        done = clew("solve", f"{rules}:p", "--aim", "all", "--out", "all.txt", *options)
        assert done.exit_code == 2 and "absent.txt" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_count_is_printed_once_its_bar_is_gone(write):
    rules = write("import clew\np = clew.problem(0, lambda n: [len(input())], 2)", "waits.py")
    command = sys.executable, "-m", "clew", "solve", f"{rules}:p", "--aim=count"
    screen, terminal = os.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with subprocess.Popen(command, env=os.environ | {"TERM": "xterm"}, **streams):
        os.close(terminal)
        shown = b""
        while b"a second" not in shown:
            shown += os.read(screen, 4096)
        os.write(screen, b"go\n")
        with suppress(OSError):  # That is how a terminal ends.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert shown.endswith(b"1 solution\r\n")
