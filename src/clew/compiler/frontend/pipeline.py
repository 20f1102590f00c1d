"""Numba's compiler, with the passes that a user's rules need."""

from collections.abc import Callable
from types import FunctionType

import numba
import numpy as np
from numba.core import ir
from numba.core.analysis import compute_cfg_from_blocks, compute_use_defs
from numba.core.compiler import CompilerBase, DefaultPassBuilder, StateDict
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.ir_utils import (
    build_definitions,
    convert_code_obj_to_function,
    get_definition,
    guard,
)
from numba.core.typed_passes import NativeLowering, NopythonRewrites, NopythonTypeInference
from numba.core.unsafe import eh
from numba.core.untyped_passes import IRProcessing, LiteralUnroll, RewriteDynamicRaises

from clew.compiler.frontend.checked_lowering import CheckedLower
from clew.compiler.frontend.known_calls import IS_COMPENSATED, compensated_sum, plain_sum
from clew.compiler.frontend.number_types import Arithmetic, NeedsPython
from clew.compiler.frontend.polling import count_turn
from clew.compiler.frontend.semantic_checks import RefuseDifferences, line_with

Jit = Callable[[FunctionType], object]


class _Rewrite(FunctionPass):  # type: ignore[misc]
    """A change to a function's code, before its types are known."""

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: StateDict) -> bool:
        self.rewrite(state.func_ir, state)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)  # noqa: SLF001
        return True

    def rewrite(self, code: ir.FunctionIR, state: StateDict) -> None:
        raise NotImplementedError


def _assignments(code: ir.FunctionIR) -> list[tuple[ir.Block, ir.Assign]]:
    return [(block, each) for block in code.blocks.values() for each in block.find_insts(ir.Assign)]


def _held(block: ir.Block, value: ir.Inst, before: ir.Stmt) -> ir.Var:
    """A new variable, which is given this value just before a statement."""
    variable = block.scope.make_temp(before.loc)
    _insert(block, ir.Assign(value, variable, before.loc), before)
    return variable


def _insert(block: ir.Block, step: ir.Stmt, before: ir.Stmt) -> None:
    block.body.insert([*map(id, block.body)].index(id(before)), step)


def _calling(
    block: ir.Block, function: object, arguments: list[ir.Var], before: ir.Stmt
) -> ir.Expr:
    called = _held(block, ir.Global("clew", function, before.loc), before)
    return ir.Expr.call(called, arguments, (), before.loc)


def _constant_in(code: ir.FunctionIR, variable: ir.Var) -> object:
    value = guard(get_definition, code, variable)
    return value.value if isinstance(value, ir.Const | ir.Global | ir.FreeVar) else None


def _new_variable(code: ir.FunctionIR, name: str, value: object) -> ir.Var:
    entry = code.blocks[min(code.blocks)]
    variable = entry.scope.redefine(f"clew_{name}", entry.loc)
    entry.prepend(ir.Assign(ir.Const(value, entry.loc), variable, entry.loc))
    return variable


@numba.njit  # type: ignore[untyped-decorator]
def _no_integers() -> list[int]:
    return [number for number in range(0)]  # noqa: C416


@register_pass(mutates_CFG=False, analysis_only=False)
class _TypeEmptyLists(_Rewrite):
    """Makes a list of integers of each `[]` that is neither named nor filled, as in `return []`."""

    _name = "clew_type_empty_lists"

    def rewrite(self, code: ir.FunctionIR, state: StateDict) -> None:
        kept = {
            variable.name
            for _, each in _assignments(code)
            if not each.target.is_temp or getattr(each.value, "op", None) == "getattr"
            for variable in each.list_vars()
        }
        for block, each in _assignments(code):
            is_empty = getattr(each.value, "op", None) == "build_list" and not each.value.items
            if is_empty and each.target.name not in kept:
                each.value = _calling(block, _no_integers, [], each)


@register_pass(mutates_CFG=False, analysis_only=False)
class _ReplaceCalls(_Rewrite):
    """Numba's `int` and `float` keep a narrow type, and its `sum` and a lambda are unchecked."""

    _name = "clew_replace_calls"

    def rewrite(self, code: ir.FunctionIR, state: StateDict) -> None:
        exact = {
            int: np.int64,
            float: np.float64,
            sum: state.jit(compensated_sum if IS_COMPENSATED else plain_sum),
        }
        for block, each in _assignments(code):
            value = each.value
            if getattr(value, "op", None) == "make_function":
                inner = state.jit(convert_code_obj_to_function(value, code))
                each.value = ir.Global(value.code.co_name, inner, each.loc)
            if getattr(value, "op", None) != "call" or not value.args:
                continue
            called, first = (_constant_in(code, each) for each in (value.func, value.args[0]))
            if any(called is key for key in exact) and not isinstance(first, str):
                value.func = _held(block, ir.Global("clew", exact[called], each.loc), each)


@register_pass(mutates_CFG=False, analysis_only=False)
class _CountTurns(_Rewrite):
    _name = "clew_count_turns"

    def rewrite(self, code: ir.FunctionIR, state: StateDict) -> None:
        if headers := compute_cfg_from_blocks(code.blocks).loops():
            turns = _new_variable(code, "turns", 0)
            for block in map(code.blocks.get, headers):
                first = block.body[0]
                turn = _calling(block, count_turn, [turns], first)
                _insert(block, ir.Assign(turn, turns, first.loc), first)


@numba.njit  # type: ignore[untyped-decorator]
def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise NeedsPython(reason)


@register_pass(mutates_CFG=False, analysis_only=False)
class _CatchNothing(_Rewrite):
    """A handler would hide a failed check, so any exception is left to the Python rules.

    From Python 3.12, each comprehension has a handler too.
    """

    _name = "clew_catch_nothing"

    def rewrite(self, code: ir.FunctionIR, state: StateDict) -> None:
        for block, each in _assignments(code):
            if getattr(each.value, "op", None) == "call":
                called = _constant_in(code, each.value.func)
                if any(called is own for own in (eh.mark_try_block, eh.end_try_block)):
                    each.value = ir.Const(None, each.loc)
                elif called is eh.exception_check:
                    each.value = _calling(block, _never, [], each)


@numba.njit  # type: ignore[untyped-decorator]
def _never() -> bool:
    return False


def _live_at_entry(code: ir.FunctionIR) -> set[str]:
    """The variables that some path reads before it sets them. Numba's own analysis omits these."""
    uses, definitions = compute_use_defs(code.blocks)
    live, before = {label: set[str]() for label in code.blocks}, None
    while live != before:
        before = live.copy()
        for label, block in reversed(code.blocks.items()):
            onward = set[str]().union(*(live[each] for each in block.terminator.get_targets()))
            live[label] = uses[label] | (onward - definitions[label])
    return live[min(code.blocks)]


@register_pass(mutates_CFG=False, analysis_only=False)
class _CheckBound(_Rewrite):
    """Numba reads 0 from a variable that has no value yet."""

    _name = "clew_check_bound"

    def rewrite(self, code: ir.FunctionIR, state: StateDict) -> None:
        for name in sorted(_live_at_entry(code)):
            self._check_bound(code, name)

    def _check_bound(self, code: ir.FunctionIR, name: str) -> None:
        is_bound = _new_variable(code, "is_bound", False)
        for block in code.blocks.values():
            for step in [*block.body]:
                is_target = isinstance(step, ir.Assign) and step.target.name == name
                if sum(each.name == name for each in step.list_vars()) > is_target:
                    reason = line_with(step.loc.filename, step.loc.line, "a variable has no value")
                    arguments = [is_bound, _held(block, ir.Const(reason, step.loc), step)]
                    _held(block, _calling(block, _require, arguments, step), step)
                if is_target:
                    _insert(block, ir.Assign(ir.Const(True, step.loc), is_bound, step.loc), step)


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(NativeLowering):  # type: ignore[misc]
    _name = "clew_checked_lowering"
    lowering_class = CheckedLower


def compiler_for(arithmetic: Arithmetic, jit: Jit) -> type[CompilerBase]:
    class Compiler(CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[PassManager]:
            self.state.jit, self.state.metadata["arithmetic"] = jit, arithmetic
            passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(_TypeEmptyLists, IRProcessing)
            passes.add_pass_after(_ReplaceCalls, RewriteDynamicRaises)
            passes.add_pass_after(_CatchNothing, LiteralUnroll)
            passes.add_pass_after(_CheckBound, _CatchNothing)
            passes.add_pass_after(_CountTurns, _CheckBound)
            passes.add_pass_after(RefuseDifferences, NopythonTypeInference)
            passes.passes = [
                (_CheckedLowering if each is NativeLowering else each, description)
                for each, description in passes.passes
                if each is not NopythonRewrites  # It would fuse operations on arrays, unchecked.
            ]
            passes.finalize()
            return [passes]

    return Compiler
