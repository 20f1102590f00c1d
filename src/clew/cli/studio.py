"""`clew studio`: open the source, say where the page is, and serve it."""

import threading
import webbrowser
from pathlib import Path
from typing import Any

from clew.cli.options import Options
from clew.cli.puzzles import file_of, puzzle_named
from clew.draw.web.reel import skin_of
from clew.errors import InputError
from clew.formats.source import Source
from clew.puzzles.catalog import Puzzle
from clew.search.rules import is_reversible
from clew.studio import opening, puzzles, server
from clew.studio.desk import Desk, Opened


def run(values: dict[str, Any]) -> None:
    desk, options = Desk(), Options(values)
    source, no_browser = options.take("source"), options.take("no_browser")
    with server.listen(options.take("port")) as listener:
        if source is None:
            options.refuse_rest("a studio with no SOURCE")
        else:
            open_source(desk, source, options)
        address = server.address_of(listener)
        print(f"clew studio is at {address} (Ctrl-C stops it)", flush=True)
        if not no_browser:  # A browser in the terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.Server(desk).run([listener])


def open_source(desk: Desk, name: str, options: Options) -> None:
    if (puzzle := puzzle_named(name)) is None:
        given = options.take_for_reader(*sorted(options.names()))
        desk.source = opening.opened(desk, Source.of_argument(name), given)
        return
    options.refuse_rest("a puzzle")
    is_reversible(puzzle.problem)  # This refuses what is no problem.
    if (file := file_of(name)) == name:
        view = "frogs" if skin_of(puzzle.problem) == "pond" else "puzzle"
        desk.source = Opened(name, view, lambda: {"puzzle": name})
        return
    title = Path(file).name + name.removeprefix(file)
    desk.source = Opened(title, "puzzle", lambda: {"puzzle": puzzles.OWN})
    desk.own_puzzle = lambda: _made_again(name)
    desk.idle_puzzles.put(puzzles.OWN, [puzzle])


def _made_again(name: str) -> Puzzle:
    if (puzzle := puzzle_named(name)) is None:
        raise InputError(f"{name} is no longer a puzzle; start the studio again")
    return puzzle
