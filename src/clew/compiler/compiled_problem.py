"""A compiled problem, and how each style of problem is handed to the compiler."""

import os
from collections.abc import Hashable
from typing import Any

from clew.compiler.engine import CompiledEngine, tell_once
from clew.compiler.loops.adapters import GOALS, STARTS, Neighbors, Reversible, Snapshots
from clew.compiler.runtime.program import Adapter, program_for
from clew.compiler.translator import source
from clew.compiler.translator.attributes import Subject
from clew.compiler.translator.errors import Mismatch, Unsupported
from clew.core.errors import InputError, Stopped
from clew.core.limits import Meter
from clew.core.trace.trace import Trace
from clew.core.user_code import is_library
from clew.search.engine import Engine
from clew.search.problem.interfaces import explaining_misuse, is_reversible, key_of
from clew.search.problem.neighbors import NeighborProblem
from clew.search.problem.resumed import Resumed

FEW_GOALS = 8


class Compiled:
    """A problem whose searches run at native speed. In all else it is the problem that it wraps."""

    def __init__(self, problem: object) -> None:
        is_reversible(problem)
        self.__dict__.update(_problem=problem)
        self.__clew_engine__(Meter(), None)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._problem, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._problem, name, value)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker may have the rules' bytecode, but not the file or the cell that they are in."""
        texts = {name: text for name, text in source.texts.items() if not is_library(name)}
        return _with_source, (self._problem, texts)

    def __repr__(self) -> str:
        return f"clew.compile({self._problem!r})"

    def __clew_engine__(self, meter: Meter, trace: Trace | None) -> Engine:
        """For the problem, and the globals that it reads, as they now stand."""
        problem = self._problem
        # A trace is made of Python's labels and scenes, so nothing would be gained.
        if trace or os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
            return Engine(problem, meter, trace)
        adapter, subject = _adapted(problem, meter)
        try:
            program, attributes = program_for(adapter, subject)
        except Unsupported as error:
            message = error.line.saying(str(error)) if error.line else str(error)
            if not isinstance(error, Mismatch):
                raise InputError(
                    f"cannot compile {'' if error.line else 'the rules: '}{message}"
                ) from None
            reason: str | None = message
        else:
            if not (reason := program.lost_in_copy(subject)):
                return CompiledEngine(problem, meter, program, attributes)
        tell_once(reason)
        return Engine(problem, meter, None)


def _with_source(problem: object, texts: dict[str, str]) -> Compiled:
    source.texts.update(texts)
    return Compiled(problem)


def _adapted(problem: object, meter: Meter) -> tuple[Adapter, Subject]:
    if type(problem) is NeighborProblem:
        with explaining_misuse():
            return _adapted_functions(problem, meter)
    has = {
        name: getattr(problem, name, None) is not None for name in ("cost", "estimate", "way_back")
    }
    flags = has["cost"], has["estimate"], key_of(problem) is not None
    if is_reversible(problem):
        return Reversible(*flags, has["way_back"]), Subject(problem, {})
    rules = problem.own_rules if type(problem) is Resumed else problem
    return Snapshots(*flags), Subject(rules, {STARTS: [getattr(problem, "start", None)]})


def _adapted_functions(problem: NeighborProblem[Hashable], meter: Meter) -> tuple[Adapter, Subject]:
    """Starts and goals are data, so one program serves them all."""
    rules, gives_pairs = problem.rules(meter), None
    space = rules.space()
    try:
        gives_pairs = rules.gives_pairs()
    except (InputError, Stopped):
        raise
    except Exception:  # The search raises it too, unless its start is a goal.
        pass
    goals = [*map(problem.key or (lambda goal: goal), rules.goal_states)]
    given = {
        STARTS: [*map(space.snapshot, space.starts)],
        GOALS: goals if len(goals) <= FEW_GOALS else frozenset(goals),
    }
    test = None if goals else problem.is_goal
    functions = problem.neighbors, test, problem.cost, problem.estimate, problem.key
    return Neighbors(*functions, gives_pairs, problem.is_graph), Subject(problem, given)


def python_rules_of(problem: object) -> object:
    """The problem as its author wrote it."""
    return problem._problem if isinstance(problem, Compiled) else problem  # noqa: SLF001
