"""What the loops, the rules and Python hand each other: addresses of records and packed values."""

from ctypes import Structure, sizeof
from typing import NamedTuple, Protocol

from clew.compiler.translator.library.primitives import opaque
from clew.compiler.translator.library.records import UInt32, Word, nth, record
from clew.compiler.translator.library.varints import Count

IS_CHECKED = False
GOLDEN = -0x61C8864680B583EB  # 2**64 over the golden ratio.
MOST_COST = 2.0**52  # Two integers below it add up exactly.
MOST_MOVE_BYTES = 2**28  # Of one state's.

# How a call of a loop ends.
FOUND, EXHAUSTED, PAUSED, FULL = range(4)
TOO_LARGE = 4  # A cost or a count needs Python's numbers.

# What `gather` is asked for, as bits.
COSTS = 1
MOVES = 2  # The moves themselves, beside the states that they lead to.
DISTINCT = 4  # A neighbour that is given twice, at one cost, is one move.
ONWARD = 8  # Without the way back from the last move.
UNLESS_GOAL = 16
AT_GOAL = -1


class Rules(Protocol):
    """A state is the address of a packed one. A move is that of an item, or a bit's position."""

    def starts(self, top: int, end: int) -> int:
        """Write an item for each from `top` on, as `gather` does."""

    def gather(self, source: int, top: int, end: int, wants: int) -> int:
        """Write an item for each move from a state or, if reversible, after a move.

        It gives the address after them, which is beyond `end` if they do not fit; or their mask.
        """

    def is_goal(self, state: int) -> int: ...

    def estimate(self, state: int) -> float: ...

    # The rest are for reversible rules.

    def price(self, move: int) -> float: ...

    def do(self, move: int) -> None: ...

    def undo(self, move: int) -> None: ...

    def key(self) -> int:
        """Packed, in memory that lasts until the next call."""


class Style(NamedTuple):
    is_reversible: bool
    is_masked: bool  # Its moves are the bits of a mask.
    has_key: bool


@record
class Item(Structure):
    """A move. After it come, packed, the key and the state that it leads to, and the move itself.

    Two of these may be one.
    """

    cost: float
    code: int  # The key's hash.
    size: UInt32
    state: UInt32  # Their offsets.
    move: UInt32
    start: UInt32  # For a start, 1 more than its number.


KEY = sizeof(Item)


@record
class Search(Structure):
    expanded: int
    generated: int
    backtracks: int
    solutions: int
    stop_at: int
    max_states: int
    held: int  # At a pause, the states that count against the cap.
    current: int  # The depth, or the entry, that is being worked on.
    wants: int

    # The stack of items. The starts are at its bottom.
    stack: int
    after_starts: int
    stack_end: int
    needed: int  # Where the items would have ended that found no room.
    picks_start: int

    # The table of states.
    slots: int
    slot_mask: int
    entry_mask: int
    entries: int
    used: int  # Bytes of them.
    room: int
    stored: int
    most_stored: int
    notes: int  # Bytes at the head of each entry.
    keeps_states: int  # Each key is followed by its state.

    # The path, or the heap.
    frames: int
    most_frames: int
    waiting: int
    serial: int

    # One pass of a depth-first search, as in the Python loop.
    number: int
    task: int
    is_counting: int
    capacity: int
    keeps_all: int
    may_forget: int
    has_forgotten: int
    fruitful: int
    repeats: int
    bound: float
    ceiling: float
    least_cut: float

    # The stacks of a count that remembers: their heights and their top entries.
    closed: int
    last_closed: int
    unplaced: int
    last_unplaced: int


def size_of(packed: int) -> int:
    return 8 * nth(Count, packed).words


def hash_of(packed: int) -> int:
    code = 0
    for at in range(nth(Count, packed).words):
        code = (code ^ nth(Word, packed, at).value) * GOLDEN
        code ^= code >> 32 & 0xFFFFFFFF
    code *= GOLDEN
    return code ^ code >> 32 & 0xFFFFFFFF


def are_same(one: int, other: int) -> bool:
    """The first words hold the counts, so neither is read beyond its end."""
    for at in range(nth(Count, one).words):
        if nth(Word, one, at).value != nth(Word, other, at).value:
            return False
    return True


def copy_words(target: int, source: int, size: int) -> None:
    """They may overlap, if the target comes first."""
    at = 0
    while True:  # Most are of a word or two, for which a call or a vector loop would be slower.
        nth(Word, target + at).value = nth(Word, source + at).value
        at += 8
        if opaque(at) >= size:
            return
