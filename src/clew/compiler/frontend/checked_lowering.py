"""Lowering a user's rules to machine code that gives Python's numbers, or raises `NeedsPython`.

Python's integers have no limit, and it keeps integers and floats apart where Numba makes floats of
both. So each operation is checked for overflow, each conversion for loss, and each float for being
small enough that an integer in its place would have given the same.
"""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.cpu import CPUContext
from numba.core.lowering import Lower

from clew.compiler.frontend import exact_math
from clew.compiler.frontend.exact_math import DOUBLE, WORD, is_below
from clew.compiler.frontend.known_calls import MATH, is_known
from clew.compiler.frontend.number_types import (
    EXACT,
    INT64,
    Arithmetic,
    NeedsPython,
    is_narrow,
    is_numpys,
    is_only_read,
    leaves_of,
    overlap,
    range_of,
)
from clew.compiler.frontend.semantic_checks import line_with, pointing_at
from clew.core.errors import InputError

OVERFLOW = "an integer needs more than 64 bits"
INEXACT = "an integer beyond 2**53 may be held as a float"
NARROW = "this may be one of NumPy's narrow numbers, and does not fit; use int() or float() on each"
UNKNOWN = "the compiled form of this may differ from Python's"
NEGATIVE_POWER = "an integer is raised to a negative power; make the base a float"

WHOLE = types.Integer | types.Boolean
COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
BITWISE = (operator.and_, operator.or_, operator.xor)
OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
ROUNDING = (round, math.floor, math.ceil, math.trunc)

Operation = Callable[..., object]


class _CheckedContext(CPUContext):  # type: ignore[misc]
    def cast(
        self, builder: llvm.IRBuilder, value: llvm.Value, old: types.Type, new: types.Type
    ) -> llvm.Value:
        """Numba converts in many places, and all come here. Its own functions are left alone."""
        if lower := getattr(builder, "checked_by", None):
            lower.check_cast(value, old, new)
        return super().cast(builder, value, old, new)


class CheckedLower(Lower):  # type: ignore[misc]
    def init(self) -> None:
        super().init()
        self.context.__class__ = _CheckedContext
        self._arithmetic: Arithmetic = self.metadata["arithmetic"]
        self._is_only_read = False  # A narrow number that is converted now goes no further.
        self._is_explicit = False  # The rules ask for this conversion.
        self._narrowed: dict[str, range] = {}  # Variables that may be of a narrow type in Python.
        self._integers = INT64  # The limits of the operation that is being lowered,
        self._target = ""  # and the variable that it goes to.

    def require(self, condition: llvm.Value, reason: str) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(condition)):
            self.return_exception(NeedsPython, (line_with(*self._place, reason),))

    def refuse_if(self, is_refused: bool, reason: str = UNKNOWN) -> None:
        if is_refused:
            self.require(cgutils.false_bit, reason)

    @property
    def _place(self) -> tuple[str, int]:
        return self.loc.filename, self.loc.line

    @contextmanager
    def _reading(self, is_only_read: bool = True, is_explicit: bool = False) -> Iterator[None]:
        before = self._is_only_read, self._is_explicit
        self._is_only_read, self._is_explicit = is_only_read, is_explicit
        yield
        self._is_only_read, self._is_explicit = before

    # Conversions

    def check_cast(self, value: llvm.Value, old: types.Type, new: types.Type) -> None:
        old, new = types.unliteral(old), types.unliteral(new)
        if old == new or not isinstance(old, types.Number) or not isinstance(new, types.Number):
            return
        if not self._is_only_read:
            self._lose_type(old)
        if isinstance(old, types.Integer) and isinstance(new, types.Integer):
            self._require_within(self._word(value, old), new.minval, new.maxval, NARROW)
        elif isinstance(old, types.Integer) and not self._is_explicit:
            self.require(exact_math.fits_float64(self.builder, self._word(value, old)), INEXACT)
        elif isinstance(old, types.Float) and isinstance(new, types.Integer):
            double = self._double(value, old)
            self.require(is_below(self.builder, double, 2**63), OVERFLOW)
            word = self.builder.fptosi(double, WORD)
            self._require_within(word, new.minval, new.maxval, NARROW)
            if not self._is_explicit:
                is_whole = self.builder.fcmp_ordered(
                    "==", self.builder.sitofp(word, DOUBLE), double
                )
                self.require(is_whole, "a float is stored among integers")

    def _lose_type(self, *kinds: types.Type) -> None:
        for leaf in filter(is_narrow, leaves_of(*kinds)):
            self._arithmetic.meet(leaf)
            self.refuse_if(not isinstance(leaf, types.Integer), NARROW)

    def _word(self, value: llvm.Value, kind: types.Type) -> llvm.Value:
        if kind == types.uint64:
            self.require(self.builder.icmp_signed(">=", value, WORD(0)), OVERFLOW)
        return CPUContext.cast(self.context, self.builder, value, kind, types.int64)

    def _double(self, value: llvm.Value, kind: types.Type) -> llvm.Value:
        return CPUContext.cast(self.context, self.builder, value, kind, types.float64)

    def _require_within(self, word: llvm.Value, low: int, high: int, reason: str) -> None:
        for relation, limit in ((">=", low), ("<=", high)):
            if INT64.start < limit < INT64.stop - 1:
                self.require(self.builder.icmp_signed(relation, word, WORD(limit)), reason)

    def _require_fits(self, *words: llvm.Value) -> None:
        integers = self._integers
        for word in words:
            self._require_within(word, integers.start, integers.stop - 1, NARROW)

    # Statements

    def lower_inst(self, step: ir.Stmt) -> None:
        self.builder.checked_by = self
        self._target = step.target.name if isinstance(step, ir.Assign) else ""
        is_store = isinstance(step, ir.SetItem | ir.StaticSetItem)
        if is_store or isinstance(step, ir.SetAttr):
            self._check_store(step)
        if isinstance(step, ir.Return):
            self.refuse_if(isinstance(self.typeof(step.value.name), types.Set))
        with self._reading(is_store or isinstance(step, ir.Branch | ir.Print)):
            super().lower_inst(step)

    def set_exception(self, *_: object, **__: object) -> None:
        self.refuse_if(True, "an exception is raised within try")

    def _check_store(self, store: ir.Stmt) -> None:
        target, kind = self.typeof(store.target.name), self.typeof(store.value.name)
        if is_numpys(target):
            return
        slot = (
            target.typeof(store.attr)
            if isinstance(store, ir.SetAttr)
            else getattr(target, "dtype", kind)
        )
        if slot != kind:
            self._lose_type(kind, slot)
        limit = 1 if slot == types.boolean else 255 if getattr(target, "is_bytes", False) else None
        if limit and isinstance(kind, types.Integer):
            word = self._word(self.loadvar(store.value.name), kind)
            self._require_within(word, 0, limit, "an integer is too large for its list")

    # Expressions

    def lower_expr(self, kind: types.Type, expr: ir.Expr) -> llvm.Value:
        if expr.op in ("binop", "inplace_binop"):
            operation = expr.fn if expr.op == "binop" else expr.immutable_fn
            return self._lower_operation(kind, expr, operation, [expr.lhs, expr.rhs])
        if expr.op == "unary":
            return self._lower_operation(kind, expr, expr.fn, [expr.value])
        if expr.op == "call":
            return self._lower_call(kind, expr)
        if expr.op in ("getiter", "exhaust_iter"):
            self.refuse_if(isinstance(self.typeof(expr.value.name), types.Set))
        with self._reading(expr.op in ("getitem", "static_getitem")):
            return super().lower_expr(kind, expr)

    def _lower_call(self, kind: types.Type, call: ir.Expr) -> llvm.Value:
        called = self.typeof(call.func.name)
        operands = [each for each in call.list_vars() if each is not call.func]
        key = getattr(called, "typing_key", called)
        kinds = [self.typeof(each.name) for each in operands]
        is_checked = key in (abs, divmod, pow, *ROUNDING, *MATH)
        is_plain = not (call.kws or call.vararg) and all(map(_is_number, kinds))
        self.refuse_if(not is_known(called, kinds) or (is_checked and not is_plain))
        if is_checked and is_plain:
            return self._lower_operation(kind, call, operator.pow if key is pow else key, call.args)
        if getattr(called, "this", None) in (types.List(types.boolean), types.Set(types.boolean)):
            self.refuse_if(key != "list.pop" and types.int64 in leaves_of(*kinds))
        is_conversion = isinstance(called, types.NumberClass)
        with self._reading(is_conversion or key in (range, bool, slice), is_conversion):
            return super().lower_expr(kind, call)

    def _lower_operation(
        self, kind: types.Type, expr: ir.Expr, operation: Operation, operands: list[ir.Var]
    ) -> llvm.Value:
        given = [self.typeof(each.name) for each in operands]
        kinds = [_as_number(each) for each in given]
        with self._reading():
            values = [
                self.context.cast(self.builder, self.loadvar(each.name), old, new)
                for each, old, new in zip(operands, given, kinds, strict=True)
            ]
            result = None
            if operation in (*COMPARISONS, operator.contains, operator.is_, operator.is_not):
                self._check_comparison(operation, values, kinds)
            elif not all(map(_is_number, kinds)):
                is_array = any(isinstance(each, types.Array) for each in kinds)
                is_odd = operation in (operator.pow, operator.lshift, operator.rshift) or any(
                    map(is_narrow, leaves_of(*kinds))
                )
                self.refuse_if(
                    is_odd
                    and operation is not operator.not_
                    and (is_array or types.complex128 in kinds)
                )
            elif operation in MATH or operation is round:
                result = self._math(operation, values, kinds, kind)
            elif operation is not operator.not_:
                result = self._arithmetic_on(operation, values, kinds, kind, operands)
            result = super().lower_expr(kind, expr) if result is None else result
        if kind == types.float64 and operation not in (
            operator.truediv,
            math.fabs,
            abs,
            operator.neg,
        ):
            self._check_float(result, values, kinds)
        return result

    def _check_comparison(
        self, operation: Operation, values: list[llvm.Value], kinds: list[types.Type]
    ) -> None:
        if operation in (operator.is_, operator.is_not):
            are_bools = kinds == [types.boolean] * 2 and not self._arithmetic.uses_numpy
            self.refuse_if(all(map(_is_number, kinds)) and not are_bools)
            return
        leaves = {leaf for leaf in leaves_of(*kinds) if isinstance(leaf, types.Number)}
        is_mixed = len(leaves) > 1 and bool(leaves & {*types.real_domain, types.uint64})
        if not is_mixed or kinds[0] == kinds[1]:
            return
        numbers = [
            self._double(*each) for each in zip(values, kinds, strict=True) if _is_number(each[1])
        ]
        self.refuse_if(not numbers)
        for double in numbers:
            if types.float32 in leaves:  # NumPy rounds a plain float to compare it.
                self.require(exact_math.fits_float32(self.builder, double), NARROW)
            elif len(numbers) == 1:  # Numba's own code converts the others.
                self.require(is_below(self.builder, double, EXACT, or_infinite=True), INEXACT)

    def _arithmetic_on(
        self,
        operation: Operation,
        values: list[llvm.Value],
        kinds: list[types.Type],
        kind: types.Type,
        operands: list[ir.Var],
    ) -> llvm.Value | None:
        """Check the operands. It gives the result only where Numba's own would be another."""
        is_closed = {*kinds} == {types.uint64} and operation in BITWISE
        is_closed |= {*kinds} == {types.float32} and operation in (*OVERFLOWING, operator.truediv)
        if is_closed:
            return None
        self._integers = self._narrowest(kinds, operands)
        self._lose_type(*(each for each in kinds if not isinstance(each, WHOLE)))
        if all(isinstance(each, WHOLE) for each in kinds):
            is_logical = self._arithmetic.uses_numpy and {*kinds} == {types.boolean}
            words = [self._word(*each) for each in zip(values, kinds, strict=True)]
            self._check_integers(operation, words, is_logical)
        elif operation is operator.pow and kind == types.float64:
            return exact_math.power(self.builder, *map(self._double, values, kinds))
        elif operation in (operator.floordiv, divmod):
            self.require(is_below(self.builder, self._double(values[0], kinds[0]), EXACT), INEXACT)
        return None

    def _narrowest(self, kinds: list[types.Type], operands: list[ir.Var]) -> range:
        """The integers that this operation may meet. If its result travels, so do those limits."""
        integers = INT64
        for kind, operand in zip(kinds, operands, strict=True):
            integers = overlap(integers, self._narrowed.get(operand.name) or range_of(kind))
        if integers != INT64 and all(isinstance(each, WHOLE) for each in kinds):
            self._narrowed[self._target] = integers
            if not is_only_read(self._target, self.func_ir, self.typeof):
                self._arithmetic.integers = overlap(self._arithmetic.integers, integers)
        return overlap(self._arithmetic.integers, integers)

    def _check_integers(
        self, operation: Operation, words: list[llvm.Value], is_logical: bool
    ) -> None:
        builder, first, last = self.builder, words[0], words[-1]
        self._require_fits(*words)
        if operation in OVERFLOWING:
            outcome = getattr(builder, f"{OVERFLOWING[operation]}_with_overflow")(first, last)
            self.require(builder.not_(builder.extract_value(outcome, 1)), OVERFLOW)
            self._require_fits(result := builder.extract_value(outcome, 0))
            if is_logical:  # NumPy's True + True is True.
                self._require_within(result, 0, 1, NARROW)
        elif operation in (operator.lshift, operator.rshift):
            self.require(builder.icmp_unsigned("<", last, WORD(64)), OVERFLOW)
            if operation is operator.lshift:
                back = builder.ashr(result := builder.shl(first, last), last)
                self.require(builder.icmp_signed("==", back, first), OVERFLOW)
                self._require_fits(result)
        elif operation is operator.pow:
            with cgutils.if_unlikely(builder, builder.icmp_signed("<", last, WORD(0))):
                self.return_exception(InputError, (pointing_at(*self._place, NEGATIVE_POWER),))
            power = exact_math.rough_power(builder, first, last)
            self.require(
                is_below(builder, power, min(self._integers.stop, 0.999 * 2**63)),
                OVERFLOW,
            )
        elif operation is operator.truediv:
            for word in words:
                self._require_within(word, -EXACT, EXACT, INEXACT)
        elif operation is operator.invert:
            self._require_fits(builder.not_(first))
        elif operation not in (*BITWISE, operator.pos):  # The lowest integer has no opposite.
            self._require_within(first, INT64.start + 1, INT64.stop, OVERFLOW)
            if operation is operator.neg or self._integers.start:
                self._require_fits(builder.neg(first))

    def _math(
        self,
        function: Operation,
        values: list[llvm.Value],
        kinds: list[types.Type],
        kind: types.Type,
    ) -> llvm.Value | None:
        """Python's functions widen a `float32`, and raise an error where C's give no number."""
        self.refuse_if(types.float32 in kinds or (function is round and len(values) > 1), NARROW)
        doubles = [*map(self._double, values, kinds)]
        if function in (*ROUNDING, math.gcd):
            for double in doubles:
                self.require(is_below(self.builder, double, EXACT), INEXACT)
        elif function is math.pow and kind == types.float64:
            return exact_math.power(self.builder, *doubles)
        elif function is math.hypot and kind == types.float64:
            return exact_math.hypot(self.builder, *doubles)
        return None

    def _check_float(
        self, result: llvm.Value, values: list[llvm.Value], kinds: list[types.Type]
    ) -> None:
        """An infinity may come only from another."""
        builder = self.builder
        with cgutils.if_unlikely(builder, builder.not_(is_below(builder, result, EXACT))):
            is_passed_on = cgutils.false_bit
            for value in (
                value for value, kind in zip(values, kinds, strict=True) if kind == types.float64
            ):
                is_passed_on = builder.or_(
                    is_passed_on, builder.not_(is_below(builder, value, math.inf))
                )
            is_infinite = is_below(builder, result, 0, or_infinite=True)
            self.require(builder.and_(is_passed_on, is_infinite), INEXACT)


def _as_number(kind: types.Type) -> types.Type:
    if isinstance(kind, types.IntEnumMember):
        return kind.dtype
    is_literal = isinstance(kind, types.IntegerLiteral | types.BooleanLiteral)
    return types.unliteral(kind) if is_literal else kind


def _is_number(kind: types.Type) -> bool:
    return isinstance(_as_number(kind), types.Integer | types.Boolean | types.Float)
