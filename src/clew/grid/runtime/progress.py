"""The slots of a `progress` array, from which a paused kernel takes up its work again."""

EXPANDED = 0
GENERATED = 1
SEEDED = 2  # Sources put in the open list so far. At 0, the search begins afresh.
LOGGED = 3  # Events in the buffer.
CELL = 4  # The target that was met; then the next cell of the path to read out, or 0 at its end.
LENGTH = 5  # That target's distance, by jump point search.
HEADING = 6  # Of the leg that is being read out.
SPAN = 7  # The steps left in that leg.
HEAD, TAIL = 8, 9  # Where a first-in, first-out queue or a stream is read and written.
BACKTRACKS = 10
LEG = 11  # Of a polyline that is being walked.
SLOTS = 12
