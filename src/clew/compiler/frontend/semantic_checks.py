"""A compiler pass that refuses what Numba would quietly do otherwise than Python."""

import linecache
import operator
from collections.abc import Mapping

from numba import types
from numba.core import ir
from numba.core.compiler import StateDict
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import get_definition, guard

from clew.compiler.frontend.self_record import ListType, SelfType
from clew.core.errors import InputError

TypeMap = Mapping[str, types.Type]

ITEM_BY_ITEM = (
    "a list or tuple of self can only be used an item at a time; "
    "write a loop, or make it a NumPy array"
)
REPLACED = "a list or an array of self cannot be replaced; store its items instead"


# What passes a list along, or goes through its items.
HARMLESS = ("build_list", "build_tuple", "cast", "exhaust_iter", "getiter")


def pointing_at(file: str, line: int, reason: str) -> str:
    return f"cannot compile {line_with(file, line, reason)}"


def line_with(file: str, line: int, reason: str) -> str:
    source = linecache.getline(file, line).strip()
    return f"{file}, line {line}: {reason}" + (f"\n    {source}" if source else "")


@register_pass(mutates_CFG=False, analysis_only=True)
class RefuseDifferences(FunctionPass):  # type: ignore[misc]
    _name = "clew_refuse_differences"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: StateDict) -> bool:
        for block in state.func_ir.blocks.values():
            for step in block.body:
                if reason := _fault_in(step, state.typemap, state.func_ir):
                    raise InputError(pointing_at(step.loc.filename, step.loc.line, reason))
        return False


def _fault_in(step: ir.Stmt, kinds: TypeMap, code: ir.FunctionIR) -> str | None:
    if isinstance(step, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
        return _fault_in_store(step, kinds, code)
    value: ir.Expr = step.value if isinstance(step, ir.Assign) else None
    if not isinstance(value, ir.Expr):
        return None
    is_inverted = value.op == "unary" and value.fn is operator.invert
    if is_inverted and isinstance(kinds[value.value.name], types.Boolean):
        return "~ is used on a bool; write not"
    lists = [kind for each in value.list_vars() if isinstance(kind := kinds[each.name], ListType)]
    if lists and not _acts_as_on_lists(value, kinds[step.target.name], lists, kinds):
        return ITEM_BY_ITEM
    return None


def _acts_as_on_lists(
    value: ir.Expr, result: types.Type, lists: list[ListType], kinds: TypeMap
) -> bool:
    is_flat = all(each.ndim == 1 for each in lists)
    if value.op in ("getitem", "static_getitem"):
        return _is_one_item(value, kinds)
    if value.op == "phi":  # Where branches meet, a list must not pass for an array.
        return isinstance(result, ListType)
    if value.op == "getattr":
        return is_flat and value.attr in ("copy", "sort")
    if value.op == "binop":
        return is_flat and value.fn is operator.contains
    if value.op == "call":
        called = kinds[value.func.name]
        if isinstance(called, types.Dispatcher) or isinstance(getattr(called, "this", 0), SelfType):
            return True  # The user's own function is checked in its turn.
        return called.typing_key is not bool and not isinstance(result, ListType)
    return value.op in HARMLESS


def _is_one_item(access: ir.Expr, kinds: TypeMap) -> bool:
    if isinstance(access.index, ir.Var):
        return isinstance(kinds[access.index.name], types.Integer)
    return isinstance(access.index, int)


def _fault_in_store(store: ir.Stmt, kinds: TypeMap, code: ir.FunctionIR) -> str | None:
    target, value = kinds[store.target.name], kinds[store.value.name]
    if isinstance(store, ir.SetAttr):
        target = target.typeof(store.attr)
        # Its items would be copied, where Python binds a name. Only `self.array += ...` is alike.
        if isinstance(target, types.Array) and not _is_update(store, code):
            return REPLACED
    elif isinstance(target, ListType) and (target.ndim > 1 or not _is_one_item(store, kinds)):
        return ITEM_BY_ITEM
    slot = getattr(target, "dtype", target)
    if isinstance(slot, types.Integer | types.Boolean) and isinstance(value, types.Float):
        return "a float is stored among integers; start that attribute as a float"
    is_numpys = isinstance(target, types.Array) and not isinstance(target, ListType)
    is_bit = getattr(value, "literal_value", None) in (0, 1)
    is_number = isinstance(value, types.Integer) and not is_bit
    if isinstance(slot, types.Boolean) and is_number and not is_numpys:
        return "an integer is stored among bools; start that attribute as an integer"
    return None


def _is_update(store: ir.Stmt, code: ir.FunctionIR) -> bool:
    value = guard(get_definition, code, store.value)
    if getattr(value, "op", None) != "inplace_binop":
        return False
    return bool(getattr(guard(get_definition, code, value.lhs), "attr", None) == store.attr)
