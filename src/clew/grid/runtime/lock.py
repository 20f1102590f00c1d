"""A readers-writer lock, by which any number of queries share a map and an edit has it alone.

Kernels check no bounds, so one that read a half-repaired table could do anything. Each thread has a
lock of its own to read under, and an edit takes them all. So a query pays for one uncontended lock,
which `with` releases whenever Ctrl-C comes.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from threading import RLock, get_ident

from clew.core.errors import InputError


class ReadWriteLock:
    def __init__(self) -> None:
        self._readers: dict[int, RLock] = {}  # By thread.
        self._writer = RLock()
        self._is_wanted = False  # By a writer, whom a busy reader would otherwise starve.
        self._turnstile = RLock()  # A waiting reader holds it, so a busy writer cannot starve it.

    def reading(self) -> AbstractContextManager[object]:
        """For a `with` statement, which may be nested."""
        own = self._readers.get(get_ident())
        if own is None or (self._is_wanted and not _is_owned(own)):
            with self._writer if _is_owned(self._writer) else self._turnstile, self._writer:
                return self._readers.setdefault(get_ident(), RLock())
        return own

    def write(self, work: Callable[[], None]) -> None:
        """Call a function, once the other threads have stopped reading. It may read too."""
        own = self._readers.get(get_ident())
        if own is not None and _is_owned(own):
            raise InputError("the grid was edited from within one of its own queries; do it after")
        with self._turnstile:
            pass
        with self._writer:
            if len(self._readers) == (own is not None):
                return work()
            try:
                self._is_wanted = True
                with ExitStack() as held:
                    for reader in self._readers.values():
                        if reader is not own:
                            held.enter_context(reader)
                    return work()
            finally:
                self._is_wanted = False


def _is_owned(lock: RLock) -> bool:
    """By this thread. `threading.Condition` asks in the same way."""
    return lock._is_owned()  # type: ignore[attr-defined, no-any-return]  # noqa: SLF001
