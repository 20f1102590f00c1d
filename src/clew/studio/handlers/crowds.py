"""The ticks of the crowd on a map. The page says where its units are, so no state is lost."""

import numpy as np

from clew.core.errors import InputError
from clew.grid.grid import model_of
from clew.native.arrays import Int32s
from clew.player.wire_format import JsonObject
from clew.studio.handlers import map_sync, searches
from clew.studio.request import Request
from clew.studio.session import Session

UNDER_WAY, HOME, CUT_OFF = range(3)
GONE = -1  # The cell of a unit on which a wall stands.


def tick(session: Session, request: Request) -> JsonObject:
    """From the units' `cells` and those that they are `bound` for, the next cells and `states`."""
    with map_sync.copy_for(session, request) as copy:
        grid, cost_map = copy.grid, model_of(copy.grid).cost_map
        free = cost_map.inside(cost_map.free)
        cells, bound = (_cells(request, name, free.size) for name in ("cells", "bound"))
        if len(cells) != len(bound):
            raise InputError("each unit needs one goal")
        starts, goals = (np.array(np.unravel_index(each, free.shape)).T for each in (cells, bound))
        stands = free[*starts.T]
        starts, goals = starts[stands], goals[stands]
        if copy.crowd is None or not np.array_equal(copy.crowd.positions, starts):
            copy.crowd = grid.crowd(starts, starts)
        crowd = copy.crowd
        # A crowd keeps a goal that is walled over, but takes no such new one.
        is_refused = ~free[*goals.T] & (goals != crowd.goals).any(axis=1)
        crowd.goals[~is_refused] = goals[~is_refused]
        positions = crowd.step(timeout=searches.SEARCH_SECONDS)
        after, states = np.full(len(cells), GONE, np.int32), np.zeros(len(cells), np.uint8)
        after[stands] = np.ravel_multi_index(tuple(positions.T), free.shape)
        states[stands] = np.select(
            [crowd.cut_off | is_refused, crowd.arrived], [CUT_OFF, HOME], UNDER_WAY
        )
    return {"cells": after, "states": states}


def _cells(request: Request, name: str, count: int) -> Int32s:
    cells: Int32s = request.get(name, np.ndarray)
    if cells.dtype != np.int32 or ((cells < 0) | (cells >= count)).any():
        raise InputError("a unit or its goal lies outside the map")
    return cells
