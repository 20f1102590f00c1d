"""A pool of processes that outlives the death of one, and does not outlive its owner."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from threading import Thread
from typing import Any


class Processes(Executor):
    def __init__(self, count: int) -> None:
        self._max_workers = count
        self._pool = self._new_pool()

    def submit(self, function: Callable[..., Any], /, *args: Any, **named: Any) -> Future[Any]:
        try:
            return self._pool.submit(function, *args, **named)
        except BrokenExecutor:
            self.shutdown()
            self._pool = self._new_pool()
            return self._pool.submit(function, *args, **named)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """At once: what is still running is no longer wanted."""
        for process in [*(self._pool._processes or {}).values()]:
            process.kill()
        self._pool.shutdown(wait)

    def _new_pool(self) -> ProcessPoolExecutor:
        # A fork would copy the locks that other threads hold.
        return ProcessPoolExecutor(self._max_workers, multiprocessing.get_context("spawn"), _begin)


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the owner to deal with.
    os.dup2(2, 1)  # What a puzzle prints must stay out of the answers.
    Thread(target=_follow_owner, daemon=True).start()


def _follow_owner() -> None:
    if owner := multiprocessing.parent_process():
        owner.join()
        os._exit(1)
