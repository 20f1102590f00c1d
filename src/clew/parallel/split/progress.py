"""The state of a split search. It is only ever replaced, so it can be saved at any time."""

from typing import NamedTuple

from clew.parallel.split.dfs_range import DfsRange, MoveIndices
from clew.parallel.split.worker import BATCH_STEPS, FIRST_BUDGET, Outcome


class Entry(NamedTuple):
    """Solutions that wait for their turn to be given over, and the span that follows them."""

    ways: tuple[MoveIndices, ...]
    span: DfsRange | None
    budget: int = FIRST_BUDGET

    def is_full(self) -> bool:
        return bool(self.ways) and len(self.ways) * (len(self.ways[-1]) + 1) >= BATCH_STEPS


class SearchProgress(NamedTuple):
    entries: tuple[Entry, ...] = (Entry((), DfsRange()),)
    solutions: int = 0  # Counted, or given over.
    nodes: int = 0
    written: tuple[int, ...] = ()  # What the output file then held, if there is one.

    def share_done(self) -> float:
        return max(1 - sum(entry.span.share() for entry in self.entries if entry.span), 0.0)

    def after(self, span: DfsRange, outcome: Outcome, is_counting: bool) -> "SearchProgress":
        index = self._index(span)
        entry = Entry(self.entries[index].ways + outcome.ways, outcome.rest, outcome.next_budget)
        return self._with(index, entry)._replace(
            solutions=self.solutions + outcome.count * is_counting,
            nodes=self.nodes + outcome.stats.expanded,
        )

    def split(self, span: DfsRange, level: int) -> "SearchProgress":
        entry = self.entries[index := self._index(span)]
        first, later = span.split(level)
        return self._with(index, entry._replace(span=first), Entry((), later, entry.budget))

    def given(self, count: int) -> "SearchProgress":
        """With the first solutions gone to the caller."""
        first = self.entries[0]
        progress = self._with(0, first._replace(ways=first.ways[count:]))
        return progress._replace(solutions=self.solutions + count)

    def _index(self, span: DfsRange) -> int:
        return next(index for index, entry in enumerate(self.entries) if entry.span is span)

    def _with(self, index: int, *entries: Entry) -> "SearchProgress":
        live = (entry for entry in entries if entry.ways or entry.span)
        return self._replace(entries=(*self.entries[:index], *live, *self.entries[index + 1 :]))
