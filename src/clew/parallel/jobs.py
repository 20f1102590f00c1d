"""One job, as a worker does it."""

from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from clew.errors import InputError
from clew.parallel.identity import behavior_of
from clew.parallel.spans import UNSTEADY, Span, Way, levels_of, listed
from clew.protocols import Move
from clew.search.depth_first import EVERY, ONE
from clew.search.engine import Engine, engine_for
from clew.search.limits import CLOCK, Limits, Meter, OverBudget
from clew.search.result import Stats
from clew.search.rules import Cursor, explaining_misuse
from clew.search.watchdog import watching
from clew.value_digest import marks_of

FIRST_BUDGET = 16  # Nobody knows how slow the rules are, so jobs start short.
GROWTH = 64
BATCH_STEPS = 32_768  # A job gives back its solutions once they have this many moves in all.


@dataclass
class Brief:
    """What all the jobs of a search have in common."""

    problem: object
    aim: str  # "any", "all" or "count".
    max_states: int | None
    behavior: str | None  # That of the original, until this copy has been checked against it.


class Job(NamedTuple):
    span: Span
    budget: int  # Nodes.
    seconds: float  # How long the next job of this span should take.
    limits: Limits


class Outcome(NamedTuple):
    count: int  # type: ignore[assignment]
    ways: tuple[Way, ...]
    rest: Span | None
    next_budget: int
    stats: Stats


def work(brief: Brief, job: Job) -> Outcome:
    engine = engine_for(brief.problem, Meter(job.limits.left(), None, brief.max_states), None)
    engine.meter.enclosing = job.limits
    with explaining_misuse(), watching(job.limits):
        behavior = brief.behavior  # Read once, as another thread may clear it.
        if behavior and behavior_of(engine.cursor) != behavior:
            raise InputError(f"the rules act otherwise on a worker; {UNSTEADY}")
        brief.behavior = None
        outcome = engine.attempt(partial(_search, engine, engine.cursor, brief, job))
        engine.check_restored()
        return outcome


def _search(engine: Engine, cursor: Cursor, brief: Brief, job: Job) -> Outcome:
    meter, span = engine.meter, job.span
    began = CLOCK.now()
    engine.cursor = replace(cursor, moves=partial(listed, cursor))
    walker = engine.walker(ONE if brief.aim == "any" else EVERY)
    if marks_of(levels := levels_of(cursor, span.way)) != span.marks:
        raise InputError(UNSTEADY)
    walker.follow(span.choices(levels), span.fruitful)
    seeking = CLOCK.now() - began

    def here() -> Way:
        return (*span.way[: span.floor], *walker.untried()[span.floor :])

    meter.budget, ways, steps, rest = job.budget, list[Way](), 0, None
    try:
        if brief.aim == "count":
            walker.count()
        else:
            with closing(walker.goals()) as goals:
                for _ in goals:
                    ways.append(here())
                    steps += len(ways[-1]) + 1
                    if steps >= BATCH_STEPS:
                        meter.budget = 0
                    if brief.aim == "any":
                        break
    except OverBudget:
        levels = levels_of(cursor, way := here())
        widths, fruitful = tuple(map(len, levels)), min(walker.fruitful, len(way))
        rest = Span(way, span.floor, widths, marks_of(levels), fruitful)
        if not _are_alike(rest.choices(levels), [*map(tuple, walker.ahead())]):
            raise InputError(UNSTEADY) from None
    count, stats = meter.solutions or len(ways), meter.stats()
    # A deep span is slow to get back to, so its jobs are longer.
    pace = stats.expanded * max(job.seconds, 20 * seeking) / max(stats.seconds, 1e-6)
    budget = min(max(int(pace), 1), GROWTH * job.budget)
    if not count and stats.generated > stats.expanded + len(span.way):
        # It met states twice, and no goal. The next job will have forgotten these dead ends, and
        # would find them over and over unless it could outlast them.
        budget = max(budget, min(2 * job.budget, 2 * meter.max_states))
    return Outcome(count, tuple(ways), rest, budget, stats)


def _are_alike(ours: list[tuple[Move, ...]], theirs: list[tuple[Move, ...]]) -> bool:
    with suppress(ValueError):  # Arrays cannot say.
        if ours == theirs:
            return True
    return marks_of(ours) == marks_of(theirs)
