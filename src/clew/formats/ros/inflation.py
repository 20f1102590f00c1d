"""Obstacle inflation: the margins in which the centre of a round robot cannot stand.

A disc that is clear of the obstacles at four neighbouring centres is clear everywhere between
them, since one of the four is the nearest point to any square. So it is enough to test centres, as
long as no step cuts a corner and every leg keeps half a cell from the margins.

This is the robot's configuration space: T. Lozano-Perez, "Spatial Planning: A Configuration Space
Approach", IEEE Transactions on Computers, 1983.

Beyond the margins, cost may fall off as in Nav2's inflation layer, weighed as its 2-D planner does.
"""

import numpy as np

from clew.core.errors import InputError
from clew.grid.model.window import BAND_CELLS
from clew.grid.sight.clearance import distances_to
from clew.native.arrays import Bools, Floats, Int32s

SLACK = 1e-9  # In cells. A disc may touch an obstacle, however its radius was rounded.
COST_SCALING_FACTOR = 3.0  # Per metre. Both are Nav2's names.
COST_TRAVEL_MULTIPLIER = 2.0


def cost_factors(blocked: Bools, resolution: float, radius: float, inflation: float) -> Floats:
    """What nearness to a blocked cell multiplies a cost by. The lengths are in metres."""
    cells = distances_to(blocked)
    nearness = np.exp(-COST_SCALING_FACTOR * np.maximum(cells * resolution - radius, 0))
    return 1 + COST_TRAVEL_MULTIPLIER * nearness * (cells <= inflation / resolution + SLACK)


def reach_of(radius: float) -> int:
    """The width of the margin beside a straight wall. Both are in cells."""
    return int(radius + 0.5 - SLACK)


def inflated(blocked: Bools, radius: float, edge_blocks: bool) -> Bools:
    """The cells at whose centre a disc would overlap the square of a blocked cell."""
    if (reach := reach_of(radius)) == 0:
        return blocked
    # By the rows to a blocked cell, the columns that its margin spreads to each side.
    gaps = np.maximum(np.arange(reach + 1) - 0.5, 0)
    room = np.searchsorted(gaps**2, (radius - SLACK) ** 2 - gaps**2)
    spreads = np.append(room - 1, -1).astype(np.int32)
    ringed = np.pad(blocked, 1, constant_values=edge_blocks)
    near = np.zeros_like(ringed)
    height = max(BAND_CELLS // ringed.shape[1], 4 * reach)
    for top in range(0, len(ringed), height):
        first = max(top - reach, 0)
        band = ringed[first : top + height + reach]
        rows = np.minimum(_rows_since(band, reach), _rows_since(band[::-1], reach)[::-1])
        spread = spreads[rows[top - first :][:height]]
        near[top : top + height] = _covered(spread) | _covered(spread[:, ::-1])[:, ::-1]
    return near[1:-1, 1:-1]


def _rows_since(blocked: Bools, reach: int) -> Int32s:
    """From each cell up to a blocked one, but no more than `reach + 1`."""
    rows = np.arange(len(blocked), dtype=np.int32)[:, None]
    last = np.maximum.accumulate(np.where(blocked, rows, np.int32(-reach - 1)), axis=0)
    since: Int32s = np.minimum(rows - last, reach + 1)
    return since


def _covered(spread: Int32s) -> Bools:
    """The cells that their own spread reaches, or that of a cell to their left."""
    cols = np.arange(spread.shape[1], dtype=np.int32)
    covered: Bools = np.maximum.accumulate(cols + spread, axis=1) >= cols
    return covered


def has_margins(given: Bools, walls: Bools, obstacles: Bools, cleared: Bools) -> bool:
    """Whether the walls `given` for some cells include the margins, as those of `costs` do.

    The other arrays are of the same cells as they are now; `cleared` were obstacles once.
    """
    repeated = np.count_nonzero(given & walls & ~obstacles)
    dropped, added = np.count_nonzero(walls & ~obstacles & ~given), np.count_nonzero(given & ~walls)
    is_solid = given.all()
    if repeated <= dropped + added or (is_solid and added):
        return False
    # A solid block shows no outline of a margin, and an older copy has margins that are gone now.
    if is_solid or repeated < 4 * (dropped + added) or (added and (given & cleared).any()):
        raise InputError(
            "these costs have walls on the robot's margins, which may be new obstacles or only "
            "a copy of the margins; add obstacles with room[mask] = clew.WALL, and copy costs "
            "from room[:, :], which has no margins"
        )
    return True
