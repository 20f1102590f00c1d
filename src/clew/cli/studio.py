"""`clew studio`: open the source, say where the page is, and serve it."""

import threading
import webbrowser
from pathlib import Path

from clew.cli.options import flag
from clew.cli.puzzles import file_of, puzzle_named
from clew.draw.web.reel import look_of
from clew.errors import InputError
from clew.formats.source import Source
from clew.puzzles.catalog import Puzzle
from clew.search.rules import is_reversible
from clew.studio import opening, puzzles, server
from clew.studio.desk import Desk, Opened


def run(source: str | None, port: int, opens_browser: bool) -> None:
    desk = Desk()
    with server.listen(port) as listener:
        if source is not None:
            open_source(desk, source)
        address = server.address_of(listener)
        print(f"clew studio is at {address} (Ctrl-C stops it)", flush=True)
        if opens_browser:  # A browser in the terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.Server(desk).run([listener])


def open_source(desk: Desk, name: str) -> None:
    if (puzzle := puzzle_named(name)) is None:
        desk.source = _opened(desk, Source.of_argument(name))
        return
    is_reversible(puzzle.problem)  # This refuses what is no problem.
    if (file := file_of(name)) == name:
        view = "frogs" if look_of(puzzle.problem) == "frogs" else "puzzle"
        desk.source = Opened(name, view, lambda: {"puzzle": name})
        return
    title = Path(file).name + name.removeprefix(file)
    desk.source = Opened(title, "puzzle", lambda: {"puzzle": puzzles.OWN})
    desk.own_puzzle = lambda: _made_again(name)
    desk.idle_puzzles.put(puzzles.OWN, [puzzle])


def _opened(desk: Desk, source: Source) -> Opened:
    """A reader's message may name options that the page has, and this command has not."""
    try:
        return opening.opened(desk, source)
    except InputError as error:
        if not any(flag(name) in str(error) for name in opening.OPTIONS):
            raise
        raise InputError(
            f"{error}. To give such options, run clew studio alone and drop the file on its page"
        ) from None


def _made_again(name: str) -> Puzzle:
    if (puzzle := puzzle_named(name)) is None:
        raise InputError(f"{name} is no longer a puzzle; start the studio again")
    return puzzle
