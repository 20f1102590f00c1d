"""Many queries on one map, shared among threads or an executor's workers."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, overload

import numpy as np

from clew.core.errors import InputError, Stopped
from clew.core.limits import CLOCK, Limits
from clew.core.result import Result
from clew.core.status import Stats, Status
from clew.grid.planners import jump_point_search
from clew.grid.query import dispatch
from clew.grid.query.fast_path import GAVE_UP, MAX_NODES, attempt
from clew.grid.query.result import result_of
from clew.grid.runtime.context import Choice, Context, Route
from clew.grid.runtime.query_record import UNANSWERED, UNREACHABLE, QueryRecord
from clew.grid.runtime.workspace import Node, Workspace
from clew.grid.tables.graph import Graph
from clew.grid.tables.move_tables import MoveTables
from clew.native.arrays import Int32s, Ints, Records
from clew.native.bits import as_int64
from clew.native.kernel import kernel
from clew.native.radix_heap import RadixHeap
from clew.native.records import records
from clew.parallel.pool.worker_pool import WorkerPool

if TYPE_CHECKING:
    from clew.grid.prepared.preparation import Preparation

SHARE = 256  # The most queries that a thread takes at a time.
BLOCK_CELLS = 2**20  # Paths are packed into blocks of up to this many positions.
SHORTEST_ROOM = 2**14  # With less left in its block, a thread starts another.

Pairs = tuple[Ints, Ints]  # Starts and goals.
Answerer = Callable[[Pairs], Sequence[Result]]


class Results(Sequence[Result]):
    """The results of a batch, in the order of its queries. Each is built when it is asked for."""

    def __init__(self, batch: "BatchRunner") -> None:
        self._answers, self._blocks, self._whole = batch.answers, batch.blocks, batch.whole
        self._size = batch.tables.size
        self._endpoints, self._width = (batch.starts, batch.goals), batch.tables.width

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
        block, first, stop, cost, expanded, generated, seconds = self._answers.item(index)
        stats = Stats(expanded, generated, 0, seconds)
        if block in (UNANSWERED, UNREACHABLE):
            status = Status.STOPPED if block == UNANSWERED else Status.NONE
            start, goal = (cells.item(index) for cells in self._endpoints)
            return result_of(status, stats, None, self._size, asked=(start, [goal], self._width))
        return result_of(
            Status.FOUND, stats, Route(self._blocks[block][first:stop], cost), self._size
        )

    def __repr__(self) -> str:
        return f"<{len(self)} results>"


class BatchRunner:
    """Jump point searches and prepared ones are so short that they must run back to back in a
    kernel, or threads would queue for the GIL. The rest are answered singly.
    """

    def __init__(
        self,
        tables: MoveTables,
        choice: Choice,
        limits: Limits,
        pairs: Pairs,
        prepared: "Preparation | None",
    ) -> None:
        self.tables, self._choice, self._limits, self._prepared = tables, choice, limits, prepared
        self.starts, self.goals = pairs
        self.answers = records(QueryRecord, len(self.starts))
        self.blocks: dict[int, Int32s] = {}
        self.whole: dict[int, Result] = {}

    def run(self, spaces: list[Workspace]) -> Results:
        """Answer the queries on as many threads as there are workspaces."""
        shares = shares_of(len(self.starts), len(spaces))
        on_threads([partial(self._work, space, shares) for space in spaces], self._limits)
        return Results(self)

    def _work(self, space: Workspace, shares: Iterator[range]) -> None:
        in_kernel = self._prepared or (self._choice.method == "jps" and not self._choice.nearest)
        run = partial(self._climb, self._prepared) if self._prepared else partial(self._jump, space)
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
                            room = min(BLOCK_CELLS, SHORTEST_ROOM * len(self.starts))
                            self.blocks[block] = np.empty((room, 2), np.int32)
                        done, room, gave_up = run(slice(query, share.stop), block, room)
                        query += done
                    if gave_up:
                        self._answer_singly(space, query)
                        query += 1

    def _jump(self, space: Workspace, part: slice, block: int, room: int) -> tuple[int, int, bool]:
        graph = self.tables.graph_with_jumps(self._limits)
        starts, goals, answers = self.starts[part], self.goals[part], self.answers[part]
        answers["block"][self.tables.components.apart(starts, goals)] = UNREACHABLE
        stamp = space.stamp_nodes(len(starts))
        began = CLOCK.now()
        done, room, gave_up = _answer_many(
            *(graph, space.nodes, stamp, space.open_list, space.progress, starts, goals),
            *(min(self._limits.max_nodes, MAX_NODES), answers, block, self.blocks[block], room),
        )
        answers["seconds"][:done] = (CLOCK.now() - began) / max(done, 1)
        answers["cost"][:done] /= jump_point_search.STRAIGHT
        answers["cost"][:done] *= self.tables.cost_map.cheapest
        return done, room, gave_up

    def _climb(
        self, prepared: "Preparation", part: slice, block: int, room: int
    ) -> tuple[int, int, bool]:
        pairs, answers = (self.starts[part], self.goals[part]), self.answers[part]
        began, most = CLOCK.now(), self._limits.max_nodes
        done, room, gave_up = prepared.many(*pairs, most, answers, block, self.blocks[block], room)
        answers["seconds"][:done] = (CLOCK.now() - began) / max(done, 1)
        return done, room, gave_up

    def _answer_singly(self, space: Workspace, query: int) -> None:
        before = self._limits.seconds()
        space.progress.fill(0)
        context = Context(self.tables, space, self._limits, None)
        result = dispatch.answer(
            context, self._choice, self.starts.item(query), [self.goals.item(query)]
        )
        result.stats = result.stats._replace(seconds=result.stats.seconds - before)
        self.whole[query] = result


def shares_of(count: int, threads: int) -> Iterator[range]:
    """The queries in runs, which threads take as they are free."""
    share = max(min(SHARE, count // (16 * threads)), 1)
    return iter([range(at, min(at + share, count)) for at in range(0, count, share)])


def on_threads(jobs: Sequence[Callable[[], None]], limits: Limits) -> None:
    """Run each job on a thread of its own, or a single one on this thread."""
    if len(jobs) == 1:
        jobs[0]()
        return
    with ThreadPoolExecutor(len(jobs)) as pool:
        try:
            workers = [*map(pool.submit, jobs)]
            while wait(workers, timeout=0.05).not_done:  # A bare wait may miss Ctrl-C.
                pass
        finally:
            limits.deadline = -math.inf  # After Ctrl-C, this calls the workers off.
    for worker in workers:
        worker.result()


def paired(starts: Ints, goals: Ints) -> Pairs:
    """A single start or goal serves for all the queries."""
    if len(starts) != len(goals) and 1 not in (len(starts), len(goals)):
        raise InputError(
            f"there are {len(starts)} starts but {len(goals)} goals; "
            "give a goal for each start, or one for all"
        )
    starts, goals = np.broadcast_arrays(starts, goals)
    return starts.copy(), goals.copy()


def shared_out(executor: object, answer: Answerer, pairs: Pairs, limits: Limits) -> list[Result]:
    """Answer the queries on an executor, a chunk at a time."""
    starts, goals = pairs
    pool, results = WorkerPool(executor, answer), list[Result]()
    chunks = ((starts[part], goals[part]) for part in pool.chunks(len(starts), SHARE))
    with suppress(Stopped):
        for chunk in pool.in_order(_answer_chunk, chunks, limits):
            results += chunk
    return results + [Result(Status.STOPPED, Stats()) for _ in range(len(starts) - len(results))]


def _answer_chunk(answer: Answerer, endpoints: Pairs) -> list[Result]:
    return [*answer(endpoints)]


@kernel
def _answer_many(
    graph: Graph,
    nodes: Records[Node],
    first_stamp: int,
    open_list: RadixHeap,
    progress: Ints,
    starts: Ints,
    goals: Ints,
    max_nodes: int,
    answers: Records[QueryRecord],
    block: int,
    out: Int32s,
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
        first, answer.cost, answer.expanded, answer.generated = attempt(
            graph, nodes, stamp, open_list, progress, start, goals[query], max_nodes, out, room
        )
        if first == GAVE_UP:
            return query, room, True
        answer.block, answer.first, answer.stop = block, first, room
        room = first
        budget -= as_int64(answer.expanded)
    return len(starts), room, False
