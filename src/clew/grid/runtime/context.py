"""What a planner is given, and what it returns."""

import math
from typing import NamedTuple

from clew.core.limits import Limits
from clew.core.trace.trace import Trace
from clew.graph.best_first import NO_NODES
from clew.grid.runtime.workspace import Workspace
from clew.grid.tables.move_tables import MoveTables
from clew.native.arrays import Floats, Int32s, Ints


class Options(NamedTuple):
    """What a game adds to a query: other units, a range, a budget and the cost of turning."""

    blocked: Ints = NO_NODES  # Cells.
    within: int = 0
    ceiling: float = math.inf  # `max_cost`, and room for rounding.
    turn_cost: float | None = None
    heading: int | None = None  # A step of the lattice.

    def __reduce__(self) -> str | tuple[object, ...]:
        return "NO_OPTIONS" if self is NO_OPTIONS else (Options, tuple(self))


NO_OPTIONS = Options()


class Choice(NamedTuple):
    """A planner and its options."""

    method: str
    nearest: bool = False
    fewest_turns: bool = False
    always_search: bool = False  # Even for a goal known to be out of reach, so as to show the work.
    option: str | None = None  # The method's own.
    options: Options = NO_OPTIONS
    on_graph: bool = False  # The graph core answers it,
    is_named: bool = True  # by this method and no other.


class Context(NamedTuple):
    """What every search of one call works with."""

    tables: MoveTables
    space: Workspace
    limits: Limits
    trace: Trace | None


class Route(NamedTuple):
    path: Int32s
    cost: float
    waypoints: Int32s | Floats | None = None  # Unless they are where the path turns.
    at_corners: bool = False  # Whether those are the top-left corners of cells.
