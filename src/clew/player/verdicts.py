"""How a search ended, in a few words."""

import numpy as np

from clew.core.messages import counted
from clew.core.methods import method_of
from clew.core.result import Result
from clew.core.status import Status
from clew.core.trace.events import BACK, DEDUCE, ENTER, GOAL, NOTHING, REACH, EventLog

NONE = "No solution"
STOPPED = "Stopped by a limit, with nothing proved"
NEAREST = "Out of reach; as near as can be"
EXHAUSTIVE = ("dfs", "backtrack", "branch-and-bound")  # These back out of the start only once.
IMPROVING = ("branch-and-bound", "iddfs", "idastar")  # Each goal takes the place of the last.
BY_FRONTIER = ("bfs", "dijkstra", "astar", "jps")


def verdict_of(result: Result) -> str:
    if result.status is Status.STOPPED:
        return STOPPED
    if result.moves is None:
        return NONE
    moves = len(result.moves)
    cost = "" if result.cost == moves else f", cost {_rounded(result.cost or 0)}"
    size = counted(moves, "move") + cost
    return f"Solved in {size}" if result else f"{NEAREST} in {size}"


def verdict_in(log: EventLog) -> str:
    """For a trace that has come without its result."""
    costs = log.events["cost"][log.events["kind"] == GOAL]
    if log.method == "recursion":
        calls = f"{counted(len(log.labels), 'call')}, {len(costs):,} success"
        return "At least " * log.truncated + calls + "es" * (len(costs) != 1)
    if log.status is Status.PARTIAL:
        return NEAREST
    if log.status is Status.STOPPED:
        return f"Stopped by a limit, after {_solutions(len(costs))}" if len(costs) else STOPPED
    if log.status is Status.NONE:
        return NONE
    if log.method in IMPROVING:
        costs = costs[-1:]
    if log.truncated and (len(costs) or log.status):
        return f"Found at least {_solutions(max(len(costs), 1))}"
    if len(costs) > 1:
        return f"Found {_solutions(len(costs))}"
    if len(costs):
        return f"Found a solution, of cost {_rounded(costs[0])}"
    return "Found a solution" if log.status else _without_goal(log)


def _without_goal(log: EventLog) -> str:
    """As much as the events prove, for a search that made no result or a file with no status."""
    events = log.events
    if not len(events) or log.method == "picture" or method_of(log.method).look == "carving":
        return ""
    if log.truncated:
        return "No goal was met in these steps"
    last = events[-1]
    if log.method in EXHAUSTIVE:
        return NONE if last["kind"] == BACK and last["parent"] == NOTHING else STOPPED
    if log.method == "detour" and last["kind"] == DEDUCE and "never" in log.words[last["phrase"]]:
        return NONE
    if log.method in BY_FRONTIER:
        reached, entered = (events["node"][events["kind"] == kind] for kind in (REACH, ENTER))
        if np.isin(reached, entered).all():
            # A limit may end a rule in Python while it lists the last moves, but not a kernel.
            return NONE if log.board else "No solution was found, and the frontier is empty"
        if log.board or log.method != "astar":  # An infinite estimate leaves a state unentered.
            return STOPPED
    return "No solution was found"


def _solutions(count: int) -> str:
    return counted(count, "solution")


def _rounded(cost: float) -> str:
    return f"{float(cost):,.6g}" if cost < 999_999 else f"{round(cost):,}"
