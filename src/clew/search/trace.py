"""A record of a search, which can be read at any event, in any order."""

import re
from collections.abc import Iterator
from operator import index as as_index
from typing import NamedTuple, Self

import numpy as np

from clew.errors import InputError, whole_number
from clew.files import FilePath
from clew.scene import Scene
from clew.search import trace_file
from clew.search.events import BACK, ENTER, GOAL, KINDS, NOTHING, REACH, Log

_BLANK = re.compile(r"\{(state|parent|move|cost)\}")


class Event(NamedTuple):
    """One step of a search. States and moves appear by their labels."""

    kind: str  # reach, enter, back, prune, deduce or goal
    state: str | None
    parent: str | None
    move: str | None
    cost: float  # Of the path so far.
    text: str


class Moment(NamedTuple):
    """Where a search stood just after one event. States appear by their labels."""

    event: Event
    path: list[str]  # From the start to where it stands.
    frontier: list[str]  # Reached and not yet entered.
    visited: list[str]  # Entered and not backed out of.
    abandoned: list[str]  # Backed out of.
    scene: Scene | None


class Trace:
    """The events of a search. Pass one as `trace=` to have it filled, or pass `True`.

    `trace[i]` is an event, and `trace.at(i)` the whole search just after it. Events past
    `max_events` are dropped, and `truncated` says so; the search itself goes on.
    """

    def __init__(self, max_events: int = 1_000_000) -> None:
        self._log = Log(whole_number("max_events", max_events, 0))
        self._entries: list[tuple[int, int]] = []

    @property
    def truncated(self) -> bool:
        return self._log.truncated

    @property
    def method(self) -> str:
        """The algorithm that ran."""
        return self._log.method

    def __len__(self) -> int:
        return len(self._log)

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Event]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Event:
        log = self._log
        kind, node, parent, move, phrase, cost = log.events[as_index(index)].item()
        facts = {
            "state": None if node == NOTHING else log.label(node),
            "parent": None if parent == NOTHING else log.label(parent),
            "move": None if move == NOTHING else log.words[move],
            "cost": f"{cost:.10g}",
        }
        text = _BLANK.sub(lambda blank: facts[blank[1]] or "", log.words[phrase])
        return Event(KINDS[kind], facts["state"], facts["parent"], facts["move"], cost, text)

    def steps(self) -> Iterator[str]:
        """The search in words, a sentence for each thing done and all that was ruled out first."""
        clauses = []
        for event in self:
            clauses.append(event.text)
            if event.kind != "prune":
                yield "; ".join(clauses)
                clauses = []
        if clauses:
            yield "; ".join(clauses)

    def at(self, index: int) -> Moment:
        """The state of the search just after event `index`."""
        index = range(len(self))[index]
        log = self._log
        events = log.events[index::-1]
        events = events[np.isin(events["kind"], (REACH, ENTER, BACK))]
        nodes, latest = np.unique(events["node"], return_index=True)
        frontier, visited, abandoned = (
            [log.label(node) for node in nodes[events["kind"][latest] == kind].tolist()]
            for kind in (REACH, ENTER, BACK)
        )
        path = self._path_at(index)
        scene = log.board or (log.scene_of(path[-1]) if path else None)
        return Moment(self[index], [*map(log.label, path)], frontier, visited, abandoned, scene)

    def _path_at(self, index: int) -> list[int]:
        events = self._log.events
        if len(self._entries) != len(events):
            self._entries = self._link_entries()
        path = []
        entry = self._entries[index][0]
        while entry != NOTHING:
            path.append(int(events["node"][entry]))
            entry = self._entries[entry][1]
        return path[::-1]

    def _link_entries(self) -> list[tuple[int, int]]:
        """For each event, those that entered the node then stood on, and its node's parent."""
        entry_of: dict[int, int] = {}
        links = []
        for index, (kind, node, parent, *_) in enumerate(self._log.events.tolist()):
            above = entry_of.get(parent, NOTHING)
            if kind == ENTER:
                entry_of[node] = index
            standing = entry_of.get(node, NOTHING) if kind in (ENTER, GOAL) else above
            links.append((standing, above))
        return links

    def save(self, path: FilePath) -> None:
        """Write the trace as versioned JSON, which opens without the code that made it."""
        trace_file.write(self._log, path)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a saved trace."""
        trace = cls()
        trace._log = trace_file.read(path)
        return trace

    def __repr__(self) -> str:
        return f"<Trace of {len(self)} events{', truncated' if self.truncated else ''}>"


def trace_for(option: object) -> Trace | None:
    """The trace that a verb's `trace=` argument asks it to fill."""
    if isinstance(option, Trace):
        return option
    if option is None or isinstance(option, bool | np.bool_):
        return Trace() if option else None
    raise InputError(f"trace must be True, False or a clew.Trace, not {option!r}")


def restart(trace: Trace, method: str, board: Scene | None = None) -> Log:
    """Empty a trace for a new search, and give the log to record it in."""
    trace._log = Log(trace._log.max_events, method, board)
    trace._entries = []
    return trace._log
