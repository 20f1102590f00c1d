"""The requests about a problem, built in or the user's own.

The page knows a position only as the moves `played`, each by its place among those that were legal.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from itertools import islice
from typing import Any

from clew import api
from clew.draw.web.reel import verdict_of
from clew.draw.web.scenes import clipped, packed_scene
from clew.errors import InputError
from clew.native.rules.compiled import Compiled
from clew.puzzles.catalog import BUILT_IN, Puzzle, built_in
from clew.search.engine import METHODS, Engine, is_optimal
from clew.search.limits import Meter
from clew.search.neighbors import NeighborProblem
from clew.search.rules import Cursor, explaining_misuse, is_reversible
from clew.search.tracer import label_of, scene_of
from clew.studio import runs
from clew.studio.desk import Desk, Gone
from clew.studio.request import Request

OWN = ""  # The name of the puzzle that the command was given. No request can name another file.
MOST_PLAYED = 10_000
MOST_OFFERED = 500
OFFER = {
    "builtIn": {
        kind: {"title": each.title, "rule": each.rule, "example": each.example}
        | {"moveNames": each.move_names}
        for kind, each in BUILT_IN.items()
    }
}


class Game:
    """A problem, moved on from its start."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, problem = puzzle, puzzle.problem
        self.rules = problem._problem if isinstance(problem, Compiled) else problem
        self.cursor: Cursor = Engine(self.rules, Meter(), None).cursor
        self.played: list[Any] = []
        self._costs: list[Any] = []

    @property
    def cost(self) -> float:
        return float(sum(self._costs))

    def legal(self) -> Iterator[Any]:
        """A game ends at the first goal that it meets, as a path does."""
        return iter(() if self.cursor.is_goal() else self.cursor.moves())

    def play(self, place: Any) -> None:
        is_place = type(place) is int and 0 <= place < 2**31
        if not (moves := [*islice(self.legal(), place, place + 1)] if is_place else []):
            raise Gone("these moves no longer fit the puzzle")
        self._costs.append(self.cursor.cost(moves[0]) if self.cursor.cost else 1)
        self.cursor.do(moves[0])
        self.played += moves

    def place_of(self, move: Any) -> int:
        """Moves that are made anew each time may not equal each other, but they look alike."""
        for matches in (lambda each: each == move, lambda each: label_of(each) == label_of(move)):
            for place, each in enumerate(self.legal()):
                if matches(each) is True:
                    return place
        raise InputError("moves() must give the same moves each time that it is in the same state")

    def from_here(self) -> Any:
        """The problem whose start is this position."""
        if is_reversible(self.rules) or not self.played:
            return self.puzzle.problem
        resumed = copy(self.rules) if type(self.rules) is NeighborProblem else _Resumed(self.rules)
        resumed.start = self.cursor.snapshot()
        return resumed

    def rewind(self) -> None:
        while self.played:
            self.cursor.undo(self.played.pop())


class _Resumed:
    start: object

    def __init__(self, rules: Any) -> None:
        self._rules = rules

    def __getattr__(self, name: str) -> Any:
        return getattr(self._rules, name)


def position(desk: Desk, request: Request) -> dict[str, Any]:
    with _game(desk, request) as game:
        state, legal = game.cursor.snapshot(), [*islice(game.legal(), MOST_OFFERED + 1)]
        return {
            "label": clipped(label_of(state)),
            "scene": packed_scene(scene_of(game.rules, state)),
            "legal": [clipped(label_of(move)) for move in legal[:MOST_OFFERED]],
            "hasMore": len(legal) > MOST_OFFERED,
            "isGoal": bool(game.cursor.is_goal()),
            "played": [clipped(label_of(move)) for move in game.played],
            "cost": game.cost,
            "choices": runs.offered(_choices(game.puzzle)),
        }


def solve(desk: Desk, request: Request) -> dict[str, Any]:
    """The moves that are left to play."""
    with _game(desk, request) as game:
        method, before = request.get("method", str), len(game.played)
        result = api.find_path(game.from_here(), method=method, timeout=runs.SEARCH_SECONDS)
        if before + len(result.moves or ()) > MOST_PLAYED:
            raise InputError(
                f"{verdict_of(result).lower()}, but a game has at most {MOST_PLAYED:,}; "
                "try a method that finds the shortest"
            )
        places = []
        for move in result.moves or ():
            places.append(game.place_of(move))
            game.play(places[-1])
        return {"status": result.status, "places": places, "expanded": result.stats.expanded}


def watch(desk: Desk, request: Request) -> dict[str, Any]:
    with _game(desk, request) as game:
        problem = game.from_here()
        verbs = api.find_path, api.shortest_path, api.all_paths, api.count_paths
        bound = runs.Verbs._make(partial(verb, problem) for verb in verbs)
        return runs.shelved(desk, runs.search(game.rules, bound, _choices(game.puzzle), request))


@contextmanager
def _game(desk: Desk, request: Request) -> Iterator[Game]:
    """A puzzle serves one request at a time, and is used again only if that ended well."""
    name, played = request.get("puzzle", str), request.get("played", list)
    if len(played) > MOST_PLAYED:
        raise InputError(f"a game has at most {MOST_PLAYED:,} moves; undo some")
    try:
        puzzle = desk.idle_puzzles.get(name).pop()
    except (Gone, IndexError):
        puzzle = _made(desk, name)
    with explaining_misuse():
        game = Game(puzzle)
        for place in played:
            game.play(place)
        yield game
        game.rewind()
    desk.idle_puzzles.put(name, [puzzle])


def _made(desk: Desk, name: str) -> Puzzle:
    if name == OWN and desk.own_puzzle:
        return desk.own_puzzle()
    if (puzzle := built_in(name)) is None:
        raise InputError(
            f"the built-in puzzles are {', '.join(BUILT_IN)}; "
            "to see your own, start the studio with clew studio file.py:Name"
        )
    return puzzle


def _choices(puzzle: Puzzle) -> runs.Choices:
    def led_by(first: str, methods: list[str]) -> list[str]:
        return sorted(methods, key=lambda method: method != first)

    problem = puzzle.problem
    best = Engine(problem, Meter(), None)._best_method()
    choices = {
        "shortest": led_by(best, [method for method in METHODS if is_optimal(problem, method)]),
        "any": led_by(puzzle.any_method or "dfs", [*METHODS]),
        "all": ["dfs", "bfs", runs.CHEAPEST_FIRST],
        "count": ["dfs"],
    }
    return {aim: choices[aim] for aim in led_by(puzzle.aim, [*choices])}
