"""Making a search for the player, whatever is searched, and answering the player afterwards."""

import secrets
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from clew.draw.web import html
from clew.draw.web.reasons import NAMES
from clew.draw.web.reel import reel_of
from clew.draw.web.scenes import clipped, packed_scene
from clew.errors import InputError, Stopped, one_of
from clew.search.result import Result
from clew.search.trace import Trace
from clew.studio.desk import Desk, Run, Shelf
from clew.studio.request import Request

SEARCH_SECONDS = 10
MOST_SOLUTIONS = 1000
CHEAPEST_FIRST = "cheapest-first"
OPENED = "opened-"  # Begins the name of a run that came from a file.

Choices = dict[str, list[str]]  # By aim. The first aim and each first method are the defaults.


class Verbs(NamedTuple):
    """By aim. Each takes `timeout` and `trace`, and all but `count` a `method`."""

    any: Callable[..., Result]
    shortest: Callable[..., Result]
    all: Callable[..., Iterator[Result]]
    count: Callable[..., int]


def offered(choices: Choices) -> dict[str, dict[str, str]]:
    """With the name that a person knows each method by."""
    return {aim: {method: NAMES[method] for method in choices[aim]} for aim in choices}


def search(subject: Any, verbs: Verbs, choices: Choices, request: Request) -> Run:
    aim = one_of("the aim", request["aim"], choices)
    method = one_of("the method", request["method"], choices[aim])
    options: dict[str, Any] = {"timeout": SEARCH_SECONDS, "trace": (trace := Trace())}
    if aim in ("any", "shortest"):
        return Run(trace, subject, getattr(verbs, aim)(method=method, **options))
    try:
        if aim == "count":
            count = verbs.count(**options)
        else:
            options |= {"cheapest_first": True} if method == CHEAPEST_FIRST else {"method": method}
            count = sum(1 for _ in islice(verbs.all(**options), MOST_SOLUTIONS))
            if count == MOST_SOLUTIONS:
                raise Stopped("no more are listed", count)
    except Stopped as stop:
        return Run(trace, subject, verdict=f"At least {_solutions(stop.count)}: {stop}")
    return Run(trace, subject, verdict=_solutions(count) + " in all" if count else "No solution")


def shelved(desk: Desk, run: Run, is_opened: bool = False) -> dict[str, Any]:
    """A run's reel, with the name by which the player asks for its states."""
    name = (OPENED if is_opened else "") + secrets.token_hex(8)
    _shelf_of(desk, name).put(name, run)
    return _reel(run) | {"run": name}


def states(desk: Desk, request: Request) -> dict[str, Any]:
    """The labels of some nodes, and the scene of the first."""
    name = request.get("run", str)
    log = _shelf_of(desk, name).get(name).trace._log
    nodes = request.get("nodes", list)
    if not nodes or not all(type(node) is int and 0 <= node < len(log.labels) for node in nodes):
        raise InputError("this search has no such states")
    labels = [clipped(log.labels[node]) for node in nodes]
    return {"labels": labels, "scene": packed_scene(log.scene_of(nodes[0]))}


def page(desk: Desk, request: Request) -> str:
    """One run or two, as a file to share."""
    runs = [_shelf_of(desk, name).get(name) for name in map(str, request.get("runs", list)[:2])]
    reels = [html.with_states(_reel(run), run.trace, html.MOST_SHAPES // len(runs)) for run in runs]
    return html.page(reels, request.get("title", str))


def _shelf_of(desk: Desk, name: str) -> Shelf[Run]:
    return desk.traces if name.startswith(OPENED) else desk.runs


def _reel(run: Run) -> dict[str, Any]:
    reel = reel_of(run.trace, run.subject, run.result)
    return reel | {"verdict": run.verdict or reel["verdict"]}


def _solutions(count: int) -> str:
    return f"{count:,} solution{'s' * (count != 1)}"
