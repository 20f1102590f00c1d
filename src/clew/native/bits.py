"""Operations that are one machine instruction in a kernel, and plain Python outside one."""

import struct
from collections.abc import Callable, Sequence, Sized

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import lower_builtin, type_callable

from clew.native.kernel import Function

Integer = int | np.integer | np.bool_

_ZERO_IS_RULED_OUT = ir.Constant(ir.IntType(1), 1)


def _instruction(
    emit: Callable[[ir.IRBuilder, ir.Value], ir.Value],
    operand: types.Type = types.int64,
    needs: str = "",
) -> Callable[[Function], Function]:
    """Have kernels run `emit(builder, value)` in place of the decorated function.

    The value `needs` to compare so with 0. Like an index, it is tested only in a checked run.
    """

    def lower(
        context: BaseContext,
        builder: ir.IRBuilder,
        signature: Signature,
        values: Sequence[ir.Value],
    ) -> ir.Value:
        value = context.cast(builder, values[0], signature.args[0], operand)
        if needs and context.enable_boundscheck:
            with builder.if_then(builder.not_(builder.icmp_signed(needs, value, value.type(0)))):
                context.call_conv.return_user_exc(builder, ValueError, (f"must be {needs} 0",))
        return emit(builder, value)

    def register(function: Function) -> Function:
        type_callable(function)(lambda context: lambda value: types.int64)
        lower_builtin(function, types.Number)(lower)
        lower_builtin(function, types.Boolean)(lower)
        return function

    return register


def _promise_not_negative(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    builder.assume(builder.icmp_signed(">=", value, value.type(0)))
    return value


@_instruction(_promise_not_negative, needs=">=")
def unsigned(value: Integer) -> int:
    """A number that is never negative, so that indexing with it skips the test for wrapping."""
    if value < 0:
        raise ValueError(f"{value} is negative")
    return int(value)


@_instruction(lambda builder, value: value)
def as_int64(value: Integer) -> int:
    """An array's small integer as a full one, which does not overflow when run uncompiled."""
    return int(value)


@_instruction(lambda builder, value: builder.cttz(value, _ZERO_IS_RULED_OUT), needs="!=")
def lowest_bit(value: Integer) -> int:
    """The position of the lowest set bit of a number other than 0."""
    return (int(value) & -int(value)).bit_length() - 1


@_instruction(
    lambda builder, value: builder.xor(builder.ctlz(value, _ZERO_IS_RULED_OUT), value.type(63)),
    needs=">",
)
def highest_bit(value: Integer) -> int:
    """The position of the highest set bit of a positive number."""
    return int(value).bit_length() - 1


@_instruction(lambda builder, value: builder.ctpop(value), needs=">=")
def bit_count(value: Integer) -> int:
    """The set bits of a number that is not negative."""
    return int(value).bit_count()


@_instruction(lambda builder, value: builder.bitcast(value, ir.IntType(64)), types.float64)
def float_bits(value: float) -> int:
    """The bits of a float, as an integer."""
    return int.from_bytes(struct.pack("<d", value), "little", signed=True)


def prefetch(array: Sized, index: int) -> None:
    """Ask the processor to fetch an item of a flat array early. Any index is harmless."""


type_callable(prefetch)(lambda context: lambda array, index: types.none)


def _lower_prefetch(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Sequence[ir.Value]
) -> ir.Value:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    address = builder.bitcast(builder.gep(array.data, [values[1]]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
    instruction = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    to_read, keep_close, is_data = map(cgutils.int32_t, (0, 3, 1))
    builder.call(instruction, [address, to_read, keep_close, is_data])
    return context.get_dummy_value()


lower_builtin(prefetch, types.Array, types.int64)(_lower_prefetch)


def funnel_shift(high: int, low: int, places: int) -> int:
    """The low word of two that are joined, and shifted right by 0 to 63 places."""
    word = (high << 64 | low % 2**64) >> int(places)
    return (word + 2**63) % 2**64 - 2**63


type_callable(funnel_shift)(lambda context: lambda high, low, places: types.int64)


def _lower_funnel_shift(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Sequence[ir.Value]
) -> ir.Value:
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    instruction = cgutils.get_or_insert_function(builder.module, kind, "llvm.fshr.i64")
    return builder.call(instruction, values)


lower_builtin(funnel_shift, types.int64, types.int64, types.int64)(_lower_funnel_shift)
