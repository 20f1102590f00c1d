"""Numba's compiler, with the passes that a user's rules need."""

from typing import Any

import numba
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.typed_passes import NopythonTypeInference
from numba.core.untyped_passes import IRProcessing

from clew.native.rules.fidelity import GuardPowers, RefuseDifferences


@numba.njit  # type: ignore[untyped-decorator]
def _no_integers() -> list[int]:
    return [number for number in range(0)]  # noqa: C416


@register_pass(mutates_CFG=False, analysis_only=False)
class _TypeEmptyLists(FunctionPass):  # type: ignore[misc]
    """Makes a list of integers of each `[]` that is neither named nor filled, as in `return []`."""

    _name = "clew_type_empty_lists"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks.values()
        assignments = [(block, each) for block in blocks for each in block.find_insts(ir.Assign)]
        kept = {
            variable.name
            for _, each in assignments
            if not each.target.is_temp or getattr(each.value, "op", None) == "getattr"
            for variable in each.list_vars()
        }
        for block, each in assignments:
            is_empty = getattr(each.value, "op", None) == "build_list" and not each.value.items
            if is_empty and each.target.name not in kept:
                maker = block.scope.make_temp(each.loc)
                named = ir.Global("no_integers", _no_integers, each.loc)
                block.prepend(ir.Assign(named, maker, each.loc))
                each.value = ir.Expr.call(maker, (), (), each.loc)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


class Compiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_TypeEmptyLists, IRProcessing)
        passes.add_pass_after(GuardPowers, IRProcessing)
        passes.add_pass_after(RefuseDifferences, NopythonTypeInference)
        passes.finalize()
        return [passes]
