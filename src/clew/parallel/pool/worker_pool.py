"""Running functions of one subject on any executor. The subject travels once to each worker."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from concurrent.futures import BrokenExecutor, CancelledError, Future
from time import monotonic
from typing import Any, Self, TypeVar

from clew.core.errors import InputError, whole_number
from clew.core.limits import CLOCK, Limits
from clew.parallel.pool.messages import (
    Call,
    Failure,
    PayloadMissing,
    SharedPayload,
    WorkerRequest,
    perform,
)

Value = TypeVar("Value")

POLL_SECONDS = 0.05  # Seconds between looks at the clock.
RECOUNT_SECONDS = 2.0  # Seconds between counts of a cluster's workers, which come and go.
GRACE = 0.5  # Seconds after a time limit for workers to hand in what they have.
SILENCE = 30.0  # Seconds after which a scheduler that does not answer is given up.
MOST_LOSSES = 3  # Of one task's worker. Beyond that, it is the task that kills them.
MOST_THREADS = 256
GONE = "the scheduler no longer answers"


class Task:
    __slots__ = ("call", "future", "is_done", "losses", "value")

    def __init__(self, call: Call) -> None:
        self.call = call
        self.future: Future[object] = Future()
        self.is_done, self.losses = False, 0
        self.value: Any = None


class WorkerPool:
    """With no executor, a task is done as it is started."""

    def __init__(self, executor: Any, subject: object, is_shared: bool = True) -> None:
        """Threads each get a copy of the subject, unless it `is_shared`."""
        if isinstance(executor, type):
            raise InputError(f"executor is a class; give one such as {executor.__name__}(2)")
        self._client = executor if hasattr(executor, "get_executor") else None
        self._executor = self._client.get_executor(pure=False) if self._client else executor
        if executor is not None and not callable(getattr(self._executor, "submit", None)):
            raise InputError(
                "executor must be a concurrent.futures.Executor or a Dask client, "
                f"not {executor!r:.40}"
            )
        self._subject = subject
        self._payload = None if executor is None else SharedPayload(subject, is_shared)
        self._running: set[Task] = set()
        self.width = getattr(executor, "_max_workers", None) or os.cpu_count() or 1
        self._next_count = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancel_all()

    @property
    def is_cluster(self) -> bool:
        return self._client is not None

    @property
    def room(self) -> int:
        """The tasks to keep under way: one for each worker, and one that waits for it.

        Dask deals tasks out ahead, and unevenly, so there more must wait.
        """
        self._count_workers()
        return (4 if self._client else 2) * self.width if self._payload else 1

    def chunks(self, count: int, largest: int) -> list[slice]:
        """So many items, cut small enough that every worker gets several chunks."""
        size = min(count // (2 * self.room) + 1, largest)
        return [slice(first, first + size) for first in range(0, count, size)]

    def start(self, function: Callable[..., object], *arguments: object) -> Task:
        """Begin `function(subject, *arguments)`. A worker must be able to import the function."""
        task = Task((function, arguments))
        if self._payload:
            self._send(task, with_subject=False)
            self._running.add(task)
        else:
            self._do(task)
        return task

    def wait(self) -> None:
        """Until some task is done, but only for a moment. A task's exception is raised here."""
        self._count_workers()
        futures.wait([task.future for task in self._running], POLL_SECONDS, futures.FIRST_COMPLETED)
        for task in [task for task in self._running if task.future.done()]:
            self._collect(task)

    def in_order(
        self,
        function: Callable[..., Value],
        items: Iterable[object],
        limits: Limits | None = None,
        finish: bool = False,
    ) -> Iterator[Value]:
        """`function(subject, item)` for each item, reading only a little ahead.

        The time limit raises `Stopped`. A function that keeps the limit itself can `finish`
        instead: once the workers are overdue, the rest is done without them.
        """
        ahead: deque[Task] = deque()

        def oldest() -> Any:
            while not ahead[0].is_done:
                if limits and not finish:
                    limits.check_time()
                if limits and CLOCK.now() > limits.deadline + GRACE:
                    self._take_over()
                self.wait()
            return ahead.popleft().value

        with self:
            for item in items:
                ahead.append(self.start(function, item))
                while len(ahead) >= self.room:
                    yield oldest()
            while ahead:
                yield oldest()

    def _do(self, task: Task) -> None:
        function, arguments = task.call
        task.value, task.is_done = function(self._subject, *arguments), True

    def _cancel_all(self) -> None:
        for task in self._running:
            task.future.cancel()
        if self._payload:
            self._payload.withdraw()
        self._payload = self._client = None

    def _take_over(self) -> None:
        self._cancel_all()
        while self._running:
            self._do(self._running.pop())

    def _count_workers(self) -> None:
        """It is also what shows that a scheduler has hung."""
        if self._client and monotonic() > self._next_count:
            try:
                self.width = max(sum(self._client.nthreads(callback_timeout=SILENCE).values()), 1)
            except (OSError, AttributeError, CancelledError) as error:  # By how far it has closed.
                raise BrokenExecutor(GONE) from error
            self._next_count = monotonic() + RECOUNT_SECONDS

    def _send(self, task: Task, with_subject: bool) -> None:
        assert self._payload
        request = WorkerRequest(
            self._payload.key, self._payload.packed if with_subject else None, task.call
        )
        if self._client and self._client.status != "running":
            raise BrokenExecutor(GONE)
        task.future = self._executor.submit(perform, request)

    def _collect(self, task: Task) -> None:
        try:
            value = task.future.result()
        except BrokenExecutor:
            if (losses := task.losses + 1) > MOST_LOSSES:
                raise
            task.losses, value = losses, PayloadMissing()
        except Exception as error:  # A task's own comes as a value, so this is the executor's.
            is_gone = self._client and self._client.status != "running"
            raise BrokenExecutor(GONE if is_gone else f"a job was lost: {error!s:.300}") from error
        if isinstance(value, PayloadMissing):
            self._send(task, with_subject=True)
        elif isinstance(value, Failure):
            value.raise_again()
        else:
            task.value, task.is_done = value, True
            self._running.remove(task)


def thread_count(threads: int, executor: Any) -> int:
    if whole_number("threads", threads, 1) > 1 and executor is not None:
        raise InputError("give threads or an executor, not both")
    return min(int(threads), MOST_THREADS)
