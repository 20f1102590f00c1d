"""Compiling the user's methods, and saying in a few lines why when that cannot be done."""

import inspect
import re
from collections.abc import Callable
from types import CellType, FunctionType
from typing import TypeGuard

import numba
from numba import types
from numba.core.dispatcher import Dispatcher
from numba.extending import (
    lower_builtin,
    models,
    overload_method,
    register_model,
    type_callable,
)

from clew.compiler.frontend.number_types import Arithmetic
from clew.compiler.frontend.pipeline import compiler_for
from clew.compiler.frontend.self_record import Packed, SelfModel, SelfType, attributes_of
from clew.compiler.frontend.semantic_checks import pointing_at
from clew.core.errors import InputError
from clew.core.user_code import names_in
from clew.native.constants import is_compiled_from_source
from clew.search.problem.interfaces import bits


class MaskType(types.Type):  # type: ignore[misc]
    """What `clew.bits` gives in compiled rules: the mask itself, fit only to be returned."""


MASK = MaskType("bits")
register_model(MaskType)(
    lambda manager, kind: models.PrimitiveModel(
        manager, kind, manager[types.int64].get_value_type()
    )
)
type_callable(bits)(lambda context: lambda mask: MASK if isinstance(mask, types.Integer) else None)
lower_builtin(bits, types.Integer)(
    lambda context, builder, call, values: context.cast(builder, values[0], *call.args, types.int64)
)


class JitMethods:
    """One class's methods, over one layout of its attributes."""

    def __init__(self, problem: object, packed: Packed, arithmetic: Arithmetic) -> None:
        self._class, self.arithmetic = type(problem), arithmetic
        self._left_out = {
            name: type(value).__name__
            for name, value in attributes_of(problem).items()
            if name not in packed.values
        }
        self._options = {
            "boundscheck": True,
            "forceinline": True,
            "_nrt": True,
            "pipeline_class": compiler_for(arithmetic, self._jitted),
        }
        self._compiled: dict[FunctionType, Dispatcher] = {}
        self.self_type = self._record_type(packed)

    def method(self, name: str, *arguments: types.Type) -> tuple[Dispatcher, types.Type]:
        """A compiled method, and the type that it returns."""
        function = inspect.getattr_static(self._class, name, None)
        if not isinstance(function, FunctionType):
            raise InputError(
                f"cannot compile {self._class.__name__}.{name}: "
                "it must be an ordinary method of the class"
            )
        compiled, signature = self._jitted(function), (self.self_type, *arguments)
        try:
            compiled.compile(signature)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # Numba fails in many ways, even by an assertion.
            raise self._complaint(function, error) from None
        return compiled, compiled.overloads[signature].signature.return_type

    def _record_type(self, packed: Packed) -> SelfType:
        """A kind of record that has this class's methods."""
        kind: type[SelfType] = type(self._class.__name__, (SelfType,), {})
        register_model(kind)(SelfModel)
        for name, function in methods_of(self._class).items():
            overload_method(kind, name, strict=False, jit_options=self._options)(
                self._chooser(function)
            )
        return kind(packed.record.dtype, packed.lists)

    def _chooser(self, function: FunctionType) -> Callable[..., object]:
        def choose(*arguments: types.Type, **named: types.Type) -> object:
            return self._jitted(function).py_func

        choose.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        return choose

    def _jitted(self, function: FunctionType) -> Dispatcher:
        """A compiled copy of a function, which calls compiled copies of the functions it uses."""
        if function not in self._compiled:
            cells = tuple(CellType() for _ in function.__closure__ or ())
            names = dict(function.__globals__)
            copy = FunctionType(function.__code__, names, None, function.__defaults__, cells)
            copy.__kwdefaults__ = function.__kwdefaults__
            options = {**self._options, "no_cpython_wrapper": True}
            self._compiled[function] = numba.njit(**options)(copy)
            for cell, original in zip(cells, function.__closure__ or (), strict=True):
                cell.cell_contents = self._usable(original.cell_contents)
            for name in names.keys() & names_in(function.__code__).globals:
                names[name] = self._usable(names[name])
        return self._compiled[function]

    def _usable(self, value: object) -> object:
        return self._jitted(value) if _is_users_function(value) else value

    def _complaint(self, function: FunctionType, error: Exception) -> InputError:
        text = (
            re.sub(r"\x1b\[[\d;]*m", "", str(error))
            or "Numba fails here or in what this calls; simplify it"
        )
        file, line = function.__code__.co_filename, function.__code__.co_firstlineno
        sources = {each.__code__.co_filename for each in self._compiled}
        for path, number in re.findall(r'File "(.+?)", line (\d+)', text):
            if match := next((each for each in sources if each.endswith(path.lstrip("./"))), None):
                file, line = match, int(number)
                break
        return InputError(pointing_at(file, line, self._reason(text)))

    def _reason(self, text: str) -> str:
        for name, kind in self._left_out.items():
            if re.search(rf"self has no '{name}'", text):
                return (
                    f"self.{name} is a {kind}, but compiled rules can use only numbers, and "
                    "lists or arrays of numbers that keep their length"
                )
        innermost = text.partition('File "')[0].rpartition("specific error:")[2]
        lines = (line.strip() for line in innermost.splitlines())
        reason = next((line for line in lines if line and "Failed in" not in line), text)
        return re.sub(r"\.[0-9a-f]{9,}|, defined at .*", "", reason).rstrip(":")[:200]


def methods_of(cls: type) -> dict[str, FunctionType]:
    found = {name: inspect.getattr_static(cls, name) for name in dir(cls) if name[:2] != "__"}
    return {name: value for name, value in found.items() if isinstance(value, FunctionType)}


def _is_users_function(value: object) -> TypeGuard[FunctionType]:
    return isinstance(value, FunctionType) and value is not bits and is_compiled_from_source(value)
