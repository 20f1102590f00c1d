"""What one file is to show, and the kinds of subject that there are."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from clew.core.errors import InputError
from clew.core.result import Result
from clew.core.scene import Scene
from clew.core.trace.trace import Trace
from clew.draw.compose.sample_states import check_solves

PAPERS = {"a4": (595.276, 841.89), "letter": (612.0, 792.0)}  # In points.


class Entry(NamedTuple):
    subject: Any
    result: Result | None

    def answered(self) -> "Entry":
        """With the subject's own answer, if it has one and no result was given."""
        if self.result is None and (answer := hook_of(self.subject, "__clew_answer__")):
            return Entry(self.subject, answer())
        return self


class SaveRequest(NamedTuple):
    entries: list[Entry]
    is_list: bool  # Of subjects. Otherwise the entries are results for one subject.
    title: str = ""
    paper: str = "a4"
    per_page: int | None = None
    trace: Trace | None = None  # Of a search that ended in no result, or in many.

    def refuse_per_page(self, what: str) -> None:
        if self.per_page not in (None, 1):
            raise InputError(f"several to a page is for a book of puzzles, not for {what}")


def trace_to_play(drawing: SaveRequest) -> Trace | None:
    subject, result = drawing.entries[-1]
    if isinstance(subject, Trace):
        return subject
    own = hook_of(subject, "trace") if result is None else result.trace  # A maze has its carving.
    return drawing.trace or own


def is_problem(subject: Any) -> bool:
    return callable(getattr(subject, "moves", None))


def is_board(subject: Any) -> bool:
    """Whether it draws itself and its result, as a map, a maze or a Sudoku does."""
    return callable(getattr(subject, "scene", None)) and not is_problem(subject)


def hook_of(subject: Any, name: str) -> Any:
    """A board's `_answer`, `_caption`, `_text` or `trace`. A problem's own may mean anything."""
    return getattr(subject, name, None) if is_board(subject) else None


def is_subject(subject: Any) -> bool:
    if isinstance(subject, type):
        return False
    return isinstance(subject, Scene | Trace) or is_problem(subject) or is_board(subject)


def entries_of(subject: Any, result: Any, most: int) -> list[Entry]:
    """Each subject with its result. No more than one over `most` are read from an iterator."""
    is_many = result is not None and not isinstance(result, Result)
    results = _listed(result, most) if is_many else [result]
    if is_subject(subject):
        entries = [Entry(subject, each) for each in results or [None]]
    else:
        subjects = _listed(subject, most)
        if not subjects:
            raise InputError("the list is empty, so there is nothing to save")
        if result is not None and len(results) != len(subjects):
            raise InputError(
                f"a list of {len(subjects)} needs a list of as many results, not {len(results)}"
            )
        entries = [*map(Entry, subjects, results if result is not None else [None] * len(subjects))]
    for entry in entries:
        _check(*entry)
    return entries


def _listed(things: Any, most: int) -> list[Any]:
    is_list = isinstance(things, Iterable) and not isinstance(things, str | bytes | Mapping)
    return [*islice(things, most + 1)] if is_list and not is_subject(things) else [things]


def _check(subject: Any, result: Any) -> None:
    if isinstance(subject, Result):
        raise InputError("a result is drawn on what it solves: save(grid, path, result=result)")
    if isinstance(subject, Mapping):
        raise InputError(
            "a graph is drawn by a path through it; save clew.graph_problem(graph, start, goal) "
            "with its result, or draw the whole graph with networkx"
        )
    if isinstance(subject, type):
        raise InputError(f"{subject.__name__} is a class; save an instance of it")
    if not is_subject(subject):
        raise InputError(
            f"cannot draw {subject!r:.60}; save takes a grid, a maze, a Sudoku, a problem, "
            "a scene, a trace, or a list of them"
        )
    if result is not None and not isinstance(result, Result):
        raise InputError(f"result must be a clew.Result or a list of them, not {result!r:.60}")
    if result is not None and isinstance(subject, Scene | Trace):
        raise InputError(f"a {type(subject).__name__} is drawn as it is; leave out result")
    if result is not None and is_problem(subject):
        check_solves(result, subject)
