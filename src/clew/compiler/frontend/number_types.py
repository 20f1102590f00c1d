"""NumPy's narrow numbers, whose arithmetic wraps or rounds where Numba's does not."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numba import types
from numba.core import ir

from clew.compiler.frontend.self_record import ListType

EXACT = 2**53  # A float holds every integer up to this.
INT64 = range(-(2**63), 2**63)

CostType = type[np.int64] | type[np.float64]


class NeedsPython(Exception):
    """Compiled rules may be about to differ from Python's, so the search must begin again there."""


@dataclass
class Arithmetic:
    """What all the rules of one class have in common.

    A `uint8` makes a `uint8` of each plain integer that it meets, and that may be stored or passed
    anywhere. While every integer in the rules is within `integers`, it does not matter which are.
    """

    uses_numpy: bool
    integers: range = INT64

    def meet(self, kind: types.Type) -> None:
        """Note that a value of this type takes part in arithmetic, or loses its type."""
        for leaf in leaves_of(kind):
            self.integers = overlap(self.integers, range_of(leaf))


def range_of(kind: types.Type) -> range:
    if not (isinstance(kind, types.Integer) and is_narrow(kind)):
        return INT64
    # Beside a signed integer, a uint64 becomes a float.
    return range(kind.minval, min(kind.maxval + 1, EXACT))


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def is_only_read(name: str, code: ir.FunctionIR, type_of: Callable[[str], types.Type]) -> bool:
    """Whether a variable goes only into operations, indices, `int()` and NumPy's own arrays."""
    steps = [step for block in code.blocks.values() for step in block.body]
    assigned = [step for step in steps if isinstance(step, ir.Assign) and step.target.name == name]

    def only_reads(step: ir.Stmt) -> bool:
        if isinstance(step, ir.SetItem | ir.StaticSetItem):
            return step.value.name != name or is_numpys(type_of(step.target.name))
        if not isinstance(step, ir.Assign) or not isinstance(step.value, ir.Expr):
            return isinstance(step, ir.Del)
        if step.value.op == "call":
            called = type_of(step.value.func.name)
            return isinstance(called, types.NumberClass) or getattr(called, "typing_key", 0) in (
                abs,
                bool,
            )
        return step.value.op in ("binop", "inplace_binop", "unary", "getitem")

    block = next(each for each in code.blocks.values() if any(s is assigned[0] for s in each.body))
    uses = [s for s in steps if s is not assigned[0] and name in (v.name for v in s.list_vars())]
    # Within one block, the operations that use it are lowered after it, and know of it.
    is_local = all(isinstance(use, ir.Del) or any(use is s for s in block.body) for use in uses)
    return len(assigned) == 1 and is_local and all(map(only_reads, uses))


def is_numpys(kind: types.Type) -> bool:
    return isinstance(kind, types.Array) and not isinstance(kind, ListType)


def leaves_of(*kinds: types.Type) -> set[types.Type]:
    """The types of the single values within these."""
    leaves = set()
    for kind in map(types.unliteral, kinds):
        if isinstance(kind, types.BaseTuple):
            leaves |= leaves_of(*kind)
        elif isinstance(kind, types.Array | types.List | types.Set):
            leaves |= leaves_of(kind.dtype)
        else:
            leaves |= leaves_of(kind.type) if isinstance(kind, types.Optional) else {kind}
    return leaves


def is_narrow(kind: types.Type) -> bool:
    """Whether it is a number that is neither Python's `int` nor its `float`."""
    return isinstance(kind, types.Number) and types.unliteral(kind) not in (
        types.int64,
        types.float64,
    )
