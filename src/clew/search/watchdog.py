"""Ending a rule in Python that is still running well after the time limit.

Limits are checked between calls of the rules, which is no help if one never returns.
"""

import ctypes
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from clew.core.errors import Stopped
from clew.core.limits import Limits
from clew.core.user_code import OWN_FOLDER, is_library

PATIENCE = 0.5  # Seconds for which one call must run on. One that is cut short may be half done.

_watched: dict[object, tuple[int, Limits]] = {}
_lock = threading.Lock()
_thread: threading.Thread | None = None


class _Overdue(BaseException):
    """No `except Exception` in the rules can catch it."""


@contextmanager
def watching(limits: Limits) -> Iterator[None]:
    global _thread
    key = object()
    try:
        with _lock:
            _watched[key] = threading.get_ident(), limits
            if _thread is None or not _thread.is_alive():  # A fork leaves it behind.
                _thread = threading.Thread(target=_watch, name="clew-watchdog", daemon=True)
                _thread.start()
        try:
            yield
        finally:
            with _lock:
                del _watched[key]
    except _Overdue:
        _watched.pop(key, None)
        raise Stopped("the time limit was reached") from None


def _watch() -> None:
    global _thread
    last: dict[object, FrameType | None] = {}
    while True:
        time.sleep(PATIENCE)
        with _lock:
            if not _watched:
                _thread = None
                return
            late = {key: thread for key, (thread, limits) in _watched.items() if not limits.left()}
            calls = {key: _rule_running_on(thread) for key, thread in late.items()}
            for thread in {
                late[key] for key, call in calls.items() if call and call is last.get(key)
            }:
                raised = ctypes.c_ulong(thread), ctypes.py_object(_Overdue)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(*raised)
            last = calls


def _rule_running_on(thread: int) -> FrameType | None:
    """The outermost frame of the user's that clew has called."""
    frame, rule, called = sys._current_frames().get(thread), None, None  # noqa: SLF001
    while frame:
        file = frame.f_code.co_filename
        if file.startswith(OWN_FOLDER):
            rule = called or rule
        elif not is_library(file):
            called = frame
        frame = frame.f_back
    return rule
