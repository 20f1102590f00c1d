"""SIGTERM and SIGHUP, taken as Ctrl-C is, so that files are put in order before the end."""

import math
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

ENDING = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
GRACE = 2.0  # Seconds. `timeout` and a closing terminal send their signal twice.


class Terminated(KeyboardInterrupt):
    pass


@contextmanager
def unwinding() -> Iterator[None]:
    """Within this, a signal that would kill the process raises `Terminated`, and kills it after.

    A signal that the program handles or ignores, as under `nohup`, is left alone.
    """
    received, latest = 0, -math.inf

    def handle(number: int, _: object) -> None:
        nonlocal received, latest
        if monotonic() > latest + GRACE:
            received, latest = number, monotonic()
            raise Terminated

    taken = []
    try:
        with suppress(ValueError):  # Only the main thread may handle signals.
            for number in ENDING:
                if signal.getsignal(number) is signal.SIG_DFL:
                    signal.signal(number, handle)
                    taken.append(number)
        yield
    except Terminated as error:
        for note in getattr(error, "__notes__", ()) if received else ():
            print(note, file=sys.stderr)  # No traceback will show it.
        raise
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received)
