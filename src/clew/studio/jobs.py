"""Working in a thread that can be ended, even inside a user's rule that never returns."""

import asyncio
import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

from clew.errors import Stopped
from clew.search.limits import CLOCK

Answer = TypeVar("Answer")

NAME = "clew-job"  # Of its thread.
LONGEST_SECONDS = 60  # For all that one request does, but compiling.
GLANCE_SECONDS = 0.1


class Cancelled(BaseException):
    """Raised in a job as Ctrl-C is in a program, which every search is built to survive."""


class Job(Generic[Answer]):
    def __init__(self, work: Callable[[], Answer]) -> None:
        self._outcome: Future[Answer] = Future()
        self._outcome.set_running_or_notify_cancel()
        self._thread = threading.Thread(target=self._run, args=[work], name=NAME, daemon=True)
        self._is_working = False  # Outside the work, nothing would catch `Cancelled`.
        self._thread.start()

    async def answer(self, unwanted: asyncio.Future[Any]) -> Answer:
        """Raises `Stopped` if the answer becomes unwanted or takes too long."""
        done, deadline = asyncio.wrap_future(self._outcome), CLOCK.now() + LONGEST_SECONDS
        while not (done.done() or unwanted.done() or CLOCK.now() > deadline):
            await asyncio.wait([done, unwanted], timeout=1, return_when=asyncio.FIRST_COMPLETED)
        if done.done():
            return done.result()
        done.cancel()
        threading.Thread(target=self._end, daemon=True).start()
        raise Stopped(f"gave up after {LONGEST_SECONDS} seconds")

    def _run(self, work: Callable[[], Answer]) -> None:
        try:
            try:
                self._is_working = True
                answer = work()
            finally:
                self._is_working = False
        except Exception as error:
            self._outcome.set_exception(error)
        except BaseException as error:  # A rule's sys.exit() must not end the server.
            self._outcome.set_exception(Stopped(f"the work was ended by {error!r}"))
        else:
            self._outcome.set_result(answer)

    def _end(self) -> None:
        """Again and again, as a rule may swallow exceptions. The compiler is left to finish."""
        thread, cancelled = ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(Cancelled)
        while self._thread.is_alive():
            if not CLOCK.is_paused and self._is_working:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, cancelled)
            self._thread.join(GLANCE_SECONDS)
