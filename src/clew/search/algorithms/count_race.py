"""Counting with compiled rules, which walk every path, where remembering counts may beat any walk.

As the walk goes on, the count that remembers is tried in Python with ever more nodes, but
always a small share. Whichever ends first has the answer. Where paths are few, it is never tried.
"""

from collections.abc import Callable
from contextlib import suppress

from clew.core.errors import Stopped
from clew.core.limits import UNLIMITED, Meter, OverBudget
from clew.search.algorithms.dfs import DepthFirstSearch
from clew.search.algorithms.path_sums import count_paths
from clew.search.problem.interfaces import Space

FIRST_PAUSE = 2**14  # Nodes of the walk.
FIRST_TRY = 2048  # Nodes, once so many paths have been walked.
SHARE = 512  # A later try gets one node for so many of the walk's.


def count_by_race(walk: DepthFirstSearch, space: Callable[[], Space], meter: Meter) -> None:
    """Leave the count in `meter.solutions`."""
    tried, total = 0, 0

    def try_remembering() -> None:
        nonlocal tried, total
        meter.budget = 2 * meter.expanded
        nodes = max(FIRST_TRY, meter.expanded // SHARE)
        if meter.solutions < FIRST_TRY or nodes < 4 * tried:
            return
        tried, trial = nodes, meter.part(nodes)
        try:
            with suppress(Stopped):
                count_paths(space(), trial, None)
                total = trial.solutions
                raise OverBudget
        finally:
            space().rest()

    meter.budget, meter.on_budget = FIRST_PAUSE, try_remembering
    try:
        walk.count()
    except OverBudget:
        meter.solutions = total
    finally:
        meter.budget, meter.on_budget = UNLIMITED, None
