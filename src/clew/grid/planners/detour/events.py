"""The trace events of the detour planner."""

from clew.core.trace.events import DEDUCE, ENTER, PRUNE
from clew.grid.runtime.trace_buffer import EventTemplates
from clew.search import tracer

EVENTS = EventTemplates()
GUESSES = EVENTS.add(DEDUCE, "the straight line passes {state}")
STARTS = EVENTS.add(*tracer.STARTS)
ADVANCES = EVENTS.add(ENTER, "follows the line to {state}")
BLOCKED = EVENTS.add(PRUNE, "an obstacle forbids the step to {state}")
TRACES = EVENTS.add(DEDUCE, "traces the obstacle past {state}")
MEETS = EVENTS.add(DEDUCE, "the trace meets the line again at {state}")
FAILS = EVENTS.add(DEDUCE, "the trace never meets the line again, so the goal is out of reach")
SKIRTS = EVENTS.add(ENTER, "follows that trace, to {state}")
ERASES = EVENTS.add(ENTER, "is back at {state}, and erases the loop")
REVIEWS = EVENTS.add(ENTER, "looks for shortcuts from {state}")
STRAIGHTENS = EVENTS.add(ENTER, "goes straight to {state}, at cost {cost}")
ARRIVES = EVENTS.add(*tracer.ARRIVES)
