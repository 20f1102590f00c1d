"""What passes between a crew and its workers: the subject, a call, and the call's exception."""

import os
import pickle
import threading
import traceback
from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from typing import NoReturn, TypeVar

from clew.errors import InputError, OnWorker
from clew.user_code import users_frames

SUBJECTS_KEPT = 4  # By each thread of a worker.

_at_home: dict[bytes, "Parcel"] = {}  # A worker in the caller's own process needs no pickle.
_kept = threading.local()

Call = tuple[Callable[..., object], tuple[object, ...]]  # A function, and all but the subject.
Value = TypeVar("Value")


class Parcel:
    def __init__(self, subject: object, is_shared: bool) -> None:
        self.key = os.urandom(16)
        self._is_shared = is_shared
        self._subject = subject if is_shared else _sendable(deepcopy, subject)
        _at_home[self.key] = self

    def opened(self) -> object:
        return self._subject if self._is_shared else deepcopy(self._subject)

    @cached_property
    def packed(self) -> bytes:
        from clew.parallel.packing import pack  # Threads never need it.

        return bytes(_sendable(pack, self._subject))

    def withdraw(self) -> None:
        _at_home.pop(self.key, None)


def _sendable(copy: Callable[[object], Value], subject: object) -> Value:
    try:
        return copy(subject)
    except (TypeError, pickle.PicklingError, RecursionError) as error:
        raise InputError(f"the problem cannot be copied to a worker: {error}") from error


def _unpacked(packed: bytes) -> object:
    try:
        return pickle.loads(packed)
    except ImportError as error:
        raise InputError(
            f"a worker cannot load the problem: {error}. Install that package on every worker"
        ) from None


class Errand:
    """No tuple, as Dask would look inside one for tasks of its own."""

    def __init__(self, key: bytes, packed: bytes | None, call: Call) -> None:
        self.key, self.packed, self.call = key, packed, call


class Missing:
    """The answer of a worker that has yet to be sent the subject."""


class Failure:
    """An exception, made to survive the journey whatever its class."""

    def __init__(self, error: Exception) -> None:
        self._error: Exception | bytes = error
        self._words = "".join(traceback.format_exception_only(error)).strip()
        self._frames = traceback.format_list(users_frames(error))

    def __getstate__(self) -> dict[str, object]:
        from clew.parallel.packing import pack

        try:
            return vars(self) | {"_error": pack(self._error)}
        except Exception:  # An exception may hold anything.
            return vars(self) | {"_error": b""}

    def raise_again(self) -> NoReturn:
        if isinstance(self._error, Exception):
            raise self._error
        try:
            error = pickle.loads(self._error)
        except Exception:
            error = RuntimeError(self._words)
        raise error from OnWorker("".join(self._frames))


def perform(errand: Errand) -> object:
    """On a worker."""
    kept: dict[bytes, object] = vars(_kept).setdefault("subjects", {})
    try:
        if errand.key in kept:
            subject = kept.pop(errand.key)  # An exception may leave it in any state.
        elif parcel := _at_home.get(errand.key):
            subject = parcel.opened()
        elif errand.packed:
            subject = _unpacked(errand.packed)
        else:
            return Missing()
        function, arguments = errand.call
        value = function(subject, *arguments)
    except Exception as error:
        return Failure(error)
    except SystemExit as end:  # It would stop a cluster's workers, one after another.
        return Failure(RuntimeError(f"sys.exit({end.code!r})").with_traceback(end.__traceback__))
    kept[errand.key] = subject
    if len(kept) > SUBJECTS_KEPT:
        del kept[next(iter(kept))]
    return value
