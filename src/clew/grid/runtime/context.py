"""What a planner is given, and what it returns."""

from typing import NamedTuple

from clew.core.limits import Limits
from clew.core.trace.trace import Trace
from clew.grid.runtime.workspace import Workspace
from clew.grid.tables.move_tables import MoveTables
from clew.native.arrays import Floats, Int32s


class Choice(NamedTuple):
    """A planner and its options."""

    method: str
    nearest: bool = False
    fewest_turns: bool = False
    always_search: bool = False  # Even for a goal known to be out of reach, so as to show the work.
    option: str | None = None  # The method's own.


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
