"""The trace events of an any-angle search."""

from clew.core.trace.events import ENTER, REACH
from clew.grid.runtime.trace_buffer import EventTemplates
from clew.search import tracer

EVENTS = EventTemplates()
STARTS = EVENTS.add(REACH, "starts from {state}")
EXPANDS_SOURCE = EVENTS.add(ENTER, "looks round from {state}")
EXPANDS_CORNER = EVENTS.add(ENTER, "looks past the top-left corner of {state}")
SEES_CORNER = EVENTS.add(REACH, "sees the top-left corner of {state}, at cost {cost}")
SEES_TARGET = EVENTS.add(REACH, "sees {state}, at cost {cost}")
ENTERS_TARGET = EVENTS.add(ENTER, "goes straight to {state}")
ARRIVES = EVENTS.add(*tracer.ARRIVES)
