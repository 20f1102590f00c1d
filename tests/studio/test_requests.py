"""What the server answers about files, maps and puzzles."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from support.studio_client import ask, upload

import clew
from clew.studio.handlers import map_sync, searches


def test_a_ros_map_comes_as_two_files_and_is_routed_in_metres(studio):
    Image.fromarray(np.full((3, 5), 254, np.uint8)).save(image := BytesIO(), "png")
    settings = b"image: a.png\nresolution: 0.5\norigin: [0, 0, 0]\nnegate: 0\n"
    settings += b"occupied_thresh: 0.65\nfree_thresh: 0.2\n"
    address = studio()
    drawn = upload(address, a_png=image.getvalue(), a_yaml=settings)["map"]
    assert "ROS map a.png" in drawn["legend"]
    assert (
        upload(address, {"kind": "ros"}, a_png=image.getvalue(), a_yaml=settings)["view"] == "map"
    )
    assert (
        "no start"
        in ask(address, "map-route", mapId="a", method="jps", map=drawn, goals=[])["fault"]
    )
    assert (
        ask(address, "map-route", mapId="a", method="jps", start=[0, 0], goals=[[0, 4]])["cost"]
        == 2
    )


def test_a_robot_keeps_its_radius_from_walls_old_and_new(studio, write, tmp_path):
    pixels = np.full((14, 20), 254, np.uint8)
    pixels[:7, 9] = 0
    Image.fromarray(pixels).save(tmp_path / "a.png")
    settings = "image: a.png\nresolution: 0.1\norigin: [0, 0, 0]\n"
    room = clew.load(write(settings + "occupied_thresh: 0.65\nfree_thresh: 0.2"), radius=0.15)
    address, room.start, room.goals = studio(), (2, 2), (2, 17)
    query = {"mapId": "a", "method": "any-angle", "start": [2, 2], "goals": [[2, 17]]}
    before = ask(address, "map-route", **query, map=map_sync.packed(room))["cost"]
    assert before == room.any_angle_path().cost
    room[8, 9] = clew.WALL
    edits = {"cells": np.array([8 * 20 + 9], np.int32), "costs": np.array([clew.WALL])}
    after = ask(address, "map-route", **query, edits=edits)["cost"]
    assert before < after == room.any_angle_path().cost
    assert "too near a wall" in ask(address, "map-route", **query | {"start": [2, 8]})["fault"]


def test_water_is_crossed_only_from_water(studio, write):
    address = studio()
    drawn = upload(address, a_map=b"type octile\nheight 1\nwidth 4\nmap\n.WW.")["map"]
    query = {"mapId": "a", "method": "jps", "map": drawn}
    assert ask(address, "map-route", **query, start=[0, 1], goals=[[0, 2]])["cost"] == 1
    assert ask(address, "map-route", **query, start=[0, 0], goals=[[0, 3]])["status"] == "none"
    again = clew.load(write(ask(address, "map-save", **query, start=[0, 1], goals=[[0, 2]])))
    assert again.shortest_path().cost == 1 and not again.shortest_path((0, 0))


def test_a_unit_makes_for_the_goal_that_the_route_does(studio):
    drawn = map_sync.packed(clew.Grid(walls=[[0, 1, 0, 0, 0]]))
    ends = {"start": [0, 2], "goals": [[0, 0], [0, 4]]}
    plan = ask(studio(), "map-step", mapId="a", map=drawn, **ends)["plan"]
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
    run = upload(address, a_trace=saved.read_bytes())["payload"]["run"]
    for _ in range(9):
        assert ask(address, "puzzle-watch", puzzle="frogs:2", played=[], aim="any", method="dfs")
    assert ask(address, "run-states", run=run, nodes=[0])["labels"] == ["L_R"]


@pytest.mark.parametrize("edits", [5, 300])
def test_edits_give_the_routes_of_a_fresh_grid(studio, edits):
    address, costs, chance = studio(), np.ones((20, 20)), np.random.default_rng(2)
    ends = {"mapId": "a", "method": "jps", "start": [0, 0], "goals": [[19, 19]]}
    assert "forgotten" in ask(address, "map-route", **ends)
    ask(address, "map-route", **ends, map=map_sync.packed(clew.Grid(costs=costs)))
    for _ in range(8):
        cells = 1 + chance.permutation(398)[:edits].astype(np.int32)
        costs.flat[cells] = chance.choice([1, 1, 2, 7, clew.WALL], edits)
        route = ask(
            address, "map-route", **ends, edits={"cells": cells, "costs": costs.flat[cells]}
        )
        assert route.get("cost") == clew.Grid(costs=costs).shortest_path((0, 0), (19, 19)).cost


@pytest.mark.parametrize("puzzle", ["queens:5", "tiles:1,4,2,3,0,5,6,7,8", "jugs:3,5,4"])
def test_every_choice_runs_and_leaves_the_puzzle_at_its_start(studio, puzzle, monkeypatch):
    monkeypatch.setattr(searches, "SEARCH_SECONDS", 0.05)
    address, game = studio(), {"puzzle": puzzle, "played": [0]}
    before = ask(address, "puzzle-position", **game)
    for aim, methods in before["choices"].items():
        for method in methods:
            assert ask(address, "puzzle-watch", **game, aim=aim, method=method)["verdict"]
    assert ask(address, "puzzle-position", **game)["label"] == before["label"]
    monkeypatch.undo()
    rest = ask(address, "puzzle-solve", **game, method="bfs")["steps"]
    assert ask(address, "puzzle-position", puzzle=puzzle, played=[0, *rest])["isGoal"]


@pytest.mark.parametrize(
    ("side", "verdict"), [(8, "789,360,053,252 solutions in all"), (40, "too many to count")]
)
def test_a_count_goes_on_unwatched_when_it_is_long(studio, monkeypatch, side, verdict):
    monkeypatch.setattr(searches, "MOST_WATCHED_NODES", 100)
    drawn, search = map_sync.packed(clew.Grid(np.zeros((side, side)))), {"aim": "count"}
    ends = {"start": [0, 0], "goals": [[side - 1, side - 1]], "method": "backtrack"}
    payload = ask(studio(), "map-watch", mapId="a", map=drawn, **ends, **search)
    assert payload["verdict"].endswith(verdict)
    assert payload["truncated"] and len(payload["events"]["kind"]) > 100


@pytest.mark.parametrize(
    "grid",
    [
        clew.Grid([[0, 1, 0], [0, 0, 0]]),
        clew.Grid(costs=[[1, clew.WALL, 2.5], [0.1, 7, 1]]),
        clew.Maze([[1, 1, 1], [0, 1, 0], [1, 1, 1]], [[1, 0, 1, 1], [1, 0, 0, 1]]),
    ],
)
def test_a_saved_map_reads_back(studio, write, grid):
    ends = {"start": [0, 0], "goals": [[1, 2]]}
    saved = ask(studio(), "map-save", mapId="a", map=map_sync.packed(grid), **ends)
    again = clew.load(write(saved))
    assert np.array_equal(again.costs, grid.costs)
    assert again.shortest_path().moves == grid.shortest_path((0, 0), (1, 2)).moves
