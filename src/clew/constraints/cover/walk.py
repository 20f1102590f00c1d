"""The depth-first walk of an exact cover. A node's options depend only on the path to it, and come
in their given order, so that a search can be split and resumed."""

from clew.constraints.cover import dancing_cells, packed
from clew.constraints.cover.workspace import Workspace
from clew.native.arrays import Int32s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, PAUSED, helper, kernel

WORK_AT_ONCE = 2**22  # Some milliseconds' worth.
ROOT = -1  # In place of an option.


@kernel
def walk(space: Workspace, pauses_at_goals: bool, max_nodes: int) -> int:
    """It pauses only on a node that it has yet to count."""
    progress = space.progress[0]
    progress.work = 0
    while True:
        level = space.levels[unsigned(progress.depth)]
        if progress.is_fresh:
            if progress.expanded >= max_nodes or progress.work > WORK_AT_ONCE:
                return PAUSED
            progress.is_fresh = False
            progress.expanded += 1
            progress.work += 16
            progress.solutions += level.is_goal
            if level.is_goal and pauses_at_goals:
                return FOUND
        if level.next_choice < level.end_choice:
            level.next_choice += 1
            progress.generated += 1
            _enter(space, as_int64(space.choices[unsigned(level.next_choice - 1)]))
        elif progress.depth:
            progress.backtracks += 1
            _leave(space)
        else:
            return EXHAUSTED


@kernel
def enter(space: Workspace, option: int) -> None:
    _enter(space, option)


@kernel
def leave(space: Workspace) -> None:
    _leave(space)


@helper
def _enter(space: Workspace, option: int) -> None:
    """Choose an option, and list those to try next."""
    progress = space.progress[0]
    parent = space.levels[unsigned(progress.depth)]
    progress.depth += option != ROOT
    level, is_alive = space.levels[unsigned(progress.depth)], True
    progress.is_fresh, level.option, level.saved = True, option, progress.saved
    level.next_choice = level.end_choice = parent.end_choice
    level.is_packed = parent.is_packed
    if option == ROOT:
        level.active = space.matrix.primaries
        level.active_secondary = len(space.order) - level.active
    elif level.is_packed:
        packed.keep_compatible(space, parent, level)
    else:
        level.active, level.active_secondary = parent.active, parent.active_secondary
        is_alive = dancing_cells.cover(space, level)
    level.is_goal = is_alive and (level.uncovered if level.is_packed else level.active) == 0
    if level.is_goal or not is_alive:
        return
    if not level.is_packed and packed.can_pack(space, level):
        packed.pack(space, level)
    if level.is_packed:
        packed.offer_fewest(space, level)
    else:
        dancing_cells.offer_fewest(space, level)
    _sort(space.choices, level.next_choice, level.end_choice)


@helper
def _leave(space: Workspace) -> None:
    progress = space.progress[0]
    dancing_cells.restore(space, space.levels[unsigned(progress.depth)])
    progress.depth -= 1


@helper
def _sort(numbers: Int32s, first: int, end: int) -> None:
    """Shellsort, which is insertion sort on the few that there usually are."""
    gap = end - first
    while gap > 1:
        gap = gap // 3 + 1 if gap > 8 else 1
        for index in range(first + gap, end):
            number, place = numbers[unsigned(index)], index
            while place - gap >= first and numbers[unsigned(place - gap)] > number:
                numbers[unsigned(place)] = numbers[unsigned(place - gap)]
                place -= gap
            numbers[unsigned(place)] = number
