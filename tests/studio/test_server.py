import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from io import BytesIO
from urllib.parse import urlsplit

import numpy as np
import pytest
from command import clew as command
from PIL import Image

import clew
from clew.draw.web import parcel
from clew.studio import app, jobs, runs, sheets

ENDLESS = """
class Endless:
    start = 0
    def moves(self, n):
        while True: pass
    def apply(self, n, move): return n
    def is_goal(self, n): return False
"""


def connect(address):
    return closing(HTTPConnection(urlsplit(address).netloc))


def fetch(address, method, path, body=None, **headers):
    with connect(address) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.read()


def ask(address, name, **fields):
    """The answer, or the words of an error."""
    status, body = fetch(address, "POST", f"/api/{name}", parcel.pack(fields), Origin=address[:-1])
    assert status == 200
    reply = parcel.unpack(body)
    return reply.get("error") or reply["answer"]


def upload(address, options=None, **files):
    listed = [
        {"name": name.replace("_", "."), "data": np.frombuffer(data, np.uint8)}
        for name, data in files.items()
    ]
    return ask(address, "open", files=listed, options=options or {})


def test_only_its_own_page_is_answered(studio):
    address = studio()
    assert address.startswith("http://127.0.0.1:")
    port, body = urlsplit(address).port, parcel.pack({})
    assert fetch(address, "GET", "/", Host=f"localhost:{port}")[0] == 200
    for host in ("other.example", f"localhost.other.example:{port}", ""):
        assert fetch(address, "GET", "/", Host=host)[0] == 403
    for origin in (
        "http://other.example",
        "null",
        "http://127.0.0.1:1",
        f"https://127.0.0.1:{port}",
    ):
        assert fetch(address, "POST", "/api/setup", body, Origin=origin)[0] == 403
    assert fetch(address, "POST", "/api/setup", body)[0] == 403


def test_no_request_names_a_path_or_code(studio, write, tmp_path):
    address, ran = studio(), tmp_path / "ran"
    code = write(f"open({str(ran)!r}, 'w').close()\nclass P: pass\n", "p.py")
    for path in ("/page/../app.py", "/page/%2e%2e/app.py", f"/page/{code}"):
        assert fetch(address, "GET", path)[0] == 404
    for name in (f"{code}:P", ""):
        assert "built-in puzzles are" in ask(address, "puzzle-position", puzzle=name, played=[])
    assert "runs no code" in upload(address, p_py=code.read_bytes())
    assert not ran.exists()

    named = write("type octile\nheight 1\nwidth 2\nmap\n..\n", "a.map")
    scenario = f"version 1\n0\t{named}\t2\t1\t0\t0\t1\t0\t1\n".encode()
    assert "together with its map" in upload(address, {"map": str(named)}, a_scen=scenario)
    opened = upload(address, a_scen=scenario, a_map=named.read_bytes())
    assert opened["map"]["queries"] == [[[0, 0], [0, 1]]]


def test_a_ros_map_comes_as_two_files_and_is_routed_in_metres(studio):
    Image.fromarray(np.full((3, 5), 254, np.uint8)).save(image := BytesIO(), "png")
    settings = b"image: a.png\nresolution: 0.5\norigin: [0, 0, 0]\nnegate: 0\n"
    settings += b"occupied_thresh: 0.65\nfree_thresh: 0.2\n"
    address = studio()
    drawn = upload(address, a_png=image.getvalue(), a_yaml=settings)["map"]
    assert "ROS map a.png" in drawn["legend"]
    assert (
        "no start"
        in ask(address, "map-route", sheet="a", method="jps", map=drawn, goals=[])["fault"]
    )
    assert (
        ask(address, "map-route", sheet="a", method="jps", start=[0, 0], goals=[[0, 4]])["cost"]
        == 2
    )


def test_a_unit_makes_for_the_goal_that_the_route_does(studio):
    drawn = sheets.packed(clew.Grid(walls=[[0, 1, 0, 0, 0]]))
    ends = {"start": [0, 2], "goals": [[0, 0], [0, 4]]}
    plan = ask(studio(), "map-step", sheet="a", map=drawn, **ends)["plan"]
    assert plan.ravel().tolist() == [0, 3, 0, 4]


def test_a_bad_line_does_not_hold_back_a_files_other_sudokus(studio):
    address, lines = studio(), [b"1" + b"." * 80, b"2" + b"." * 70, b"3" + b"." * 80]
    opened = upload(address, a_txt=b"\n".join(lines))
    assert [board["clues"][0] for board in opened["boards"]] == [1, 3]
    assert "Skipped 1 that could not be read, beginning with a.txt, line 2" in opened["skipped"]
    assert upload(address, a_txt=lines[0])["skipped"] == ""
    assert upload(address, a_txt=b"1" + b"." * 79).startswith("a.txt, line 1: ")


def test_an_opened_trace_outlasts_later_searches(studio, tmp_path):
    clew.find_path(clew.puzzles.Frogs(1), trace=True).trace.save(saved := tmp_path / "a.trace")
    address = studio()
    run = upload(address, a_trace=saved.read_bytes())["reel"]["run"]
    for _ in range(9):
        assert ask(address, "puzzle-watch", puzzle="frogs:2", played=[], aim="any", method="dfs")
    assert ask(address, "run-states", run=run, nodes=[0])["labels"] == ["L_R"]


def test_too_much_is_refused_before_it_is_sent(studio):
    address = studio()
    headers = {"Origin": address[:-1], "Content-Length": str(2**27)}
    assert fetch(address, "POST", "/api/open", **headers) == (
        413,
        b"a request must state its length, which is at most 64 MB",
    )
    assert "at most 16,777,216" in ask(
        address, "map-route", sheet="a", map={"rows": 5000, "cols": 5000}
    )


def test_a_field_of_the_wrong_kind_gets_a_message(studio, capfd):
    address = studio()
    sudoku = ask(address, "sudoku-read", text="1.../..2./.3../...4")
    drawn = sheets.packed(clew.Grid(walls=[[0, 0]]))
    good = {"sheet": "a", "map": drawn, "start": [0, 0], "goals": [[0, 1]], "aim": "any"}
    good |= {"method": "backtrack", "puzzle": "frogs:1", "played": [0], "rows": 2, "cols": 2}
    good |= sudoku | {"entries": sudoku["clues"], "loops": 0, "watch": False, "level": "easy"}
    good |= {"files": [], "options": {}, "runs": ["a"], "run": "a", "nodes": [0], "edits": None}
    for name in app.HANDLERS:
        for field in good:
            for value in (-1, [[]], np.zeros(2)):
                assert "studio failed" not in str(ask(address, name, **good | {field: value}))
    for junk in (b"", b"\xff" * 9, parcel.pack([]), parcel.pack({"a": {"$": ["uint8", 0, 9]}})):
        assert b"not one that" in fetch(address, "POST", "/api/setup", junk, Origin=address[:-1])[1]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("edits", [5, 300])
def test_edits_give_the_routes_of_a_fresh_grid(studio, edits):
    address, costs, chance = studio(), np.ones((20, 20)), np.random.default_rng(2)
    ends = {"sheet": "a", "method": "jps", "start": [0, 0], "goals": [[19, 19]]}
    assert "forgotten" in ask(address, "map-route", **ends)
    ask(address, "map-route", **ends, map=sheets.packed(clew.Grid(costs=costs)))
    for _ in range(8):
        cells = 1 + chance.permutation(398)[:edits].astype(np.int32)
        costs.flat[cells] = chance.choice([1, 1, 2, 7, clew.WALL], edits)
        route = ask(
            address, "map-route", **ends, edits={"cells": cells, "costs": costs.flat[cells]}
        )
        assert route.get("cost") == clew.Grid(costs=costs).shortest_path((0, 0), (19, 19)).cost


@pytest.mark.parametrize("puzzle", ["queens:5", "tiles:1,4,2,3,0,5,6,7,8", "jugs:3,5,4"])
def test_every_choice_runs_and_leaves_the_puzzle_at_its_start(studio, puzzle, monkeypatch):
    monkeypatch.setattr(runs, "SEARCH_SECONDS", 0.05)
    address, game = studio(), {"puzzle": puzzle, "played": [0]}
    before = ask(address, "puzzle-position", **game)
    for aim, methods in before["choices"].items():
        for method in methods:
            assert ask(address, "puzzle-watch", **game, aim=aim, method=method)["verdict"]
    assert ask(address, "puzzle-position", **game)["label"] == before["label"]
    monkeypatch.undo()
    rest = ask(address, "puzzle-solve", **game, method="bfs")["places"]
    assert ask(address, "puzzle-position", puzzle=puzzle, played=[0, *rest])["isGoal"]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_spinning():
    return any(frame.f_code.co_name == "moves" for frame in sys._current_frames().values())


def test_a_job_ends_when_the_page_hangs_up_or_time_runs_out(studio, write, monkeypatch):
    address = studio(f"{write(ENDLESS, 'endless.py')}:Endless")
    game, threads = {"puzzle": "", "played": []}, threading.active_count()
    with connect(address) as connection:
        body = parcel.pack(game)
        connection.request("POST", "/api/puzzle-position", body, {"Origin": address[:-1]})
        wait_for(is_spinning)
        assert ask(address, "setup")["ownPuzzle"] == "endless.py:Endless"
    wait_for(lambda: threading.active_count() <= threads)
    monkeypatch.setattr(jobs, "LONGEST_SECONDS", 0.5)
    assert "gave up after 0.5 seconds" in ask(address, "puzzle-position", **game)
    wait_for(lambda: not is_spinning())


def test_a_port_in_use_and_a_bad_source_get_messages():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = command("studio", "--no-browser", "--port", taken.getsockname()[1])
    assert done.exit_code == 2 and "it is in use" in done.stderr and "--port" in done.stderr
    done = command("studio", "missing.txt", "--no-browser", "--port", 0)
    assert done.exit_code == 2 and "cannot read missing.txt" in done.stderr


def test_a_source_that_the_command_cannot_open_names_the_way_that_works(write, tmp_path):
    def refusal(source):
        done = command("studio", source, "--no-browser", "--port", 0)
        assert done.exit_code == 2
        return done.stderr

    assert "drop the file on its page" in refusal(write("1q..\n.q..\n...2\n"))
    assert "drop" not in refusal(write(""))
    clew.save(clew.puzzles.Frogs(1), page := tmp_path / "search.html")
    assert "open it in a browser" in refusal(page)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_the_command_opens_the_browser_and_stops_at_ctrl_c(write, monkeypatch):
    browser = write('#!/bin/sh\necho "opened $1"\n', "browser")
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    source = f"{write(ENDLESS, 'endless.py')}:Endless"
    with subprocess.Popen(
        [sys.executable, "-m", "clew", "studio", source, "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address = process.stdout.readline().split()[4]
            assert process.stdout.readline() == f"opened {address}\n"
            with connect(address) as busy:
                body = parcel.pack({"puzzle": "", "played": []})
                busy.request("POST", "/api/puzzle-position", body, {"Origin": address[:-1]})
                assert b"clew studio" in fetch(address, "GET", "/")[1]
                process.send_signal(signal.SIGINT)
                assert process.wait(60) == 130
            assert process.stderr.read() == "clew: interrupted\n"
        finally:
            process.kill()
