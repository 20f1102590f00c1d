"""Working in a thread, for as long as the answer is wanted."""

import asyncio
import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Generic, TypeVar, cast

from numba.core import event

from clew.core.errors import Stopped
from clew.core.limits import CANCELLED, CLOCK

Answer = TypeVar("Answer")

NAME = "clew-job"  # Of its thread.
LONGEST_SECONDS = 60  # For all that one request does, but compiling.
POLL_SECONDS = 0.25

# Counts the functions that are being compiled for the work in this context.
COMPILING: ContextVar[ctypes.c_int | None] = ContextVar("compiling", default=None)


class _Counting(event.Listener):  # type: ignore[misc]
    """Numba sends this event only when its cache has no machine code."""

    def on_start(self, _: object) -> None:
        if (count := COMPILING.get()) is not None:
            count.value += 1

    def on_end(self, _: object) -> None:
        if (count := COMPILING.get()) is not None:
            count.value -= 1


event.register("numba:compile", _Counting())


class Job(Generic[Answer]):
    """Work that is cancelled ends at its next look at the time, or at `cancelled`."""

    def __init__(self, work: Callable[["Job[Answer]"], Answer]) -> None:
        self.cancelled = threading.Event()
        self.compiling = ctypes.c_int()  # Work that is done elsewhere puts its own count here.
        self._outcome: Future[Answer] = Future()
        self._outcome.set_running_or_notify_cancel()
        threading.Thread(target=self._run, args=[work], name=NAME, daemon=True).start()

    @property
    def is_compiling(self) -> bool:
        return self.compiling.value > 0

    async def answer(self, unwanted: asyncio.Future[object]) -> Answer:
        """Raises `Stopped` if the answer becomes unwanted or takes too long."""
        done, spent = asyncio.wrap_future(self._outcome), 0.0
        either = [cast("asyncio.Future[object]", done), unwanted]
        while not (done.done() or unwanted.done() or spent > LONGEST_SECONDS):
            before = CLOCK.now()
            await asyncio.wait(either, timeout=POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            spent += 0 if self.is_compiling else CLOCK.now() - before
        if done.done():
            return done.result()
        done.cancel()
        self.cancelled.set()
        raise Stopped(f"gave up after {LONGEST_SECONDS} seconds")

    def _run(self, work: Callable[["Job[Answer]"], Answer]) -> None:
        CANCELLED.set(self.cancelled)
        COMPILING.set(self.compiling)
        try:
            self._outcome.set_result(work(self))
        except Exception as error:
            self._outcome.set_exception(error)
