"""A live crowd's ticks. PIBT makes them, and if it stalls, LaCAM plans the rest of the way."""

import numpy as np

from clew.core.errors import Stopped
from clew.graph.crowd.distance_tables import Tables, distance
from clew.graph.crowd.lacam import Lacam
from clew.graph.crowd.pibt import Scratch, advance, reorder
from clew.graph.crowd.roadmap import Roadmap
from clew.native.arrays import Int32s
from clew.native.kernel import EXHAUSTED, FOUND, kernel

PATIENCE = 32  # Ticks in which the crowd as a whole gets no nearer.
MOVES_A_TICK = 2**18  # That the search may try before a tick must end: some tens of milliseconds.
FIRST_TICKS = 16  # For which the crowd waits on a search. It doubles with each that fails.
MOST_BYTES = 2**28
NEVER = 2**62


class Steering:
    """For as long as map, units and goals stay as they are."""

    def __init__(
        self, roadmap: Roadmap, tables: Tables, scratch: Scratch, plans_at_once: bool
    ) -> None:
        """Where a wrong step cannot be taken back, a crowd should plan at once."""
        self._given = roadmap, tables, scratch
        self._least, self._stalled = NEVER, PATIENCE if plans_at_once else 0
        self._patience, self._allowance = PATIENCE, FIRST_TICKS
        self._search: Lacam | None = None
        self._waited = 0
        self._plan: list[Int32s] = []  # The last tick first.

    def step(self, nodes: Int32s, order: Int32s) -> tuple[Int32s, Int32s]:
        """The next configuration, and its order of priority."""
        if self._stalled >= self._patience and not self._plan:
            self._think(nodes, order)
        if self._plan:
            return self._plan.pop(), order
        if self._search:
            return nodes, order
        new_order = np.empty_like(order)
        left = _tick(*self._given, nodes, order, new_order)
        self._stalled = self._stalled + 1 if 0 < left >= self._least else 0
        self._least = min(self._least, left)
        return self._given[2].after.copy(), new_order

    def _think(self, nodes: Int32s, order: Int32s) -> None:
        search, self._search = self._search or Lacam(*self._given, nodes, order), None
        try:
            outcome = search.run(max(MOVES_A_TICK // (len(nodes) + 4), 1), MOST_BYTES)
        except Stopped:
            outcome, self._waited = None, self._allowance
        self._waited += 1
        if outcome == FOUND:
            self._plan = [*search.configurations()[:0:-1]]
        elif outcome == EXHAUSTED:
            self._patience = NEVER
        elif self._waited < self._allowance:
            self._search = search
            return
        else:  # Keep what it gained. PIBT has ever longer turns, between ever longer searches.
            self._plan = [*search.configurations()[:0:-1]]
            self._patience, self._allowance = 4 * self._patience, 2 * self._allowance
        self._stalled = self._waited = 0


@kernel
def _tick(
    roadmap: Roadmap,
    tables: Tables,
    scratch: Scratch,
    nodes: Int32s,
    order: Int32s,
    new_order: Int32s,
) -> int:
    """Gives a measure of how far the units have still to go, which is 0 once all have arrived."""
    advance(roadmap, tables, scratch, nodes, order, order[:0])
    left = reorder(tables, scratch.after, order, new_order)
    for unit in new_order[:left]:
        left += distance(tables, tables.target_of[unit], scratch.after[unit])
    return left
