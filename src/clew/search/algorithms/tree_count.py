"""Counting paths where no state is ever met twice, as when a state holds its own history.

Hashing each state would then be most of the work, and remembering it would be no use. So only the
present path is looked at, now and then. That is enough. A circle makes the tree beneath it endless,
so the walk is still inside it at the next look; and a state that is met twice, with much beneath
it, is on the path at two looks. Twins among a state's children matter only above a goal, so they
are looked for only there.
"""

import math
from collections.abc import Iterator

from clew.core.limits import Meter
from clew.core.protocols import State
from clew.search.problem.interfaces import Space

LONGEST_GAP = 1024  # Nodes between two looks.
SHARE_OF_GAP = 16  # Until then, the gap is one part in this of the nodes so far.

# A state on the path, its children, and its siblings that are not yet entered.
Frame = tuple[State, list[State], Iterator[State]]


def count_tree(space: Space, meter: Meter) -> bool:
    """Leave the count in `meter.solutions`, or give False on meeting a state twice."""
    children, is_goal = space.shortcuts.children or space.children, space.is_goal
    path: list[Frame] = []
    untried = iter(space.starts)
    sampler = _Sampler(meter)
    expanded = found = look_at = 0
    twinless = 0  # This many frames, from the first, are known to have no two children alike.
    is_timed = meter.deadline < math.inf
    while True:
        for state in untried:
            if expanded >= look_at:
                if sampler.sees_repeat(path, state):
                    return False
                _record(meter, space, expanded, len(path), found)
                stop_at = meter.allowance(len(path) + 1)
                gap = min(expanded // SHARE_OF_GAP, LONGEST_GAP, meter.max_states - len(path) - 1)
                look_at = min(expanded + 1 + gap, stop_at)
            elif is_timed:
                meter.check_time()
            expanded += 1
            if is_goal(state):
                for _, siblings, _ in path[twinless:]:
                    if len(siblings) > 1 and len({*siblings}) < len(siblings):
                        return False
                found, twinless = found + 1, len(path)
            elif onward := children(state):
                path.append((state, onward, untried))
                untried = iter(onward)
                break
        else:
            if not path:
                _record(meter, space, expanded, len(space.starts), found)
                return True
            untried = path.pop()[2]
            if twinless > len(path):
                twinless -= 1


def _record(meter: Meter, space: Space, expanded: int, open_states: int, found: int) -> None:
    meter.expanded, meter.solutions = expanded, found
    meter.generated = max(expanded - len(space.starts), 0)
    meter.backtracks = expanded - open_states


class _Sampler:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._seen: set[State] = set()
        self._path: list[Frame] = []  # As it was at the last look.

    def sees_repeat(self, path: list[Frame], state: State) -> bool:
        """Whether this state, or one that has joined the path since the last look, is known."""
        meter, seen = self._meter, self._seen
        shared = min(len(path), len(self._path))
        while shared and path[shared - 1] is not self._path[shared - 1]:
            shared -= 1
        self._path[shared:] = fresh = path[shared:]
        for each, _, _ in fresh:
            if each in seen:
                return True
            seen.add(each)
        if len(seen) >= meter.measure_at:
            meter.measure(state, len(seen))
        if len(seen) > meter.max_states:
            self._seen = {each for each, _, _ in path}
        return state in seen
