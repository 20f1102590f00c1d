"""SIMD vectors of sixteen 32-bit words, on which integer operators work lane by lane.

They are LLVM's own vectors, which it fits to whatever the processor has. Outside a kernel they are
NumPy arrays. An integer beside a vector stands in every lane, and must not be negative.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from clew.native.arrays import UInt32s
from clew.native.kernel import Function

LANES = 16
EVERY_LANE = (1 << LANES) - 1
Vector = NDArray[np.integer]

_CACHE_LINE = 64
_WORDS = ir.VectorType(ir.IntType(32), LANES)
_INSTRUCTIONS = {
    "and_": (operator.and_, operator.iand),
    "or_": (operator.or_, operator.ior),
    "xor": (operator.xor,),
    "add": (operator.add,),
    "sub": (operator.sub,),
    "shl": (operator.lshift,),
    "lshr": (operator.rshift,),
}


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("lanes")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WORDS))


def vectors(count: int) -> UInt32s:
    """Zeroed rows for `load` and `store`, each on a cache line of its own."""
    words = np.zeros((count + 1) * LANES, np.uint32)
    skipped = -words.ctypes.data % _CACHE_LINE // words.itemsize
    return words[skipped : skipped + count * LANES].reshape(count, LANES)


def _native(
    typer: Callable[..., types.Type], emit: Callable[..., ir.Value]
) -> Callable[[Function], Function]:
    """Have kernels run `emit(builder, *operands)` in place of the decorated function.

    An array and the index that follows it are one operand: the address of that row.
    """

    def lower(
        context: BaseContext,
        builder: ir.IRBuilder,
        signature: Signature,
        values: Sequence[ir.Value],
    ) -> ir.Value:
        operands = [*map(partial(_operand, context, builder), signature.args, values)]
        if isinstance(signature.args[0], types.Array):
            operands[:2] = [_address_of_row(context, builder, *operands[:2])]
        outcome = emit(builder, *operands)
        return context.get_dummy_value() if signature.return_type == types.none else outcome

    def register(function: Function) -> Function:
        type_callable(function)(lambda context: typer)
        for kinds in ((_VectorType,), (types.Integer,), (types.Array,)):
            lower_builtin(function, *kinds, types.VarArg(types.Any))(lower)
        return function

    return register


def _operand(
    context: BaseContext, builder: ir.IRBuilder, kind: types.Type, value: ir.Value
) -> ir.Value:
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value)
    return value if kind == _VECTOR else context.cast(builder, value, kind, types.int64)


def _address_of_row(
    context: BaseContext, builder: ir.IRBuilder, rows: ir.Value, row: ir.Value
) -> ir.Value:
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, row, builder.extract_value(rows.shape, 0))
    return builder.gep(builder.bitcast(rows.data, _WORDS.as_pointer()), [row])


def _broadcast(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    if value.type == _WORDS:
        return value
    word = builder.trunc(value, _WORDS.element)
    first = builder.insert_element(_WORDS(None), word, _WORDS.element(0))
    return builder.shuffle_vector(first, first, _WORDS(None))


def _lane_by_lane(
    instruction: str,
    context: BaseContext,
    builder: ir.IRBuilder,
    signature: Signature,
    values: Sequence[ir.Value],
) -> ir.Value:
    operands = map(partial(_operand, context, builder), signature.args, values)
    return getattr(builder, instruction)(*(_broadcast(builder, each) for each in operands))


def _result_of(left: types.Type, right: types.Type) -> types.Type | None:
    return _VECTOR if left == _VECTOR and isinstance(right, _VectorType | types.Integer) else None


for _instruction, _operators in _INSTRUCTIONS.items():
    for _operator in _operators:
        type_callable(_operator)(lambda context: _result_of)
        lower_builtin(_operator, _VectorType, types.Any)(partial(_lane_by_lane, _instruction))


@_native(lambda value: _VECTOR, _broadcast)
def filled(value: int) -> Vector:
    return np.full(LANES, value, np.uint32)


@_native(lambda rows, row: _VECTOR, lambda builder, address: builder.load(address, align=4))
def load(rows: UInt32s, row: int) -> Vector:
    return np.array(rows[row])


@_native(
    lambda rows, row, vector: types.none,
    lambda builder, address, vector: builder.store(vector, address, align=4),
)
def store(rows: UInt32s, row: int, vector: Vector) -> None:
    rows[row] = vector


def _emit_nonzero(builder: ir.IRBuilder, vector: ir.Value) -> ir.Value:
    flags = builder.icmp_unsigned("!=", vector, _WORDS(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))


@_native(lambda vector: types.int64, _emit_nonzero)
def nonzero_lanes(vector: Vector) -> int:
    """A bit for each lane that is not 0."""
    return sum(1 << lane for lane in range(LANES) if vector[lane])


def _choosing(comparison: str) -> Callable[[ir.IRBuilder, ir.Value, ir.Value], ir.Value]:
    return lambda builder, one, other: builder.select(
        builder.icmp_signed(comparison, one, other), one, other
    )


@_native(lambda one, other: _VECTOR, _choosing(">"))
def maximum(one: Vector, other: Vector) -> Vector:
    """This and the next two take the words to be signed."""
    return np.where(one.view(np.int32) > other.view(np.int32), one, other)


@_native(lambda one, other: _VECTOR, _choosing("<"))
def minimum(one: Vector, other: Vector) -> Vector:
    return np.where(one.view(np.int32) < other.view(np.int32), one, other)


def _emit_greatest(builder: ir.IRBuilder, vector: ir.Value) -> ir.Value:
    kind, name = ir.FunctionType(_WORDS.element, [_WORDS]), f"llvm.vector.reduce.smax.v{LANES}i32"
    word = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])
    return builder.sext(word, ir.IntType(64))


@_native(lambda vector: types.int64, _emit_greatest)
def greatest(vector: Vector) -> int:
    return int(vector.view(np.int32).max())
