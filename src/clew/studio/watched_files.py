"""Noticing that any of some files has changed."""

import secrets
import threading
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


class WatchedFiles:
    def __init__(self, first: Path) -> None:
        self._checksums = {first.absolute(): _checksum(first)}
        self._edition = secrets.token_hex(8)
        self._lock = threading.Lock()

    def edition(self) -> str:
        """A name that is new after each change."""
        with self._lock:
            checksums = {file: _checksum(file) for file in self._checksums}
            if checksums != self._checksums:
                self._checksums, self._edition = checksums, secrets.token_hex(8)
            return self._edition

    def add(self, files: Iterable[str], began: float) -> None:
        """They were read after the time `began`, so one written since then may have changed."""
        with self._lock:
            for file in {Path(each).absolute() for each in files} - self._checksums.keys():
                self._checksums[file] = _checksum(file)
                with suppress(OSError):
                    if began <= file.stat().st_mtime <= time.time():
                        self._edition = secrets.token_hex(8)


def _checksum(file: Path) -> int | None:
    """Of the content, as a file's time may be too coarse to tell two edits apart."""
    try:
        return zlib.crc32(file.read_bytes())
    except OSError:
        return None
