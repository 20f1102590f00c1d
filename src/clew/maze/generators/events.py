"""The trace events of the generators."""

from clew.core.trace.events import BACK, DEDUCE, ENTER, PRUNE, REACH
from clew.grid.runtime.trace_buffer import EventTemplates

EVENTS = EventTemplates()
BEGINS = EVENTS.add(ENTER, "begins at {state}")
CARVES = EVENTS.add(ENTER, "carves {move} from {parent} to {state}")
RETREATS = EVENTS.add(BACK, "has nowhere to carve from {state}, and backs up")
BORDERS = EVENTS.add(REACH, "adds {state} to the frontier")
WANDERS = EVENTS.add(DEDUCE, "wanders {move} to {state}")
SPARES = EVENTS.add(PRUNE, "keeps the wall {move} of {parent}, as its two sides are joined already")
LEAVES = EVENTS.add(PRUNE, "keeps the wall {move} of {parent} by chance")
LOOPS = EVENTS.add(ENTER, "makes a loop by carving {move} from {parent} to {state}")
