"""A setting of the whole interpreter, changed for as long as any thread needs it to be."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class ProcessSetting(Generic[Value]):
    """Inside `with`, it is `changed(usual)`. If the user sets it meanwhile, their value stays."""

    def __init__(
        self,
        read: Callable[[], Value],
        write: Callable[[Value], None],
        changed: Callable[[Value], Value],
    ) -> None:
        self._read, self._write, self._changed = read, write, changed
        self._lock = threading.RLock()  # A generator may be collected while it is held.
        self._users = 0
        self._usual = read()

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._usual = self._read()
                self._write(self._changed(self._usual))

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users and self._read() == self._changed(self._usual):
                self._write(self._usual)
