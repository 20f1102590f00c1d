"""The table of methods: each one's name, title, uses and abilities.

The library, the command, the studio and the docs' test all read it. It imports neither NumPy nor
Numba, so that `clew --help` is quick.
"""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from clew.core.errors import one_of

BACKTRACKING = ("backtrack", "dfs")  # Either name serves wherever the other does.
Domain = Literal["grid", "problem", "sudoku", "maze"]


class Planner(NamedTuple):
    """How a method runs on a grid, and what it can do there."""

    module: str  # Under `clew.grid.planners`. It has `find_route` and the phrases of its trace.
    optimal: Literal["always", "equal steps", "never"] = "always"
    needs_uniform: bool = False  # Cells that all cost the same, and walls that fill cells.
    any_angle: bool = False  # Its legs need not follow the grid's lines.
    nearest: bool = True
    fewest_turns: bool = False
    option: str = ""  # The name of one that no other planner takes.
    choices: tuple[str, ...] = ()  # For that option, unless the planner checks it itself.
    default: str = ""


class Method(NamedTuple):
    title: str
    domains: tuple[Domain, ...] = ()  # Where a user may name it. Having a planner adds "grid".
    # Why it takes each kind of event. A phrase that gives its own reason has none here.
    reasons: Mapping[str, str] = {}
    # On a board: it sees all of it, it senses only what it touches, or it removes walls.
    look: Literal["seeing", "sensing", "carving"] = "seeing"
    planner: Planner | None = None


_DEPTH_FIRST = {
    "enter": "It is the first move from here that has not been tried.",
    "back": "Every move from there has been tried.",
}
_BOUNDED = _DEPTH_FIRST | {"deduce": "No cheaper path is left, so the search starts over."}
_WAITS = {"reach": "It waits on the frontier for its turn."}
_GUIDED = {"enter": "On the frontier, its cost so far plus the estimate of the rest is the least."}


def _generator(title: str, reason: str, *, wandering: str = "") -> Method:
    return Method(title, ("maze",), {"enter": reason, "deduce": wandering}, "carving")


METHODS = {
    "dfs": Method("Depth-first", ("problem",), _DEPTH_FIRST),
    "fast": Method("Fast", ("sudoku",)),
    "backtrack": Method(
        "Backtracking robot",
        ("sudoku",),
        _DEPTH_FIRST | {"prune": "The robot steps only onto open, unmarked cells."},
        "sensing",
        Planner("dfs", "never", nearest=False, option="order"),
    ),
    "bfs": Method(
        "Breadth-first",
        ("problem",),
        _WAITS | {"enter": "It has waited longest on the frontier."},
        planner=Planner("astar", "equal steps"),
    ),
    "dijkstra": Method(
        "Dijkstra",
        ("problem",),
        _WAITS | {"enter": "On the frontier, it is the cheapest to get to."},
        planner=Planner("astar", fewest_turns=True),
    ),
    "astar": Method(
        "A*", ("problem",), _WAITS | _GUIDED, planner=Planner("astar", fewest_turns=True)
    ),
    "jps": Method(
        "Jump point search",
        reasons=_GUIDED | {"reach": "No shortest route need turn at the cells that it jumps over."},
        planner=Planner("jump_point_search", needs_uniform=True),
    ),
    "detour": Method(
        "Detour",
        reasons={"prune": "So it traces the obstacle, to find where the line comes out."},
        planner=Planner(
            "detour.planner",
            "never",
            needs_uniform=True,
            any_angle=True,
            option="polish",
            choices=("none", "shortcut", "repeat"),
            default="shortcut",
        ),
    ),
    "any-angle": Method(
        "Any angle",
        reasons=_GUIDED | {"reach": "A shortest line bends only at corners."},
        planner=Planner(
            "any_angle.planner",
            needs_uniform=True,
            any_angle=True,
            option="anchor",
            choices=("center", "corner"),
            default="center",
        ),
    ),
    "cdcl": Method("Propagation and clause learning"),
    "iddfs": Method("Iterative deepening", ("problem",), _BOUNDED),
    "idastar": Method("IDA*", ("problem",), _BOUNDED),
    "branch-and-bound": Method("Branch and bound", ("problem",), _DEPTH_FIRST),
    "bidirectional": Method(
        "Bidirectional", ("problem",), _WAITS | {"enter": "It is the nearest to its own end."}
    ),
    "logic": Method("Logic", ("sudoku",)),
    "backtracker": _generator(
        "Backtracker", "It picks at random among the neighbours that are still walled in."
    ),
    "kruskal": _generator(
        "Kruskal", "Walls come up in random order, and one falls if it parts two regions."
    ),
    "prim": _generator(
        "Prim", "It picks a cell of the frontier at random, and joins it to the maze."
    ),
    "wilson": _generator(
        "Wilson",
        "It carves the walk, less its loops.",
        wandering="It walks at random until it meets the maze.",
    ),
    "eller": _generator("Eller", "It goes a row at a time, and every region needs a way down."),
    # Only traces have these names. The last two stand in where no search was recorded.
    "cheapest-first": Method("Cheapest first"),
    "all-shortest": Method("All shortest paths"),
    "longest": Method("Longest path", reasons=_DEPTH_FIRST),
    "recursion": Method("Recursion"),
    "solution": Method("Move by move"),
    "picture": Method("Picture"),
}
PLANNERS = {name: method.planner for name, method in METHODS.items() if method.planner}
PLANNER_OF_OPTION = {planner.option: name for name, planner in PLANNERS.items() if planner.option}


def names_for(domain: Domain) -> tuple[str, ...]:
    """The methods that a user may name there."""
    if domain == "grid":
        return tuple(PLANNERS)
    return tuple(name for name, method in METHODS.items() if domain in method.domains)


def method_of(name: str) -> Method:
    """A saved trace may name one that a later version has."""
    return METHODS.get(name) or Method(name or "Search")


def method_named(method: object, choices: Collection[str]) -> str:
    if isinstance(method, str) and method in BACKTRACKING:
        method = next((name for name in BACKTRACKING if name in choices), method)
    return one_of("method", method, choices)
