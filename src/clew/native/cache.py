"""The disk cache of kernels' machine code.

Numba's own notices a change to only one source file. It also numbers a function's variants in an
index, so two processes that compile at once can leave one variant under the other's name. Here each
variant is one file, which begins with the fingerprint of its source, and is replaced whole.
"""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import FunctionType

import numba
from numba.core.base import BaseContext
from numba.core.caching import (
    CompileResultCacheImpl,
    InTreeCacheLocator,
    NullCache,
    UserProvidedCacheLocator,
)
from numba.core.codegen import Codegen
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.core.typing import Signature

from clew.core.errors import InputError
from clew.core.files import replacing
from clew.core.limits import compile_hooks
from clew.native.constants import constants_of, is_compiled_from_source, spelled

NOWHERE_TO_WRITE = "No folder is writable, so every run does this; name one in NUMBA_CACHE_DIR."


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: FunctionType) -> None:
        self._function, self._source = function, Path(inspect.getfile(function))
        usual = UserProvidedCacheLocator if numba.config.CACHE_DIR else InTreeCacheLocator
        # It is read even if it cannot be written to, as when root filled it for an image.
        self._usual_folder = Path(usual(function, str(self._source)).get_cache_path())

    def load_overload(self, signature: Signature, context: BaseContext) -> CompileResult | None:
        # Numba would now load its whole compiler, which finished machine code does not need.
        rtsys.initialize(context)
        name = self._file_name(signature, context.codegen())
        for folder in self._folders():
            # The file may be missing, and a damaged one can raise anything.
            with suppress(Exception), (folder / name).open("rb") as file:
                if file.readline().rstrip() == fingerprint(self._function):
                    return CompileResult._rebuild(context, *pickle.load(file))  # noqa: SLF001
        context.refresh()
        for hook in compile_hooks:
            hook("" if self._writer else NOWHERE_TO_WRITE)
        return None

    def save_overload(self, signature: Signature, compiled: CompileResult) -> None:
        if not (self._writer and self._writer.check_cachable(compiled)):
            return
        # A full disk costs the next process a compilation, and no more.
        with suppress(OSError, InputError):
            self._writer.locator.ensure_cache_path()
            folder = Path(self._writer.locator.get_cache_path())
            with replacing(folder / self._file_name(signature, compiled.codegen)) as file:
                code = dumps(self._writer.reduce(compiled))
                file.write(fingerprint(self._function) + b"\n" + code)

    @cached_property
    def _writer(self) -> CompileResultCacheImpl | None:
        try:
            return CompileResultCacheImpl(self._function)
        except RuntimeError:  # It found no folder to write to.
            return None

    def _folders(self) -> Iterator[Path]:
        yield self._usual_folder
        if self._writer:
            yield Path(self._writer.locator.get_cache_path())

    def _file_name(self, signature: Signature, codegen: Codegen) -> str:
        """Code with bounds checks lies beside that without, and neither is taken for the other."""
        tools = sys.implementation.cache_tag, numba.__version__, codegen.magic_tuple()
        variant = _digest(repr((signature, tools, numba.config.BOUNDSCHECK)).encode())
        return f"{self._source.stem}.{self._function.__name__}.{variant[:16].decode()}.nbc"


def require_writable() -> None:
    try:
        CompileResultCacheImpl(require_writable)
    except RuntimeError:
        raise InputError(
            "no folder for machine code is writable; name one in NUMBA_CACHE_DIR"
        ) from None


def fingerprint(function: FunctionType) -> bytes:
    """A digest of all the source and constants that a function's machine code depends on."""
    constants = constants_of({function.__name__: function})
    files = {Path(__file__).with_name("kernel.py")} | {
        Path(each.__code__.co_filename)
        for each in constants.values()
        if isinstance(each, FunctionType) and is_compiled_from_source(each)
    }
    words = repr([(name, *spelled(value)) for name, value in constants.items()]).encode()
    sources = (file.read_bytes() for file in files if file.is_file())
    return _digest(b"".join([words, *sorted(sources)]))


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
