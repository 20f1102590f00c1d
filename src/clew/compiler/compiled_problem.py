"""A compiled problem, and the machine code that is kept for it."""

from collections.abc import Iterator, Mapping
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from clew.compiler.engine import CompiledEngine, Program, tell_once
from clew.compiler.frontend.adapters import adapt
from clew.compiler.frontend.jit_methods import JitMethods, methods_of
from clew.compiler.frontend.number_types import EXACT, INT64, Arithmetic
from clew.compiler.frontend.self_record import Packed, mutable_parts, packed
from clew.core.errors import InputError
from clew.core.limits import Meter, compile_hooks
from clew.core.trace.trace import Trace
from clew.core.user_code import attributes_named_by, package_of
from clew.native.constants import constants_of, spelled
from clew.native.records import Array
from clew.search.engine import Engine
from clew.search.problem.interfaces import (
    OPTIONAL_METHODS,
    REVERSIBLE_METHODS,
    SNAPSHOT_METHODS,
    is_reversible,
)

NOT_COMPILED = {"scene", "snapshot"}
RULES = {*SNAPSHOT_METHODS, *REVERSIBLE_METHODS, *OPTIONAL_METHODS} - NOT_COMPILED

_programs: dict[object, Program] = {}


class Compiled:
    """A problem whose searches run at native speed. In all else it is the problem that it wraps."""

    def __init__(self, problem: Any) -> None:
        is_reversible(problem)
        self.__dict__.update(_problem=problem)
        self.__clew_engine__(Meter(), None)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._problem, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._problem, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Compiled, (self._problem,)

    def __repr__(self) -> str:
        return f"clew.compile({self._problem!r})"

    def __clew_engine__(self, meter: Meter, trace: Trace | None) -> Engine:
        """For the problem, and the globals that it reads, as they now stand."""
        problem = self._problem
        # A trace is made of Python's labels and scenes, so nothing would be gained.
        if trace or numba.config.DISABLE_JIT:
            return Engine(problem, meter, trace)
        start = 0 if is_reversible(problem) else _integer_start(problem)
        _refuse_replaced_methods(problem)
        fields, named = packed(problem), attributes_named_by(type(problem), RULES)
        methods = methods_of(type(problem))
        constants = constants_of({name: methods[name] for name in sorted(named & methods.keys())})
        program = _program_for(problem, fields, constants)
        for name in sorted(named & fields.values.keys()):
            if reason := _lost_in_copy(fields.values[name], fields.record[name], constants):
                tell_once(f"self.{name} {reason}")
                return Engine(problem, meter, None)
        return CompiledEngine(problem, meter, program, fields, start)


def _program_for(problem: object, fields: Packed, constants: Mapping[str, object]) -> Program:
    start = None if is_reversible(problem) else getattr(problem, "start", None)
    identity = (
        *(type(problem), type(start), fields.record.dtype, *fields.lists.items()),
        *(callable(getattr(problem, name, None)) for name in OPTIONAL_METHODS),
        *((name, *spelled(value), _code_in(value)) for name, value in constants.items()),
        uses_numpy := any(map(_is_numpys, [start, *fields.values.values(), *constants.values()])),
    )
    if identity not in _programs:
        for hook in compile_hooks:
            hook("")
        arithmetic, checked_for = Arithmetic(uses_numpy), None
        arithmetic.meet(numba.typeof(start))
        while checked_for != arithmetic.integers:  # Compiling may narrow them.
            checked_for = arithmetic.integers
            rules = adapt(problem, JitMethods(problem, fields, arithmetic), is_reversible(problem))
        _programs[identity] = Program(rules)
    return _programs[identity]


def _code_in(value: object) -> object:
    return value.__code__ if isinstance(value, FunctionType) else None


def _is_numpys(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_is_numpys, _item_types(value)))
    return (
        package_of(value if callable(value) or isinstance(value, ModuleType) else type(value))
        == "numpy"
    )


def _lost_in_copy(value: object, copy: Array, constants: Mapping[str, object]) -> str | None:
    """Why the record's copy of an attribute would not act as the attribute does."""
    shared = [each for constant in constants.values() for each in _arrays_in(constant)]
    for _, part in mutable_parts("", value):
        if isinstance(part, np.ndarray) and any(np.shares_memory(part, each) for each in shared):
            return "is also read as a global; read it in one way"
    if isinstance(value, np.ndarray | np.generic):
        return "is a subclass of NumPy's array" * (type(value).__module__ != "numpy")
    kinds = _item_types(value)
    if len(kinds) > 1 and not kinds <= {bool, int, float, np.bool_, np.int64, np.float64}:
        return "mixes NumPy's narrow numbers with others"
    if int in kinds and copy.dtype != np.int64 and (np.abs(copy[np.isfinite(copy)]) >= EXACT).any():
        return "has a number too large to hold exactly"
    return None


def _item_types(value: object) -> set[type]:
    if isinstance(value, np.ndarray):
        return {value.dtype.type}
    if not isinstance(value, list | tuple | bytearray):
        return {int if isinstance(value, int) else type(value)}
    samples = {type(item): item for item in value}
    are_rows = any(isinstance(item, list | tuple | np.ndarray) for item in samples.values())
    return set[type]().union(*map(_item_types, value if are_rows else samples.values()))


def _arrays_in(constant: object) -> Iterator[Array]:
    if isinstance(constant, np.ndarray):
        yield constant
    for item in constant if isinstance(constant, tuple) else ():
        yield from _arrays_in(item)


def _refuse_replaced_methods(problem: Any) -> None:
    """It is the class's methods that are compiled."""
    own = {name for name, value in getattr(problem, "__dict__", {}).items() if callable(value)}
    for name in sorted(own & methods_of(type(problem)).keys() - NOT_COMPILED):
        raise InputError(
            f"cannot compile {type(problem).__name__}.{name}: it is replaced on this object; "
            "override it in a subclass instead"
        )


def _integer_start(problem: Any) -> int:
    start = problem.start
    if not isinstance(start, int | np.integer) or int(start) not in INT64:
        raise InputError(
            f"cannot compile {type(problem).__name__}: its start is {start!r:.40}, but a compiled "
            "state is an integer of 64 bits; pack it into one, or use do() and undo() on a list"
        )
    return int(start)


def python_rules_of(problem: object) -> object:
    """The problem as its author wrote it."""
    return problem._problem if isinstance(problem, Compiled) else problem  # noqa: SLF001
