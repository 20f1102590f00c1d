"""Floating-point operations in LLVM that round as Python's do, and tests of a float's size."""

import math

from llvmlite import ir as llvm
from numba.core import cgutils

WORD, DOUBLE = llvm.IntType(64), llvm.DoubleType()


def _call(builder: llvm.IRBuilder, name: str, *doubles: llvm.Value) -> llvm.Value:
    signature = llvm.FunctionType(DOUBLE, [DOUBLE] * len(doubles))
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), doubles)


def is_below(
    builder: llvm.IRBuilder, double: llvm.Value, limit: float, or_infinite: bool = False
) -> llvm.Value:
    """In magnitude. NaN never is."""
    size = _call(builder, "llvm.fabs.f64", double)
    is_small = builder.fcmp_ordered("<", size, DOUBLE(float(limit)))
    if or_infinite:
        return builder.or_(is_small, builder.fcmp_ordered("==", size, DOUBLE(math.inf)))
    return is_small


def fits_float32(builder: llvm.IRBuilder, double: llvm.Value) -> llvm.Value:
    rounded = builder.fpext(builder.fptrunc(double, llvm.FloatType()), DOUBLE)
    return builder.fcmp_ordered("==", rounded, double)


def fits_float64(builder: llvm.IRBuilder, word: llvm.Value) -> llvm.Value:
    double = builder.sitofp(word, DOUBLE)
    is_same = builder.icmp_signed("==", builder.fptosi(double, WORD), word)
    return builder.select(is_below(builder, double, 2**63), is_same, cgutils.false_bit)


def power(builder: llvm.IRBuilder, base: llvm.Value, exponent: llvm.Value) -> llvm.Value:
    """By the C library, as in Python. Numba multiplies, and LLVM would take a root for 0.5."""
    call = _call(builder, "pow", base, exponent)
    call.callee.attributes.add("nobuiltin")
    return call


def rough_power(builder: llvm.IRBuilder, base: llvm.Value, exponent: llvm.Value) -> llvm.Value:
    """Of two integers, to see how large it is."""
    return _call(
        builder, "llvm.pow.f64", *(builder.sitofp(each, DOUBLE) for each in (base, exponent))
    )


def hypot(builder: llvm.IRBuilder, x: llvm.Value, y: llvm.Value) -> llvm.Value:
    """Correctly rounded, like Python's: C's result, and one step of Newton's method."""
    length = _call(builder, "hypot", x, y)
    squares = [builder.fmul(each, each) for each in (x, y, length)]
    lost_x, lost_y, lost_length = (
        _call(builder, "llvm.fma.f64", each, each, builder.fneg(square))
        for each, square in zip((x, y, length), squares, strict=True)
    )
    larger, smaller = (_call(builder, f"llvm.{end}num.f64", *squares[:2]) for end in ("max", "min"))
    excess = builder.fadd(builder.fsub(larger, squares[2]), smaller)
    excess = builder.fadd(excess, builder.fsub(builder.fadd(lost_x, lost_y), lost_length))
    step = builder.fdiv(excess, builder.fadd(length, length))
    return builder.select(is_below(builder, step, math.inf), builder.fadd(length, step), length)
