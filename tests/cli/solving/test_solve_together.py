"""`clew solve --together`, and the pictures of plans and crowds."""

import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from support.command import answers
from support.command import clew as command
from support.crowds import Rules, world_of

import clew
from clew.draw.paint.palette import ROLE_COLORS, rgb
from clew.player import motion_payload, standalone_page

ROWS = ".....", "#..##"
STARTS, GOALS = [(0, 0), (0, 4), (1, 1)], [(0, 4), (0, 0), (0, 2)]


@pytest.fixture
def scenario(write):
    def scenario(rows=ROWS, more=""):
        head = f"type octile\nheight {len(rows)}\nwidth 5\nmap\n"
        write(head + "\n".join(rows).replace("#", "@"), "a.map")
        ends = zip(STARTS, GOALS, strict=True)
        lines = [f"0 a.map 5 {len(rows)} {x} {y} {gx} {gy} 1\n" for (y, x), (gy, gx) in ends]
        return write("version 1\n" + "".join(lines) + more, "a.scen")

    return scenario


@pytest.mark.parametrize("flags", [[], ["--diagonal"]])
def test_json_has_a_valid_plan_which_is_four_way_by_default(scenario, flags):
    status, [answer] = answers("solve", scenario(), "--together", 3, "--improve", 0.05, *flags)
    plan = SimpleNamespace(**answer | {key: np.array(answer[key]) for key in ("paths", "arrivals")})
    Rules(world_of(*ROWS, diagonal=bool(flags))).check(plan, STARTS, GOALS)
    assert (status, plan.lower_bound) == (0, 9 if flags else 10)


def test_facts_and_statuses(scenario, tmp_path):
    done = command("solve", scenario(), "--together", 1)
    assert done.stdout.startswith("A plan for 1 unit: cost 4, lower bound 4, makespan 4 (")
    assert "4-way" in done.stderr
    done = command("solve", scenario((".....", "#####")), "--together", 2)
    assert done.exit_code == 1 and "No plan: the units cannot get past" in done.stdout
    done = command("solve", scenario(), "--together", 2, "--max-nodes", 1)
    assert done.exit_code == 3 and "Stopped: the limit of 1 nodes" in done.stdout
    command("solve", scenario(), "--together", 2, "--out", out := tmp_path / "plan.json")
    assert json.loads(out.read_text())["goals"] == [[0, 4], [0, 0]]


@pytest.mark.parametrize(
    ("more", "flags", "message"),
    [
        ("", ["--together", 4], "asks for 4 units, and the file has 3 lines"),
        ("", ["--together", 0], "at least 1"),
        ("nonsense\n", ["--together", 4], "line 5: a query needs nine fields"),
        ("0 a.map 5 2 0 0 1 0 1\n", ["--together", 4], "units 0 and 3 have the same start"),
        ("", ["--together", 2, "--size", 2], "--size does not apply to --together"),
        ("", ["--improve", 1], "--improve does not apply"),
    ],
)
def test_bad_input(scenario, more, flags, message):
    done = command("solve", scenario(more=more), *flags)
    assert done.exit_code == 2 and message in " ".join(done.stderr.split())


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf", ".gif", ".html"])
@pytest.mark.parametrize(("rows", "status"), [(ROWS, 0), ((".....", "#####"), 1)])
def test_every_picture_is_written(scenario, tmp_path, suffix, rows, status):
    out = tmp_path / f"plan{suffix}"
    assert command("solve", scenario(rows), "--together", 2, "--out", out).exit_code == status
    assert out.stat().st_size > 500


@pytest.mark.parametrize("cols", [5, 400])
def test_in_a_gif_a_unit_goes_from_its_start_to_its_goal(tmp_path, cols):
    def middle_of(role):
        pixels = np.array(gif.convert("RGB"))[: gif.height - 70]  # Above the legend.
        return np.nonzero((pixels == rgb(ROLE_COLORS[role].disc)).all(axis=2))[1].mean() / gif.width

    grid = clew.Grid(np.zeros((cols // 5, cols)))
    plan = grid.plan_together([(0, 0)], [(0, cols - 1)])
    clew.save(grid, out := tmp_path / "a.gif", result=plan)
    with Image.open(out) as gif:
        assert middle_of("second") < 0.3
        gif.seek(gif.n_frames - 1)
        assert middle_of("first") > 0.7


def test_plans_on_floors_of_hexes_are_drawn(tmp_path):
    grid = clew.Grid(np.zeros((2, 2, 4)), hex="odd-r", floors=True, wrap="cols")
    grid.link((0, 0, 0), (1, 1, 1), both_ways=True)
    plan = grid.plan_together([(0, 1, 3), (1, 0, 3)], [(1, 0, 3), (0, 1, 3)])
    for suffix in ("svg", "gif", "html"):
        clew.save(grid, tmp_path / f"a.{suffix}", result=plan)
    assert (tmp_path / "a.svg").read_text().count("<circle") >= 2


def test_a_plan_is_drawn_only_on_its_own_map(tmp_path, monkeypatch):
    grid = world_of(*ROWS).grid()
    plan = grid.plan_together(STARTS, GOALS)
    with pytest.raises(clew.InputError, match="text cannot show a plan"):
        clew.save(grid, tmp_path / "a.txt", result=plan)
    monkeypatch.setattr(motion_payload, "MOST_POSITIONS", 5)
    with pytest.raises(clew.InputError, match="at most 5 positions"):
        clew.save(grid, tmp_path / "a.html", result=plan)
    grid[0, 3] = clew.WALL
    for other, message in ((grid, "unit 0 crosses a wall"), (clew.Grid([[0]]), "outside")):
        for suffix in ("png", "gif", "html"):
            with pytest.raises(clew.InputError, match=message):
                clew.save(other, tmp_path / f"a.{suffix}", result=plan)


def test_jupyter_plays_a_plan_and_pictures_a_crowd(monkeypatch):
    grid = world_of(*ROWS).grid()
    plan = grid.plan_together(STARTS, GOALS)
    html = plan._repr_mimebundle_()["text/html"]
    assert f"makespan {plan.makespan}" in html and "<iframe" in html
    monkeypatch.setattr(standalone_page, "NOTEBOOK_POSITIONS", 5)
    assert "<iframe" not in plan._repr_mimebundle_()["text/html"]
    assert grid.crowd(STARTS, GOALS)._repr_mimebundle_()["image/svg+xml"].count("<circle") == 3


def test_the_warehouse_delivers_its_orders(capsys, tmp_path):
    warehouse = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "warehouse.py"))
    warehouse["main"](tmp_path / "home.png")
    *_, orders, home = capsys.readouterr().out.splitlines()
    assert int(orders.split()[3]) > 80 and "back on their chargers" in home
