"""Many queries on one map, shared among threads or an executor's workers."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, overload

import numpy as np

from clew.errors import InputError, Stopped
from clew.grid import jump_search, planner
from clew.grid.express import GAVE_UP, MAX_NODES, attempt
from clew.grid.planner import Plan
from clew.grid.results import result_of
from clew.grid.searches import Job, Route
from clew.grid.terrain import Chart, Terrain
from clew.grid.workspace import Workspace
from clew.native.bits import wide
from clew.native.kernel import kernel
from clew.native.radix_queue import Queue
from clew.native.records import Array, records
from clew.parallel.crew import Crew
from clew.search.limits import CLOCK, Limits
from clew.search.result import Result, Stats, Status

SHARE = 256  # The most queries that a thread takes at a time.
BLOCK_CELLS = 2**20  # Paths are packed into blocks of up to this many positions.
SHORTEST_ROOM = 2**14  # With less left in its block, a thread starts another.

UNANSWERED, UNREACHABLE = 0, -1  # In place of a block's number.


class Answer:
    """A result in brief. Its path is `blocks[block][first:stop]`."""

    block: int
    first: int
    stop: int
    length: int
    expanded: int
    generated: int
    seconds: float  # An equal share of the kernel call that answered it.


class Results(Sequence[Result]):
    """The results of a batch, in the order of its queries. Each is built when it is asked for."""

    def __init__(
        self,
        answers: Array,
        blocks: dict[int, Array],
        whole: dict[int, Result],
        terrain: Terrain,
        ends: tuple[Array, Array],
    ) -> None:
        self._answers, self._blocks, self._whole = answers, blocks, whole
        self._unit, self._size = terrain.ground.cheapest, terrain.size
        self._ends, self._width = ends, terrain.width

    def __len__(self) -> int:
        return len(self._answers)

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        index = range(len(self))[index]
        if index in self._whole:
            return self._whole[index]
        block, first, stop, length, expanded, generated, seconds = self._answers.item(index)
        stats = Stats(expanded, generated, 0, seconds)
        if block in (UNANSWERED, UNREACHABLE):
            status = Status.STOPPED if block == UNANSWERED else Status.NONE
            start, goal = (cells.item(index) for cells in self._ends)
            return result_of(status, stats, None, self._size, asked=(start, [goal], self._width))
        cost = length / jump_search.STRAIGHT * self._unit
        return result_of(
            Status.FOUND, stats, Route(self._blocks[block][first:stop], cost), self._size
        )

    def __repr__(self) -> str:
        return f"<{len(self)} results>"


class Batch:
    """Jump point searches are so short that they must run back to back in a kernel, or threads
    would queue for the GIL. Other queries, and any that the kernel gives up, are answered singly.
    """

    def __init__(
        self, terrain: Terrain, plan: Plan, limits: Limits, starts: Array, goals: Array
    ) -> None:
        self._terrain, self._plan, self._limits = terrain, plan, limits
        self._starts, self._goals = starts, goals
        self._answers = records(Answer, len(starts))
        self._blocks: dict[int, Array] = {}
        self._whole: dict[int, Result] = {}

    def run(self, spaces: list[Workspace]) -> Results:
        """Answer the queries on as many threads as there are workspaces."""
        count = len(self._starts)
        share = max(min(SHARE, count // (16 * len(spaces))), 1)
        shares = iter([range(at, min(at + share, count)) for at in range(0, count, share)])
        if len(spaces) == 1:
            self._work(spaces[0], shares)
        else:
            with ThreadPoolExecutor(len(spaces)) as pool:
                try:
                    workers = [pool.submit(self._work, space, shares) for space in spaces]
                    while wait(workers, timeout=0.05).not_done:  # A bare wait may miss Ctrl-C.
                        pass
                finally:
                    self._limits.deadline = -math.inf  # After Ctrl-C, this calls the workers off.
            for worker in workers:
                worker.result()
        ends = self._starts, self._goals
        return Results(self._answers, self._blocks, self._whole, self._terrain, ends)

    def _work(self, space: Workspace, shares: Iterator[range]) -> None:
        in_kernel = self._plan.method == "jps" and not self._plan.nearest
        block = room = 0
        with suppress(Stopped):
            for share in shares:
                query = share.start
                while query < share.stop:
                    self._limits.check_time()
                    gave_up = True
                    if in_kernel:
                        if room < SHORTEST_ROOM:
                            block = query + 1
                            room = min(BLOCK_CELLS, SHORTEST_ROOM * len(self._starts))
                            self._blocks[block] = np.empty((room, 2), np.int32)
                        done, room, gave_up = self._jump(
                            space, slice(query, share.stop), block, room
                        )
                        query += done
                    if gave_up:
                        self._answer_singly(space, query)
                        query += 1

    def _jump(self, space: Workspace, part: slice, block: int, room: int) -> tuple[int, int, bool]:
        chart = self._terrain.chart_with_jumps(self._limits)
        starts, goals, answers = self._starts[part], self._goals[part], self._answers[part]
        answers["block"][self._terrain.regions.apart(starts, goals)] = UNREACHABLE
        stamp = space.stamp_nodes(len(starts))
        began = CLOCK.now()
        done, room, gave_up = _answer_in_turn(
            *(chart, space.nodes, stamp, space.queue, space.progress, starts, goals),
            *(min(self._limits.max_nodes, MAX_NODES), answers, block, self._blocks[block], room),
        )
        answers["seconds"][:done] = (CLOCK.now() - began) / max(done, 1)
        return done, room, gave_up

    def _answer_singly(self, space: Workspace, query: int) -> None:
        before = self._limits.seconds()
        job = Job(self._terrain, space, self._limits, None)
        result = planner.answer(
            job, self._plan, self._starts.item(query), [self._goals.item(query)]
        )
        result.stats = result.stats._replace(seconds=result.stats.seconds - before)
        self._whole[query] = result


def paired(starts: Array, goals: Array) -> tuple[Array, Array]:
    """A single start or goal serves for all the queries."""
    if len(starts) != len(goals) and 1 not in (len(starts), len(goals)):
        raise InputError(
            f"there are {len(starts)} starts but {len(goals)} goals; "
            "give a goal for each start, or one for all"
        )
    starts, goals = np.broadcast_arrays(starts, goals)
    return starts.copy(), goals.copy()


def shared_out(
    executor: Any, answer: Callable[..., Any], starts: Array, goals: Array, limits: Limits
) -> list[Result]:
    """`answer(starts, goals)`, a chunk at a time."""
    crew, results = Crew(executor, answer), list[Result]()
    chunks = ((starts[part], goals[part]) for part in crew.chunks(len(starts), SHARE))
    with suppress(Stopped):
        for chunk in crew.in_order(_answer_chunk, chunks, limits):
            results += chunk
    return results + [Result(Status.STOPPED, Stats()) for _ in range(len(starts) - len(results))]


def _answer_chunk(answer: Callable[..., Any], ends: tuple[Array, Array]) -> list[Result]:
    return [*answer(*ends)]


@kernel
def _answer_in_turn(
    chart: Chart,
    nodes: Array,
    first_stamp: int,
    queue: Queue,
    progress: Array,
    starts: Array,
    goals: Array,
    max_nodes: int,
    answers: Array,
    block: int,
    trail: Array,
    room: int,
) -> tuple[int, int, bool]:
    """Returns how many queries are done, the room left, and whether it gave up on the next."""
    budget = MAX_NODES
    for query in range(len(starts)):
        if budget <= 0:
            return query, room, False
        answer = answers[query]
        if answer.block == UNREACHABLE:
            continue
        start, stamp = starts[query : query + 1], first_stamp + query
        first, answer.length, answer.expanded, answer.generated = attempt(
            chart, nodes, stamp, queue, progress, start, goals[query], max_nodes, trail, room
        )
        if first == GAVE_UP:
            return query, room, True
        answer.block, answer.first, answer.stop = block, first, room
        room = first
        budget -= wide(answer.expanded)
    return len(starts), room, False
