"""Compiled rules of either style, behind the one set of functions that the loops call.

Every function takes the problem's record, and most a `state`, which for a reversible problem is a
dummy 0. The moves still to be tried from a state are a pair of integers `(next, stop)`, and none is
left when the two are equal: either a range in a stack of moves, or a bit mask and 0.
"""

import math
from collections.abc import Callable
from types import UnionType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.core.typing import Signature
from numba.extending import intrinsic

from clew.compiler.frontend.jit_methods import MASK, JitMethods
from clew.compiler.frontend.number_types import CostType
from clew.compiler.frontend.self_record import self_within
from clew.core.errors import InputError
from clew.native.arrays import Ints
from clew.native.bits import lowest_bit, unsigned
from clew.search.problem.interfaces import key_of

Rule = Callable[..., Any]
INTEGER = types.int64
MOST_COST = {np.int64: 2**61, np.float64: 2**52}  # Two of them add up exactly.

# These call the user's code, which may allocate and raise, so they keep Numba's runtime.
adapter: Callable[[Rule], Rule] = numba.njit(forceinline=True, no_cpython_wrapper=True, _nrt=True)


class Rules(NamedTuple):
    as_self: Rule  # (the bytes of a record) -> problem
    number: CostType  # The dtype of costs.
    key_words: int  # 0 without keys.
    masked: bool  # Its moves are the bits of a mask.
    gather: Rule  # (problem, state, stack, top) -> (next, stop, top); it may pass the stack's end.
    take: Rule  # (stack, next) -> (move, next)
    spare: Rule  # (problem, move, stack, next, stop) -> next, without the way back from that move
    advance: Rule  # (problem, state, move) -> state
    retreat: Rule  # (problem, move)
    is_goal: Rule  # (problem, state)
    total: Rule  # (problem, state, move, the cost so far)
    estimate: Rule  # (problem, state)
    key: Rule  # (problem, state) -> a tuple of integers


def adapt(problem: object, translation: JitMethods, reversible: bool) -> Rules:
    def method(
        name: str, kinds: type | UnionType = object, wanted: str = "", moves: int = 0
    ) -> tuple[Rule, types.Type]:
        """The user's method, taking a state whether it needs one or not."""
        rule, result = translation.method(name, *[INTEGER] * (moves + (not reversible)))
        if not isinstance(result, kinds):
            raise _wrong_result(problem, name, wanted, result)
        if reversible:
            return adapter(lambda problem, state, *move: rule(problem, *move)), result
        return rule, result

    def optional(name: str, default: int, moves: int = 0) -> tuple[Rule, types.Type]:
        if getattr(problem, name, None) is None:
            return adapter(lambda problem, state, *move: default), INTEGER
        return method(name, types.Integer | types.Float, "a number", moves)

    if reversible:
        do, undo = method("do", moves=1)[0], method("undo", moves=1)[0]
        advance, retreat = _in_place(do), adapter(lambda problem, move: undo(problem, 0, move))
        key, key_words = adapter(lambda problem, state: (0,)), 0
    else:
        advance, state_type = method("apply", types.Integer, "an integer", moves=1)
        translation.arithmetic.meet(state_type)
        retreat = adapter(lambda problem, move: None)
        key, key_words = adapter(lambda problem, state: (state,)), 1
    if key_of(problem):
        key, key_words = _as_words(problem, *method("key"))
    moves, moves_type = method("moves")
    gather, take = _listing(problem, moves, moves_type)
    if moves_type != MASK:
        translation.arithmetic.meet(moves_type.iterator_type.yield_type)
    spare = adapter(lambda problem, move, stack, first, stop: first)
    if reversible and getattr(problem, "way_back", None) is not None:
        way_back, _ = method("way_back", types.Integer, "an integer", moves=1)
        spare = _sparing(way_back, moves_type == MASK)
    is_goal, _ = method("is_goal", types.Boolean | types.Integer, "true or false")
    (cost, cost_type), (estimate, estimate_type) = optional("cost", 1, 1), optional("estimate", 0)
    is_float = isinstance(cost_type, types.Float) or isinstance(estimate_type, types.Float)
    number = np.float64 if is_float else np.int64
    return Rules(
        as_self=self_within(translation.self_type),
        number=number,
        key_words=key_words,
        masked=moves_type == MASK,
        gather=gather,
        take=take,
        spare=spare,
        advance=adapter(lambda *arguments: np.int64(advance(*arguments))),
        retreat=retreat,
        is_goal=is_goal,
        total=_adding(cost, number, is_priced=getattr(problem, "cost", None) is not None),
        estimate=_checked(estimate, number, finite=False),
        key=key,
    )


def _wrong_result(problem: object, name: str, wanted: str, result: types.Type) -> InputError:
    where = f"{type(problem).__name__}.{name}"
    return InputError(f"cannot compile {where}: it must always return {wanted}, not {result}")


def _in_place(do: Rule) -> Rule:
    def advance(problem: object, state: int, move: int) -> int:
        do(problem, state, move)
        return 0

    return adapter(advance)


def _checked(rule: Rule, number: CostType, finite: bool) -> Rule:
    """The Python rules will say what is wrong with one that is negative."""
    limit = MOST_COST[number]

    def checked(*arguments: object) -> np.int64 | np.float64:
        value = number(rule(*arguments))
        if not 0 <= value < limit and (finite or value != math.inf):
            raise ValueError("a cost or an estimate is too large to be added exactly")
        return value

    return adapter(checked)


def _adding(cost: Rule, number: CostType, is_priced: bool) -> Rule:
    if not is_priced:
        return adapter(lambda problem, state, move, so_far: so_far + 1)
    price = _checked(cost, number, finite=True)
    add = adapter(lambda problem, state, move, so_far: so_far + price(problem, state, move))
    return _checked(add, number, finite=True)


def _as_words(problem: object, key: Rule, result: types.Type) -> tuple[Rule, int]:
    if isinstance(result, types.Integer):
        return adapter(lambda problem, state: (np.int64(key(problem, state)),)), 1
    if isinstance(result, types.UniTuple) and types.unliteral(result.dtype) == INTEGER:
        return key, len(result)
    raise _wrong_result(problem, "key", "an integer or a tuple of integers", result)


def _listing(problem: object, moves: Rule, result: types.Type) -> tuple[Rule, Rule]:
    def gather_mask(problem: object, state: int, stack: Ints, top: int) -> tuple[int, int, int]:
        mask = _mask_of(moves(problem, state))
        if mask < 0:
            raise ValueError("clew.bits() takes only bits 0 to 62")
        return mask, 0, top

    def gather_items(problem: object, state: int, stack: Ints, top: int) -> tuple[int, int, int]:
        stop = top
        for move in moves(problem, state):
            if stop >= len(stack):
                return top, stop, stop + 1
            stack[unsigned(stop)] = move
            stop += 1
        return top, stop, stop

    if result == MASK:
        return adapter(gather_mask), adapter(lambda _, mask: (lowest_bit(mask), mask & (mask - 1)))
    item = result.iterator_type.yield_type if isinstance(result, types.IterableType) else None
    if not isinstance(item, types.Integer):
        raise _wrong_result(problem, "moves", "or yield integers, or clew.bits(mask)", result)
    return adapter(gather_items), adapter(lambda stack, at: (stack[unsigned(at)], at + 1))


def _sparing(way_back: Rule, masked: bool) -> Rule:
    def from_mask(problem: object, move: int, stack: Ints, mask: int, stop: int) -> int:
        back: int = way_back(problem, 0, move)
        return mask & ~(1 << back) if 0 <= back < 63 else mask

    def from_items(problem: object, move: int, stack: Ints, first: int, stop: int) -> int:
        back, kept = way_back(problem, 0, move), stop
        for at in range(stop - 1, first - 1, -1):  # The rest close up towards the end.
            if stack[unsigned(at)] != back:
                kept -= 1
                stack[unsigned(kept)] = stack[unsigned(at)]
        return kept

    return adapter(from_mask if masked else from_items)


def _unwrap(typing_context: object, mask: types.Type) -> tuple[Signature, Rule]:
    return INTEGER(mask), lambda context, builder, signature, values: values[0]


_mask_of = intrinsic(_unwrap)
