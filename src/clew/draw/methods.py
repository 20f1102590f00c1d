"""What each method is called, why it takes the steps that its trace tells, and how it is shown."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from clew.search.events import BACK, DEDUCE, ENTER, PRUNE, REACH


class Method(NamedTuple):
    title: str
    # By the kind of event. A phrase that gives its own reason has none here.
    reasons: Mapping[int, str] = {}
    # On a board: it sees all of it, it senses only what it touches, or it takes walls down.
    look: Literal["seeing", "sensing", "carving"] = "seeing"


_DEPTH_FIRST = {
    ENTER: "It is the first move from here that has not been tried.",
    BACK: "Every move from there has been tried.",
}
_BOUNDED = _DEPTH_FIRST | {DEDUCE: "No cheaper path is left, so the search starts over."}
_WAITS = {REACH: "It waits on the frontier for its turn."}
_GUIDED = {ENTER: "On the frontier, its cost so far plus the estimate of the rest is the least."}


def _carver(title: str, reason: str, *, wandering: str = "") -> Method:
    return Method(title, {ENTER: reason, DEDUCE: wandering}, "carving")


METHODS = {
    "dfs": Method("Depth-first", _DEPTH_FIRST),
    "backtrack": Method(
        "Backtracking robot",
        _DEPTH_FIRST | {PRUNE: "The robot steps only onto open, unmarked cells."},
        "sensing",
    ),
    "bfs": Method("Breadth-first", _WAITS | {ENTER: "It has waited longest on the frontier."}),
    "dijkstra": Method(
        "Dijkstra", _WAITS | {ENTER: "On the frontier, it is the cheapest to get to."}
    ),
    "astar": Method("A*", _WAITS | _GUIDED),
    "jps": Method(
        "Jump point search",
        _GUIDED | {REACH: "No shortest route need turn at the cells that it jumps over."},
    ),
    "iddfs": Method("Iterative deepening", _BOUNDED),
    "idastar": Method("IDA*", _BOUNDED),
    "branch-and-bound": Method("Branch and bound", _DEPTH_FIRST),
    "cheapest-first": Method("Cheapest first"),
    "all-shortest": Method("All shortest paths"),
    "detour": Method(
        "Detour", {PRUNE: "So it traces the obstacle, to find where the line comes out."}
    ),
    "any-angle": Method("Any angle", _GUIDED | {REACH: "A shortest line bends only at corners."}),
    "logic": Method("Logic"),
    "backtracker": _carver(
        "Backtracker", "It picks at random among the neighbours that are still walled in."
    ),
    "kruskal": _carver(
        "Kruskal", "Walls come up in random order, and one falls if it parts two regions."
    ),
    "prim": _carver("Prim", "It picks a cell of the frontier at random, and joins it to the maze."),
    "wilson": _carver(
        "Wilson",
        "It carves the walk, less its loops.",
        wandering="It walks at random until it meets the maze.",
    ),
    "eller": _carver("Eller", "It goes a row at a time, and every region needs a way down."),
    # These two stand in where no search was recorded.
    "solution": Method("Move by move"),
    "picture": Method("Picture"),
}


def method_of(name: str) -> Method:
    """A saved trace may name one that a later version has."""
    return METHODS.get(name) or Method(name or "Search")
