"""What passes between a pool and its workers: the subject, a call, and the call's exception."""

import os
import pickle
import threading
import traceback
from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from typing import NoReturn, TypeVar

from clew.core.errors import InputError, RemoteTraceback
from clew.core.user_code import users_frames

SUBJECTS_KEPT = 4  # By each thread of a worker.

_local_payloads: dict[
    bytes, "SharedPayload"
] = {}  # A worker in the caller's own process needs no pickle.
_kept = threading.local()

Call = tuple[Callable[..., object], tuple[object, ...]]  # A function, and all but the subject.
Value = TypeVar("Value")


class SharedPayload:
    def __init__(self, subject: object, is_shared: bool) -> None:
        self.key = os.urandom(16)
        self._is_shared = is_shared
        self._subject = subject if is_shared else _sendable(deepcopy, subject)
        _local_payloads[self.key] = self

    def opened(self) -> object:
        return self._subject if self._is_shared else deepcopy(self._subject)

    @cached_property
    def packed(self) -> bytes:
        from clew.parallel.pool.pickling import pack  # Threads never need it.

        return bytes(_sendable(pack, self._subject))

    def withdraw(self) -> None:
        _local_payloads.pop(self.key, None)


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


class WorkerRequest:
    """No tuple, as Dask would look inside one for tasks of its own."""

    def __init__(self, key: bytes, packed: bytes | None, call: Call) -> None:
        self.key, self.packed, self.call = key, packed, call


class PayloadMissing:
    """The answer of a worker that has yet to be sent the subject."""


class Failure:
    """An exception, made to survive the journey whatever its class."""

    def __init__(self, error: Exception) -> None:
        self._error: Exception | bytes = error
        self._words = "".join(traceback.format_exception_only(error)).strip()
        self._frames = traceback.format_list(users_frames(error))

    def __getstate__(self) -> dict[str, object]:
        from clew.parallel.pool.pickling import pack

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
        raise error from RemoteTraceback("".join(self._frames))


def perform(request: WorkerRequest) -> object:
    """On a worker."""
    kept: dict[bytes, object] = vars(_kept).setdefault("subjects", {})
    try:
        if request.key in kept:
            subject = kept.pop(request.key)  # An exception may leave it in any state.
        elif payload := _local_payloads.get(request.key):
            subject = payload.opened()
        elif request.packed:
            subject = _unpacked(request.packed)
        else:
            return PayloadMissing()
        function, arguments = request.call
        value = function(subject, *arguments)
    except Exception as error:
        return Failure(error)
    except SystemExit as end:  # It would stop a cluster's workers, one after another.
        return Failure(RuntimeError(f"sys.exit({end.code!r})").with_traceback(end.__traceback__))
    kept[request.key] = subject
    if len(kept) > SUBJECTS_KEPT:
        del kept[next(iter(kept))]
    return value
