"""A compiled problem, and the engine that runs one."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba
import numpy as np

from clew.errors import InputError
from clew.native.records import Array
from clew.native.rules import depth_first, frontier
from clew.native.rules.adapters import Rules, adapt
from clew.native.rules.layout import packed
from clew.native.rules.translation import Translation, constants_of, methods_of
from clew.native.rules.walker import NativeWalker
from clew.search.depth_first import Walker
from clew.search.engine import Engine
from clew.search.limits import Meter, compile_hooks
from clew.search.result import Result
from clew.search.rules import OPTIONAL_METHODS, Solution, is_reversible
from clew.search.trace import Trace

_programs: dict[object, "Program"] = {}


class Program:
    """The machine code for one class and layout. Each loop is compiled when first needed."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.depth_first = cache(partial(depth_first.build, rules))
        self.frontier = cache(partial(frontier.build, rules))


class Compiled:
    """A problem whose searches run at native speed. In all else it is the problem that it wraps."""

    def __init__(self, problem: Any) -> None:
        is_reversible(problem)
        self.__dict__.update(_problem=problem, _constants=constants_of(type(problem)))
        if not numba.config.DISABLE_JIT:
            self._prepare()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._problem, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._problem, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Compiled, (self._problem,)

    def __repr__(self) -> str:
        return f"clew.compile({self._problem!r})"

    def _clew_engine(self, meter: Meter, trace: Trace | None) -> Engine:
        # A trace is made of Python's labels and scenes, so nothing would be gained.
        if trace or numba.config.DISABLE_JIT:
            return Engine(self._problem, meter, trace)
        return NativeEngine(self._problem, meter, *self._prepare())

    def _prepare(self) -> tuple[Program, Array, int]:
        """The program, the record and the start state, for the problem as it now stands."""
        problem = self._problem
        reversible = is_reversible(problem)
        start = 0 if reversible else _integer_start(problem)
        _refuse_replaced_methods(problem)
        record, lists = packed(problem)
        offered = tuple(getattr(problem, name, None) is None for name in OPTIONAL_METHODS)
        identity = (type(problem), record.dtype, lists, offered, self._constants)
        if identity not in _programs:
            for hook in compile_hooks:
                hook("")
            translation = Translation(problem, record.dtype, lists)
            _programs[identity] = Program(adapt(problem, translation, reversible))
        return _programs[identity], record, start


def _refuse_replaced_methods(problem: Any) -> None:
    """It is the class's methods that are compiled."""
    own = {name for name, value in getattr(problem, "__dict__", {}).items() if callable(value)}
    for name in sorted(own & methods_of(type(problem)).keys() - {"scene", "snapshot"}):
        raise InputError(
            f"cannot compile {type(problem).__name__}.{name}: it is replaced on this object; "
            "override it in a subclass instead"
        )


def _integer_start(problem: Any) -> int:
    start = problem.start
    if not isinstance(start, int | np.integer) or not -(2**63) <= int(start) < 2**63:
        raise InputError(
            f"cannot compile {type(problem).__name__}: its start is {start!r:.40}, but a compiled "
            "state is an integer of 64 bits; pack it into one, or use do() and undo() on a list"
        )
    return int(start)


class NativeEngine(Engine):
    def __init__(
        self, problem: Any, meter: Meter, program: Program, record: Array, start: int
    ) -> None:
        super().__init__(problem, meter, None)
        self._program, self._record, self._start = program, record, start

    def walker(self, task: int, guided: bool = False) -> Walker:
        def loop_for(bounded: bool, remembers: bool) -> Callable[..., int]:
            return self._program.depth_first(bounded, guided, remembers)

        rules, record, start = self._program.rules, self._record, self._start
        path = self.cursor.path() if self.reversible else partial(_replayed, self.problem, start)
        return NativeWalker(task, self.meter, rules, loop_for, record, start, self.cursor, path)

    def breadth_first(self) -> Solution | None:
        return super().breadth_first() if self.reversible else self._search(False, False)

    def best_first(self, guided: bool) -> Solution | None:
        return super().best_first(guided) if self.reversible else self._search(True, guided)

    def _search(self, by_cost: bool, guided: bool) -> Solution | None:
        search = frontier.FrontierSearch(self._program.rules, self.meter)
        loop = self._program.frontier(by_cost, guided)
        way = search.run(loop, self._record, self._start, self.cursor)
        return way and self.space.solution(*way)


def _replayed(problem: Any, start: int, result: Result) -> list[int]:
    states = [start]
    for move in result.moves or ():
        states.append(problem.apply(states[-1], move))
    return states
