"""The cells of a component that lie nearest to some targets, in a straight line."""

import numpy as np

from clew.core.limits import Limits
from clew.grid.tables.move_tables import MoveTables
from clew.native.arrays import Bools, Ints, UInt16s
from clew.native.bits import as_int64
from clew.native.kernel import SLICE, kernel
from clew.native.records import doubled

# The slots of the kernel's state.
TARGET = 0  # The one being looked round.
RING = 1  # The next row to look at: 0 is the target's own, then 1 below, 1 above, 2 below...
LEAST = 2  # The least squared distance met.
TIED = 3  # The cells met at that distance.


def nearest_cells(tables: MoveTables, start: int, targets: list[int], limits: Limits) -> list[int]:
    """The nearest cells that have the start's label, not all of which need be in its reach."""
    state = np.array([0, 0, np.iinfo(np.int64).max, 0])
    tied = np.zeros(16, np.int64)
    wanted = np.array(targets)
    with tables.components.around(start, limits) as labels:
        table = labels.reshape(tables.fits.shape)
        while state[TARGET] < len(wanted):
            limits.check_time()
            if state[TIED] + 2 > len(tied):
                tied = doubled(tied)
            _look(tables.fits, table, int(labels[start]), wanted, state, tied)
    return sorted(set(tied[: state[TIED]].tolist()))


@kernel
def _look(fits: Bools, labels: UInt16s, label: int, targets: Ints, state: Ints, tied: Ints) -> None:
    """Scan rows outwards from each target, and each row outwards, as far as could still tie."""
    height, width = fits.shape
    budget = 100 * SLICE
    while state[TARGET] < len(targets) and budget > 0 and state[TIED] + 2 <= len(tied):
        target_row, target_col = divmod(as_int64(targets[state[TARGET]]), width)
        rows = (as_int64(state[RING]) + 1) >> 1
        row = target_row + (rows if state[RING] & 1 else -rows)
        state[RING] += 1
        budget -= 1
        if rows * rows > state[LEAST] or rows > height:
            state[TARGET], state[RING] = state[TARGET] + 1, 0
        elif 0 <= row < height:
            for cols in range(width):
                squared = rows * rows + cols * cols
                if squared > state[LEAST]:
                    break
                budget -= 1
                for col in (target_col - cols, target_col + cols):
                    if 0 <= col < width and labels[row, col] == label and fits[row, col]:
                        if squared < state[LEAST]:
                            state[LEAST], state[TIED] = squared, 0
                        tied[state[TIED]] = row * width + col
                        state[TIED] += 1
