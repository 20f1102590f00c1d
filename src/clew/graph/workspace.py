"""The scratch memory of a search. It is stamped, not cleared, so no query touches every node."""

from typing import Annotated

import numpy as np

from clew.graph.heuristic import Aim
from clew.native.radix_heap import new_queue
from clew.native.records import Array, records, sparse_records

# A mark, for each state:   | stamp: 10 bits | closed: 1 | arrival: 5 |
ARRIVAL_MASK = 0b11111  # The step by which the state was reached, or one of these:
BY_PARENT, AT_SOURCE, BLOCKED = 29, 30, 31  # For the first, `parents` says where it came from.
CLOSED = 0b100000
STAMP_UNIT = 0b1000000
LAST_STAMP = 2**16 - STAMP_UNIT


class Progress:
    """From which a paused search takes up its work again."""

    seeded: int  # Blocked nodes and then sources, so far. At 0, the search begins afresh.
    expanded: int
    generated: int
    logged: int  # Events in the buffer.
    listed: int  # Nodes in `settled`.
    state: int  # The target that was met.


SEEDED, EXPANDED, GENERATED, LOGGED, LISTED, STATE = range(6)  # The same, as `counters`.


class Settled:
    """A state whose least cost is known."""

    state: Annotated[int, np.uint32]
    parent: Annotated[int, np.uint32]  # Its node. A source is its own parent.
    cost: float


class Meeting:
    """What the two halves of a bidirectional search share."""

    cost: float  # Of the cheapest whole path so far,
    node: int  # which passes through this.
    radii: Annotated[Array, (np.float64, 2)]  # How far each has come: forwards, and backwards.


class Parent:
    state: Annotated[int, np.uint32]


class Workspace:
    def __init__(self, states: int) -> None:
        self.distances = np.empty(states)  # Each counts only while its mark has the present stamp.
        self.marks = np.zeros(states, np.uint16)
        self.parents = sparse_records(Parent, states).view(np.uint32)
        self.open_list = new_queue()
        self.counters = np.zeros(len(Progress.__annotations__), np.int64)
        self.progress = self.counters.view(records(Progress, 0).dtype)
        self.aim = records(Aim, 1)
        self.no_aim = records(Aim, 1)
        self.meeting = records(Meeting, 1)
        self.settled = records(Settled, 1024)
        self.stamp = 0

    def restart(self) -> None:
        """Take a stamp that is higher than any mark."""
        if self.stamp == LAST_STAMP:
            self.marks, self.stamp = np.zeros(len(self.marks), np.uint16), 0
        self.stamp += STAMP_UNIT
        self.counters.fill(0)
