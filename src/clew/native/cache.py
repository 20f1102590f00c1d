"""The disk cache of kernels' machine code.

Numba's own notices a change to only one source file. It also numbers a function's variants in an
index, so two processes that compile at once can leave one variant under the other's name. Here each
variant is one file, which begins with the fingerprint of its source, and is replaced whole.
"""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType

import numba
from numba.core.base import BaseContext
from numba.core.caching import FunctionCache, NullCache
from numba.core.codegen import Codegen
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.core.typing import Signature

from clew.core.errors import InputError
from clew.core.files import replacing
from clew.core.limits import compile_hooks
from clew.native.constants import constants_of, is_compiled_from_source, spelled


class KernelCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Signature, context: BaseContext) -> CompileResult | None:
        # Numba would now load its whole compiler, which finished machine code does not need.
        rtsys.initialize(context)
        # The file may be missing, and a damaged one can raise anything.
        with suppress(Exception), self._file(signature, context.codegen()).open("rb") as file:
            if file.readline().rstrip() == fingerprint(self._py_func):
                return self._impl.rebuild(context, pickle.load(file))
        context.refresh()
        for hook in compile_hooks:
            hook("")
        return None

    def save_overload(self, signature: Signature, compiled: CompileResult) -> None:
        if not self._impl.check_cachable(compiled):
            return
        # A full disk costs the next process a compilation, and no more.
        with suppress(OSError, InputError):
            self._impl.locator.ensure_cache_path()
            with replacing(self._file(signature, compiled.codegen)) as file:
                file.write(fingerprint(self._py_func) + b"\n" + dumps(self._impl.reduce(compiled)))

    def _file(self, signature: Signature, codegen: Codegen) -> Path:
        """Code with bounds checks lies beside that without, and neither is taken for the other."""
        tools = sys.implementation.cache_tag, numba.__version__, codegen.magic_tuple()
        variant = repr((signature, tools, numba.config.BOUNDSCHECK))
        name = f"{Path(inspect.getfile(self._py_func)).stem}.{self._py_func.__name__}"
        return Path(self.cache_path, f"{name}.{_digest(variant.encode())[:16].decode()}.nbc")


class NoCache(NullCache):  # type: ignore[misc]
    def load_overload(self, signature: Signature, context: BaseContext) -> None:
        for hook in compile_hooks:
            hook("No folder is writable, so every run does this; name one in NUMBA_CACHE_DIR.")


def cache_for(function: Callable[..., object]) -> FunctionCache | NullCache:
    try:
        return KernelCache(function)
    except RuntimeError:  # It found no folder to write to.
        return NoCache()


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
