"""Letting a compiled rule that loops for ever see the time limit and Ctrl-C.

Each function counts the turns of its loops. Every so many it reads the processor's clock, and every
few milliseconds by that it takes the GIL and calls Python, which may raise an exception.
"""

import ctypes
import threading
from collections.abc import Sequence

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.extending import intrinsic

from clew.compiler.frontend.exact_math import WORD
from clew.core.limits import Meter

TURNS = 256
PERIOD_BITS = 24  # Of clock cycles.

_period = ctypes.c_int64()  # That of the last call, on any thread.
_running = threading.local()


def obey(meter: Meter) -> None:
    """Until further notice, rules on this thread keep this time limit."""
    _running.meter = meter


def _poll() -> None:
    """Signal handlers run as Python enters it."""
    _running.meter.check_time()
    if _running.meter.enclosing:
        _running.meter.enclosing.check_time()


def _count_turn(
    context: BaseContext, builder: llvm.IRBuilder, _: object, arguments: Sequence[llvm.Value]
) -> llvm.Value:
    turns = builder.add(arguments[0], WORD(1))
    with cgutils.if_unlikely(
        builder, cgutils.is_null(builder, builder.and_(turns, WORD(TURNS - 1)))
    ):
        clock = cgutils.get_or_insert_function(
            builder.module, llvm.FunctionType(WORD, []), "llvm.readcyclecounter"
        )
        # With no such clock it reads 0, and the turns alone end a period.
        period = builder.lshr(builder.add(builder.call(clock, []), turns), WORD(PERIOD_BITS))
        last = builder.inttoptr(WORD(ctypes.addressof(_period)), WORD.as_pointer())
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", period, builder.load(last))):
            builder.store(period, last)
            _call_poll(context, builder)
    return turns


def _call_poll(context: BaseContext, builder: llvm.IRBuilder) -> None:
    python = context.get_python_api(builder)
    lock = python.gil_ensure()
    outcome = python.call_function_objargs(builder.inttoptr(WORD(id(_poll)), python.pyobj), ())
    python.decref(outcome)
    python.gil_release(lock)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, outcome)):
        context.call_conv.return_exc(builder)


count_turn = intrinsic(lambda _, turns: (types.int64(types.int64), _count_turn))
