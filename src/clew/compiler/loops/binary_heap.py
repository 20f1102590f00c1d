"""The frontier of a compiled best-first search: a binary heap in `heap[: progress[WAITING]]`.

A user's estimate may make priorities fall, which a radix heap would not allow. Ties are broken as
in the Python engine: the costlier path first, and then the older.
"""

from typing import Protocol

import numpy as np

from clew.compiler.frontend.number_types import CostType
from clew.compiler.loops.driver import GENERATED, WAITING
from clew.native.arrays import Ints
from clew.native.bits import unsigned
from clew.native.kernel import helper
from clew.native.records import Array


class _Item(Protocol):
    least: float
    cost: float
    serial: int


def new_heap(number: CostType) -> Array:
    """An item's `least` is its cost plus its estimate, and its `entry` is in the state table."""
    fields = [("least", number), ("cost", number), ("serial", np.int64), ("entry", np.int64)]
    return np.zeros(1024, fields)


@helper
def _precedes(one: _Item, other: _Item) -> bool:
    is_first: bool = (one.least, -one.cost, one.serial) < (other.least, -other.cost, other.serial)
    return is_first


@helper
def push(heap: Array, progress: Ints, least: float, cost: float, entry: int) -> None:
    """The heap's last place is spare, and holds the new item while its own place is found."""
    item = heap[len(heap) - 1]
    item.least, item.cost, item.serial, item.entry = least, cost, progress[GENERATED], entry
    hole = unsigned(progress[WAITING])
    progress[WAITING] += 1
    while hole and _precedes(item, heap[(hole - 1) >> 1]):
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = item


@helper
def pop(heap: Array, progress: Ints) -> None:
    """Remove `heap[0]`."""
    progress[WAITING] -= 1
    last = unsigned(progress[WAITING])
    hole = 0
    while 2 * hole + 1 < last:
        child = 2 * hole + 1
        if child + 1 < last and _precedes(heap[child + 1], heap[child]):
            child += 1
        if not _precedes(heap[child], heap[last]):
            break
        heap[hole] = heap[child]
        hole = child
    heap[hole] = heap[last]
