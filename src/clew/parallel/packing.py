"""Pickles that carry the user's own code, which a worker may be unable to import."""

import marshal
import sys
from io import BytesIO
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from clew.errors import is_library


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # Cloudpickle would drop the file that tracebacks name.
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def pack(value: Any) -> bytes:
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


def _is_script(name: str, module: Any) -> bool:
    """A loose file of Python, in no package."""
    file = str(vars(module).get("__file__")) if isinstance(module, ModuleType) else ""
    is_users = file.lower().endswith(".py") and not is_library(file)
    return is_users and not module.__package__ and module.__name__ == name
