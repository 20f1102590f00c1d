import json

from playwright.sync_api import expect
from support.browser import choose, drop, press, saved, says, scrub
from support.variants import blank, board_of

import clew
from clew.formats.sudoku_links import link_to

CAGED = blank(
    4,
    killercage=[{"cells": ["R1C1", "R1C2"], "value": "3"}],
    littlekillersum=[{"cell": "R0C2", "direction": "DL", "value": "1"}],
    ruleset="<b>Mind the cage</b>",
)


def test_a_variant_is_pasted_played_kept_and_saved(studio, visit):
    page = visit(studio() + "#sudoku")
    press(page, "Paste")
    page.get_by_role("textbox").fill(link_to(board_of(CAGED)))
    press(page, "Use this board")
    says(page, "16 cells to fill")
    expect(page.locator(".markings text")).to_have_text(["3", "1"])
    expect(page.locator(".rules")).to_contain_text("<b>Mind the cage</b>")
    cell = page.get_by_role("gridcell").nth(1)
    cell.click()
    page.keyboard.type("4")
    says(page, "The cage at r1c1 must add up to 3")
    page.reload()
    expect(cell).to_have_accessible_name("Row 1, column 2: 4, clashes")
    assert clew.load(saved(page, "Save the Sudoku"))[0] == board_of(CAGED)
    cell.click()
    press(page, "Erase")
    press(page, "Hint")
    expect(page.locator(".hint")).to_contain_text("r1c1")
    press(page, "Watch the search")
    scrub(page, 2)


def test_variants_are_generated_and_dropped(studio, visit):
    page = visit(studio() + "#sudoku")
    choose(page, "Size", "6")
    choose(page, "Level", "easy")
    choose(page, "Rules", "jigsaw")
    press(page, "Generate")
    expect(page.get_by_role("gridcell")).to_have_count(36)
    expect(page.locator("h2")).to_contain_text("easy")
    expect(page.locator(".rules")).to_contain_text("outlined")
    drop(page, caged_json=json.dumps(CAGED).encode())
    says(page, "16 cells to fill")


def test_a_dlx_file_and_a_trace_of_constraints_are_played(studio, visit, tmp_path):
    model = clew.Constraints({"hat": ["red", "green"], "coat": ["red", "green"]})
    model.all_different(["hat", "coat"])
    model.solve(trace=True).trace.save(tmp_path / "trace.json")
    page = visit(studio(tmp_path / "trace.json"))
    press(page, "Last step")
    expect(page.locator(".sentence")).to_have_text("{hat = red, coat = green} is a solution")
    drop(page, words_dlx=b"a b\na\nb\n")
    expect(page.locator("body")).to_contain_text("words.dlx")
    press(page, "Last step")
    expect(page.locator(".sentence")).to_contain_text("{a, b} is a goal")
