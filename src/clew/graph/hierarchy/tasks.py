"""Long jobs in short steps, on several threads.

A task is a generator that yields every few milliseconds. Whoever runs it checks the limits then,
and may leave it and come back.
"""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar, cast

T = TypeVar("T")
Task = Generator[float | None, None, T]  # It yields the share that is done, when that has changed.

BUDGET = 2**21  # Edges that a kernel reads in one call.


def finished(task: Task[T]) -> T:
    try:
        while True:
            next(task)
    except StopIteration as end:
        return cast(T, end.value)


def spans(count: int, length: int) -> Iterator[tuple[int, int]]:
    return pairwise([*range(0, count, length), count])


class Threads:
    """They begin when they are first needed, and end with this object."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(max(count - 1, 1))

    def share(self, count: int, work: Callable[[int, int, int], int], least: int) -> Task[None]:
        """Cover `range(count)` by calls of `work(thread, begin, end)`, which say how far they got.

        Fewer than `least` items are not worth waking a thread for.
        """
        left = [(0, count)] * (count > 0)
        while left:
            left.sort(key=lambda part: part[1] - part[0])
            while len(left) < self.count and left[-1][1] - left[-1][0] >= 2 * least:
                begin, end = left.pop()
                left[:0] = (begin, (begin + end) // 2), ((begin + end) // 2, end)
            others = [self._pool.submit(work, *job) for job in _numbered(left)[1:]]
            reached = [work(0, *left[0]), *(other.result() for other in others)]
            left = [(at, end) for at, (_, end) in zip(reached, left, strict=True) if at < end]
            yield None


def _numbered(parts: list[tuple[int, int]]) -> list[tuple[int, int, int]]:
    return [(thread, *part) for thread, part in enumerate(parts)]
