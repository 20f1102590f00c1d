"""Whatever a request holds, it is answered or clearly refused."""

import json
import random

import numpy as np
from support.studio_client import ask, post

import clew
from clew.player import wire_format
from clew.studio import app
from clew.studio.handlers import map_sync

TRIES = 25  # For each route.
ODD_VALUES = [
    *(None, True, -1, 0, 2.5, 2**70, 1e300, "", "x", "\ud800", "a" * 999),
    *([], [[]], [None, None], [-1, 2**70], [[0, 0], "x"], {}, {"a": 1}),
    *(np.zeros(0), np.full(2, np.nan), np.full(6, -1.0), np.full(16, 200, np.uint8)),
]


def good_requests(address):
    """By route, a request that is answered."""
    ends = {"mapId": "a", "start": [0, 0], "goals": [[1, 2]]}
    edits = {"cells": np.array([1], np.int32), "costs": np.array([clew.WALL])}
    grid = ends | {"map": map_sync.packed(clew.Grid(np.zeros((2, 3)))), "edits": edits}
    maze = ends | {"map": map_sync.packed(clew.maze.generate(2, 3, seed=1))}
    tower = clew.Grid(np.zeros((2, 2, 3)), hex="odd-r", floors=True)
    tower.link((0, 0, 0), (1, 1, 1))
    floors = grid | {"map": map_sync.packed(tower), "start": [0, 0, 0], "goals": [[1, 1, 2]]}
    game = {"puzzle": "frogs:1", "played": [0], "aim": "any", "method": "dfs"}
    board = ask(address, "sudoku-read", text="1.../..2./.3../...4")
    board |= {"entries": board["clues"], "marks": np.ones(16, np.int32)}
    design = {"side": 4, "level": "easy"}
    file = {"name": "a.txt", "data": np.frombuffer(b"S.#\n..G\n", np.uint8)}
    run = ask(address, "puzzle-watch", **game)["run"]
    outline = {"shape": "hex", "rows": 2, "cols": 3, "method": "prim", "loops": 0, "watch": True}
    outline |= {"ends": "corners"}
    shaped = {"document": ask(address, "shaped-generate", **outline)["maze"]["document"]}
    return {
        "run-page": {"runs": [run], "title": "A"},  # First, before later runs take its place.
        "run-states": {"run": run, "nodes": [0]},
        **dict.fromkeys(["setup", "source", "puzzle-edition"], ends),
        "open": {"files": [file], "options": {"wall": "#", "separator": "none", "box": None}},
        **dict.fromkeys(["map-choices", "map-step"], grid),
        **dict.fromkeys(["map-save", "map-survey"], floors | {"budget": 3, "radius": 2.5}),
        "map-tick": grid | {"cells": np.int32([0, 3]), "bound": np.int32([5, 5])},
        "map-route": grid | {"method": "detour", "polish": "none"},
        "map-watch": maze | {"aim": "any", "method": "backtrack"},
        "maze-generate": {"rows": 2, "cols": 3, "method": "prim", "loops": 0, "watch": True},
        "maze-thicken": maze,
        "shaped-generate": outline | {"word": None, "picture": None, "level": None},
        "shaped-save": shaped | {"form": "pdf"},
        "shaped-show": shaped | {"start": [0, 1], "goal": [1, 1]},
        "shaped-watch": shaped | {"aim": "all", "method": "backtrack"},
        **dict.fromkeys(["puzzle-position", "puzzle-solve", "puzzle-watch"], game),
        **dict.fromkeys(["sudoku-check", "sudoku-describe", "sudoku-hint", "sudoku-save"], board),
        **dict.fromkeys(["sudoku-blank", "sudoku-generate"], design),
        "sudoku-read": {"text": "1.../..2./.3../...4"},
        "sudoku-watch": board | {"aim": "any", "method": "dfs"},
    }


def spoiled(value, chance):
    """With one part, at any depth, replaced by something odd."""
    if not (isinstance(value, dict | list | tuple) and value and chance.random() < 0.85):
        return chance.choice(ODD_VALUES)
    copy = dict(value) if isinstance(value, dict) else [*value]
    key = chance.choice([*copy] if isinstance(copy, dict) else range(len(copy)))
    copy[key] = spoiled(copy[key], chance)
    return copy


def test_a_spoiled_request_is_answered_or_refused(studio, capfd):
    address, chance = studio(), random.Random(9)
    requests, refusals = good_requests(address), 0
    assert requests.keys() == app.HANDLERS.keys()
    for name, good in requests.items():
        assert post(address, name, wire_format.pack(good))[0] == 200, name
        for _ in range(TRIES):
            fields = spoiled(good, chance)
            status, body = post(address, name, wire_format.pack(fields))
            assert status in (200, 400, 410) and body, (name, fields, body)
            refusals += status != 200
    assert refusals > TRIES * len(requests) / 2
    assert capfd.readouterr().err == ""


def test_what_is_no_parcel_is_refused(studio):
    def holding(value):
        text = json.dumps({"a": value}).encode()
        return len(text).to_bytes(4, "little") + text + bytes(16)

    arrays = (["uint8", 0, 99], ["object", 0, 1], ["uint8", -99, 1], ["uint8", 0, -1], 7)
    address, deep = studio(), b"\xff\xff\xff\x00" + b"[" * 10**5
    for body in (
        b"",
        b"\xff" * 9,
        wire_format.pack([]),
        deep,
        *(holding({"$": a}) for a in arrays),
    ):
        assert post(address, "setup", body) == (400, wire_format.MALFORMED.encode()), body[:60]
