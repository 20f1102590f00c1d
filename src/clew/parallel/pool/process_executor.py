"""A pool of processes that outlives the death of one, and does not outlive its owner.

Each has a pipe of its own. `ProcessPoolExecutor` has one for all, on which it waits for ever if a
process is killed half way through an answer.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from threading import Event, Lock, Thread, get_ident
from typing import Any, TypeVar

Answer = TypeVar("Answer")

SPAWNING = multiprocessing.get_context("spawn")  # A fork would copy other threads' locks.
POLL_SECONDS = 0.05


class Processes(ThreadPoolExecutor):
    """Each thread passes its calls on to a process. A call that raises there ends that process."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._workers: dict[int, Worker] = {}  # By thread.
        self._lock, self._is_open = Lock(), True

    def submit(self, function: Callable[..., Any], /, *args: Any, **named: Any) -> Future[Any]:
        return super().submit(self._pass_on, partial(function, *args, **named))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """At once: what is still running is no longer wanted."""
        with self._lock:
            self._is_open = False
        for worker in self._workers.values():
            worker.process.kill()
        super().shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.close()

    def _pass_on(self, call: Callable[[], Any]) -> Any:
        with self._lock:
            worker = self._workers.get(get_ident())
            if not self._is_open:
                return None
            if worker is None or worker.pipe.closed:
                worker = self._workers[get_ident()] = Worker()
        return worker.call(call)


class Worker:
    """One process, which makes the calls that it is sent, one at a time.

    It begins with `prepare`, which may hold what can only be inherited, such as shared memory.
    """

    def __init__(self, prepare: Callable[[], None] | None = None) -> None:
        self.pipe, theirs = SPAWNING.Pipe()
        self.process = SPAWNING.Process(target=_serve, args=(theirs, prepare))
        with theirs:
            self.process.start()

    def call(self, work: Callable[[], Answer], cancelled: Event | None = None) -> Answer:
        """Raises `BrokenExecutor` if the process ends, as it does once `cancelled` is set."""
        try:
            self.pipe.send(work)
            while cancelled and not self.pipe.poll(POLL_SECONDS):
                if cancelled.is_set() or not self.process.is_alive():
                    raise EOFError  # A child of its own may be holding the pipe open.
            answer: Answer = self.pipe.recv()
        except (EOFError, OSError):
            if cancelled:
                self.process.kill()
            self.close()
            raise BrokenExecutor(f"a process ended with status {self.process.exitcode}") from None
        return answer

    def close(self) -> None:
        self.pipe.close()
        self.process.join()


def _serve(pipe: Connection, prepare: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the owner to deal with.
    os.dup2(2, 1)  # What a puzzle prints must stay out of the answers.
    Thread(target=_follow_owner, daemon=True).start()
    if prepare:
        prepare()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(pipe.recv()())


def _follow_owner() -> None:
    if owner := multiprocessing.parent_process():
        owner.join()
        os._exit(1)
