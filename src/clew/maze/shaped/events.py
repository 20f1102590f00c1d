"""Moving the events that kernels log to a trace, whose nodes are the cells of a tiling."""

from collections.abc import Sequence

import numpy as np

from clew.core.tiling import Tiling
from clew.core.trace.events import NOTHING, EventLog, Events


def record(
    log: EventLog, tiling: Tiling, templates: Sequence[tuple[int, str]], events: Events
) -> None:
    """An event's `phrase` indexes the templates. One that is no step is its own parent."""
    is_step = events["node"] != events["parent"]
    words = log.numbers(tiling.geometry.moves.values())
    headings = tiling.headings(events["parent"], events["node"])
    events["move"] = words[np.where(is_step, headings, NOTHING)]
    events["parent"][~is_step] = NOTHING
    events["kind"] = np.array([kind for kind, _ in templates])[events["phrase"]]
    events["phrase"] = log.numbers(phrase for _, phrase in templates)[events["phrase"]]
    log.extend(events)
