"""The main jobs, in the other engine."""

from pathlib import Path

from firefox import Tab, wait_for
from support.browser import ROOM, Board, drop

import clew

RIVER = f"{Path(__file__).parents[2] / 'examples' / 'river.py'}:River"
ENDLESS = "import clew\nstuck = clew.problem(0, lambda n: [sum(iter(int, 1)) if n else 1], 2)"


def download(session, name):
    """Firefox makes an empty file first, and renames the whole over it."""
    file = session.downloads / name
    wait_for(lambda: file.exists() and file.stat().st_size, name)
    return file


def test_a_map_is_drawn_kept_saved_and_opened(studio, firefox, write):
    tab = Tab(firefox, address := studio(write(ROOM)))
    tab.says("6 moves")
    board = Board(tab, 7, 9)
    tab.drag(board.point(1, 4), board.point(4, 4))
    tab.says("10 moves")
    board.shows(5, 4, "path")

    other = Tab(firefox, address)
    other.says("10 moves")
    other.drag(board.point(5, 4))
    other.says("No route")
    tab.reload()
    tab.says("10 moves")
    tab.press("Save the map")
    file = download(firefox, "map.json")
    assert clew.load(file).shortest_path().cost == 10
    drop(other, map_json=file.read_bytes())
    other.says("10 moves")
    other.keys("Control+z")
    other.says("No route")


def test_a_search_is_watched_left_and_shared(studio, firefox, write):
    tab = Tab(firefox, studio(write(ROOM)))
    tab.says("6 moves")
    tab.press("Watch the search")
    tab.box(".player[data-step='1']")
    tab.keys("n")
    tab.box(".sentence", "(3, 7) is a goal")
    Board(tab, 7, 9).shows(3, 4, "path")
    tab.press("Save as HTML")
    file = download(firefox, "search.html")
    tab.evaluate("() => history.back()")
    tab.says("6 moves")

    shared = Tab(firefox, file.as_uri())
    shared.press("Last step")
    shared.box(".sentence", "(3, 7) is a goal")


def test_frogs_are_moved_and_shown_the_rest(studio, firefox):
    tab = Tab(firefox, studio("frogs:1"))
    tab.press("Pad 0:", clicks=2)
    tab.says("1 move so far")
    tab.press("Show me")
    tab.says("Solved in 3 moves")


def test_a_sudoku_is_typed_and_space_presses_no_button(studio, firefox):
    tab = Tab(firefox, studio() + "#sudoku")
    tab.says("53 cells")
    tab.keys("4", "6")
    tab.press("Undo")
    tab.keys(" ")
    tab.box("button[aria-pressed=true]", "Pencil")
    tab.box("[role=gridcell]", "Row 1, column 1: 4")
    tab.press("Type")
    tab.says("Type the clues")
    tab.keys(*"12.4", "Backspace", "5")
    tab.box("[role=gridcell]", "Row 1, column 4: 5, a clue")


def test_a_users_puzzle_is_played_and_watched(studio, firefox):
    tab = Tab(firefox, studio(RIVER))
    tab.press("goat")
    tab.says("1 move so far")
    tab.press("Watch the search")
    tab.box(".verdict", "Solved in 6 moves")


def test_an_endless_search_is_cancelled(studio, firefox, write):
    tab = Tab(firefox, studio(f"{write(ENDLESS, 'stuck.py')}:stuck"))
    tab.says("Choose among")
    tab.press("Watch the search")
    tab.box(".empty", "Searching")
    tab.press("Cancel")
    tab.box(".empty", "The search was cancelled")
