"""What the compiled loops share: how they are compiled, and how Python paces them."""

from collections.abc import Callable, Sequence

import numba
import numpy as np

from clew.compiler.frontend import polling
from clew.compiler.frontend.number_types import NeedsPython
from clew.core.errors import InputError, Stopped
from clew.core.limits import CLOCK, MAX_STATES, Meter
from clew.core.protocols import Move
from clew.native.arrays import Ints
from clew.native.kernel import FOUND, FULL, PAUSED
from clew.native.records import doubled
from clew.search.problem.interfaces import Cursor

# The slots of `progress`.
EXPANDED, GENERATED, BACKTRACKS, SOLUTIONS = range(4)
STORED = 4  # Entries in the table.
HELD = 5  # At a pause, the states that count against the cap.
CURRENT = 6  # The depth, or the entry, that is being worked on.
FRUITFUL, REPEATS, FORGOT = 7, 8, 9  # Depth-first, as in the Python loop.
WAITING = 10  # States in the frontier.
MOVES = 11  # Those of the state that found no room.
SLOTS = 12

SHORT_CALL = 0.01  # Seconds.


def specialized(loop: Callable[..., int]) -> Callable[..., int]:
    """A loop as a kernel of fixed types, whose first argument is the bytes of the problem."""
    compiled = numba.njit(nogil=True, _nrt=False, error_model="numpy")(loop)
    entry = None

    def call(*arguments: object) -> int:
        nonlocal entry
        if entry is None:
            entry = compiled.compile(tuple(map(numba.typeof, arguments)))
        outcome: int = entry(*arguments)
        return outcome

    return call


class Driver:
    """Nobody knows how slow the rules are, so calls start short, and grow while they stay so."""

    def __init__(self, meter: Meter) -> None:
        self.progress = np.zeros(SLOTS, np.int64)
        self._meter = meter
        self._nodes = 16
        polling.obey(meter)

    def run(self, loop: Callable[[int], int], grow: Callable[[], None]) -> bool:
        """Call `loop(stop_at)` until it finds a goal or has nothing left, and say which."""
        meter, progress = self._meter, self.progress
        polling.obey(meter)
        while True:
            meter.check_time()
            began = CLOCK.now()
            progress[:3] = meter.expanded, meter.generated, meter.backtracks
            outcome = loop(min(meter.expanded + self._nodes, meter.max_nodes, meter.budget))
            meter.expanded, meter.generated, meter.backtracks = progress[:3].tolist()
            if outcome == PAUSED:
                meter.allowance(progress.item(HELD))
                is_short = CLOCK.now() - began < SHORT_CALL
                self._nodes = 2 * self._nodes if is_short else max(self._nodes // 2, 1)
            elif outcome == FULL:
                grow()
            else:
                return outcome == FOUND


def longer_stack(stack: Ints, top: int) -> Ints:
    """More room for one state's moves, which begin at `top`. They may have no end."""
    if len(stack) - top > MAX_STATES:
        raise Stopped(f"a state has more than {MAX_STATES:,} moves")
    return doubled(stack)


def explained(error: Exception, cursor: Cursor, moves: list[int]) -> Exception:
    """What to raise for an exception in compiled rules, if the Python rules raise none."""
    if isinstance(error, InputError | MemoryError | NeedsPython | Stopped):
        return error
    _try_in_python(cursor, moves)
    return NeedsPython(f"after {len(moves)} moves: {error}")


def _try_in_python(cursor: Cursor, moves: Sequence[Move]) -> None:
    """Go where compiled rules raised an exception, and raise it again with a traceback."""
    made = []
    try:
        for move in moves:
            cursor.do(move)
            made.append(move)
        for move in () if cursor.is_goal() else cursor.moves():
            if cursor.cost:
                cursor.cost(move)
            cursor.do(move)
            made.append(move)
            for rule in filter(None, (cursor.estimate, cursor.key)):
                rule()
            cursor.undo(made.pop())
    finally:
        for move in reversed(made):
            cursor.undo(move)
