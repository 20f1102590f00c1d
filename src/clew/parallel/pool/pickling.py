"""Pickles that carry the user's own code, which a worker may be unable to import."""

import marshal
import sys
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from io import BytesIO
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from clew.core.user_code import is_library, is_users

CACHED = type(cache(id))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> object:
        if isinstance(value, CodeType):  # Cloudpickle would drop the file that tracebacks name.
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, cached_property):  # Before Python 3.12 it holds a lock.
            return cached_property, (value.func,), {"attrname": value.attrname}
        if type(value) is CACHED and is_users(value):  # It would go by its name alone.
            return _cached, (value.__wrapped__, *value.cache_parameters().values())
        return super().reducer_override(value)


def _cached(function: Callable[..., object], maxsize: int | None, typed: bool) -> object:
    return lru_cache(maxsize, typed)(function)


def pack(value: object) -> bytes:
    known = cloudpickle.list_registry_pickle_by_value()
    modules = [*sys.modules.items()]
    scripts = [module for name, module in modules if name not in known and _is_script(name, module)]
    for script in scripts:
        cloudpickle.register_pickle_by_value(script)
    try:
        _Pickler(packed := BytesIO()).dump(value)
    finally:
        for script in scripts:
            cloudpickle.unregister_pickle_by_value(script)
    return packed.getvalue()


def _is_script(name: str, module: ModuleType) -> bool:
    """A loose file of Python, in no package."""
    file = str(vars(module).get("__file__")) if isinstance(module, ModuleType) else ""
    is_loose = file.lower().endswith(".py") and not is_library(file)
    return is_loose and not module.__package__ and module.__name__ == name
