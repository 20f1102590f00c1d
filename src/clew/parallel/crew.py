"""Running functions of one subject on any executor. The subject travels once to each worker."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from concurrent.futures import BrokenExecutor, Future
from time import monotonic
from typing import Any, Self, TypeVar

from clew.errors import InputError, whole_number
from clew.parallel.errands import Errand, Failure, Missing, Parcel, perform
from clew.search.limits import Limits

Value = TypeVar("Value")

GLANCE = 0.05  # Seconds between looks at the clock.
CENSUS = 2.0  # Seconds between counts of a cluster's workers, which come and go.
MOST_LOSSES = 3  # Of one task's worker. Beyond that, it is the task that kills them.


class Task:
    __slots__ = ("call", "future", "is_done", "losses", "value")

    def __init__(self, call: tuple[Any, ...]) -> None:
        self.call = call
        self.future: Future[Any] = Future()
        self.is_done, self.losses = False, 0
        self.value: Any = None


class Crew:
    """With no executor, a task is done as it is started."""

    def __init__(self, executor: Any, subject: Any, is_shared: bool = True) -> None:
        """Threads each get a copy of the subject, unless it `is_shared`."""
        self._client = executor if hasattr(executor, "get_executor") else None
        self._executor = self._client.get_executor(pure=False) if self._client else executor
        if executor is not None and not callable(getattr(self._executor, "submit", None)):
            raise InputError(
                "executor must be a concurrent.futures.Executor or a Dask client, "
                f"not {executor!r:.40}"
            )
        self._subject = subject
        self._parcel = None if executor is None else Parcel(subject, is_shared)
        self._running: set[Task] = set()
        self._width = getattr(executor, "_max_workers", None) or os.cpu_count() or 1
        self._next_census = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for task in self._running:
            task.future.cancel()
        if self._parcel:
            self._parcel.withdraw()

    @property
    def room(self) -> int:
        """The tasks to keep under way: one for each worker, and one that waits for it."""
        if self._client and monotonic() > self._next_census:
            self._next_census = monotonic() + CENSUS
            try:
                self._width = max(sum(self._client.nthreads().values()), 1)
            except OSError as error:
                raise BrokenExecutor("the scheduler no longer answers") from error
        return 2 * self._width if self._parcel else 1

    def start(self, function: Callable[..., Any], *arguments: Any) -> Task:
        """Begin `function(subject, *arguments)`. A worker must be able to import the function."""
        task = Task((function, *arguments))
        if self._parcel:
            self._send(task, with_subject=False)
            self._running.add(task)
        else:
            task.value, task.is_done = function(self._subject, *arguments), True
        return task

    def wait(self) -> None:
        """Until some task is done, but only for a moment. A task's exception is raised here."""
        futures.wait([task.future for task in self._running], GLANCE, futures.FIRST_COMPLETED)
        for task in [task for task in self._running if task.future.done()]:
            self._collect(task)

    def in_order(
        self, function: Callable[..., Value], items: Iterable[Any], limits: Limits | None = None
    ) -> Iterator[Value]:
        """`function(subject, item)` for each item, reading only a little ahead."""
        ahead: deque[Task] = deque()

        def oldest() -> Any:
            while not ahead[0].is_done:
                if limits:
                    limits.check_time()
                self.wait()
            return ahead.popleft().value

        with self:
            for item in items:
                ahead.append(self.start(function, item))
                while len(ahead) >= self.room:
                    yield oldest()
            while ahead:
                yield oldest()

    def _send(self, task: Task, with_subject: bool) -> None:
        assert self._parcel
        errand = Errand(self._parcel.key, self._parcel.packed if with_subject else None, task.call)
        task.future = self._executor.submit(perform, errand)

    def _collect(self, task: Task) -> None:
        try:
            value = task.future.result()
        except BrokenExecutor:
            if (losses := task.losses + 1) > MOST_LOSSES:
                raise
            task.losses, value = losses, Missing()
        except Exception as error:  # A task's own comes as a value, so this is the executor's.
            raise BrokenExecutor(f"a job was lost: {error!r:.300}") from error
        if isinstance(value, Missing):
            self._send(task, with_subject=True)
        elif isinstance(value, Failure):
            value.raise_again()
        else:
            task.value, task.is_done = value, True
            self._running.remove(task)


def thread_count(threads: Any, executor: Any) -> int:
    if whole_number("threads", threads, 1) > 1 and executor is not None:
        raise InputError("give threads or an executor, not both")
    return int(threads)
