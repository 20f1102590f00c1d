"""Running a planner's kernel in slices, between which limits, Ctrl-C and the trace are seen to."""

from collections.abc import Callable

from clew.core.trace.trace import restart
from clew.grid.runtime.context import Context
from clew.grid.runtime.path_readout import from_legs, from_marks, read_out
from clew.grid.runtime.progress import EXPANDED
from clew.grid.runtime.trace_buffer import Events, EventTemplates, Recorder
from clew.native.arrays import Int32s
from clew.native.kernel import FOUND, FULL, PAUSED, SLICE
from clew.native.radix_heap import grown, is_crowded

# Runs a kernel until this many nodes have been expanded in all, and returns its outcome.
Advance = Callable[[int, Events], int]


def recorder_for(
    context: Context, method: str, templates: EventTemplates, cost_unit: float = 1.0
) -> Recorder | None:
    if context.trace is None:
        return None
    log = restart(context.trace, method, context.tables.cost_map.scene())
    return Recorder(log, context.tables.width, templates, cost_unit)


def drive(context: Context, advance: Advance, recorder: Recorder | None) -> bool:
    """Call a search kernel until it ends, and say whether it met a target."""
    _, space, limits, _ = context
    buffer = recorder.buffer if recorder else None
    while True:
        expanded = space.progress.item(EXPANDED)
        limits.check(expanded)
        outcome = advance(min(expanded + SLICE, limits.max_nodes), buffer)
        if recorder:
            recorder.drain(space.progress)
        if outcome < PAUSED:
            return outcome == FOUND
        if outcome == FULL and is_crowded(space.open_list):
            space.open_list = grown(space.open_list)


def marked_path(context: Context, width: int) -> Int32s:
    """The positions by which the marks lead to `progress[CELL]`."""
    _, space, limits, _ = context
    return read_out(from_marks, space.marks, width, space.progress, space.path_buffer, limits)


def jumped_path(context: Context) -> Int32s:
    """The same by the nodes' legs."""
    tables, space, limits, _ = context
    return read_out(from_legs, space.nodes, tables.width, space.progress, space.path_buffer, limits)
