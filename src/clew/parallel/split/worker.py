"""One job, as a worker does it."""

from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from clew.core.errors import InputError
from clew.core.limits import CLOCK, Limits, Meter, OverBudget
from clew.core.protocols import Move
from clew.core.status import Stats
from clew.core.value_digest import checksums_of
from clew.parallel.split.dfs_range import MOVES_DIFFER, DfsRange, MoveIndices, levels_of, listed
from clew.parallel.split.problem_fingerprint import behavior_of
from clew.search.algorithms.dfs import EVERY, ONE
from clew.search.engine import Engine, engine_for
from clew.search.problem.interfaces import Cursor, explaining_misuse
from clew.search.watchdog import watching

FIRST_BUDGET = 16  # Nobody knows how slow the rules are, so jobs start short.
GROWTH = 64
BATCH_STEPS = 32_768  # A job gives back its solutions once they have this many moves in all.


@dataclass
class SearchSpec:
    """What all the jobs of a search have in common."""

    problem: object
    aim: str  # "any", "all" or "count".
    max_states: int | None
    behavior: str | None  # That of the original, until this copy has been checked against it.


class SubtreeJob(NamedTuple):
    span: DfsRange
    budget: int  # Nodes.
    seconds: float  # How long the next job of this span should take.
    limits: Limits


class Outcome(NamedTuple):
    count: int  # type: ignore[assignment]
    ways: tuple[MoveIndices, ...]
    rest: DfsRange | None
    next_budget: int
    stats: Stats


def work(spec: SearchSpec, job: SubtreeJob) -> Outcome:
    engine = engine_for(spec.problem, Meter(job.limits.left(), None, spec.max_states), None)
    engine.meter.enclosing = job.limits
    with explaining_misuse(), watching(job.limits):
        behavior = spec.behavior  # Read once, as another thread may clear it.
        if behavior and behavior_of(engine.cursor) != behavior:
            raise InputError(f"the rules act otherwise on a worker; {MOVES_DIFFER}")
        spec.behavior = None
        outcome = engine.attempt(partial(_search, engine, engine.cursor, spec, job))
        engine.check_restored()
        return outcome


def _search(engine: Engine, cursor: Cursor, spec: SearchSpec, job: SubtreeJob) -> Outcome:
    meter, span = engine.meter, job.span
    began = CLOCK.now()
    engine.cursor = replace(cursor, moves=partial(listed, cursor))
    dfs = engine.depth_first(ONE if spec.aim == "any" else EVERY)
    if checksums_of(levels := levels_of(cursor, span.way)) != span.marks:
        raise InputError(MOVES_DIFFER)
    dfs.follow(span.choices(levels), span.fruitful)
    seeking = CLOCK.now() - began

    def here() -> MoveIndices:
        return (*span.way[: span.floor], *dfs.untried()[span.floor :])

    meter.budget, ways, steps, rest = job.budget, list[MoveIndices](), 0, None
    try:
        if spec.aim == "count":
            dfs.count()
        else:
            with closing(dfs.goals()) as goals:
                for _ in goals:
                    ways.append(here())
                    steps += len(ways[-1]) + 1
                    if steps >= BATCH_STEPS:
                        meter.budget = 0
                    if spec.aim == "any":
                        break
    except OverBudget:
        paused = CLOCK.now()
        levels = levels_of(cursor, way := here())
        widths, fruitful = tuple(map(len, levels)), min(dfs.fruitful, len(way))
        rest = DfsRange(way, span.floor, widths, checksums_of(levels), fruitful)
        if not _are_alike(rest.choices(levels), [*map(tuple, dfs.ahead())]):
            raise InputError(MOVES_DIFFER) from None
        seeking += CLOCK.now() - paused
    count, stats = meter.solutions or len(ways), meter.stats()
    # A deep span is slow to leave and to get back to, so its jobs are longer.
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
    return checksums_of(ours) == checksums_of(theirs)
