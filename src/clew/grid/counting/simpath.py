"""Simpath: counting the paths of a block by dynamic programming over a frontier.

Each junction of the frontier has a *slot*, and a state gives each slot its *mate*: itself if no
piece touches it, INNER if one runs through it, or else the slot at the other end of its piece. That
is ANCHOR if the piece comes from the start or a goal.

A key is two words. A slot's field is its mate XOR itself, so that an untouched one is 0:

    low    |                      | slot 11: 5 bits | ... | slot 0: 5 |
    high   | a goal is taken: 1   | slot 23: 5 bits | ... | slot 12: 5 |

A *layer* has a row for each state: its key, and then its number in limbs, the lowest first.

Knuth, "The Art of Computer Programming", volume 4A, section 7.1.4, 2011.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from clew.core.errors import Stopped
from clew.core.limits import MAX_BYTES, Meter
from clew.grid.counting.graph_reduction import NONE, Block
from clew.native.arrays import Int32s, Ints, Records
from clew.native.bits import as_int64, lowest_bit, unsigned
from clew.native.kernel import SLICE, direct_call, helper, kernel
from clew.native.records import records

FIELD_BITS, SLOTS_A_WORD = 5, 12
FIELD = 2**FIELD_BITS - 1
SLOTS = 2 * SLOTS_A_WORD
ANCHOR, INNER = FIELD - 1, FIELD
GOAL_TAKEN = 1 << FIELD_BITS * SLOTS_A_WORD
WHOLE, DEAD = -1, -2  # In place of a low word: the pieces make one path; they never can.

KEY_WORDS, LIMB_BYTES = 2, 7
LIMB_BITS = 8 * LIMB_BYTES
LIMB = 2**LIMB_BITS - 1
MOST_CHOICES = 7  # Two corridors of four, or none.
SCATTER_LOW, SCATTER_HIGH = 0x5851F42D4C957F2D, 0x2545F4914F6CDD1D

PLAIN, START, GOAL, LAST_GOAL = range(4)  # The roles of a junction.
ENDS_HERE = 1 << 4  # In a choice, beside a bit for each corridor onward.

Key = tuple[int, int]


class Step(NamedTuple):
    """The settling of one junction."""

    slot: int
    onward: Ints  # The slot that each bit of a choice leads to.
    to_ends: int  # The bits that lead to the start or a goal, which no piece may run through.
    choices: Ints
    takes_goal: int  # What ending here adds to a key's high word.


class Totals:
    states: int
    top_sum: int  # At least the sum of the layer's top limbs.


def count_along(block: Block, order: Ints, meter: Meter) -> int:
    layer = np.array([[0, 0, 1]], np.int64)
    memory = [np.empty(0, np.int64)] * 2
    totals = records(Totals, 1)
    for turn, (step, most_choices) in enumerate(_steps(block, order)):
        room = most_choices * len(layer)
        may_overflow = most_choices * (int(totals[0].top_sum) + len(layer)) > LIMB
        columns = layer.shape[1] + may_overflow
        if len(memory[turn % 2]) < room * columns:  # Untouched pages cost nothing.
            memory[turn % 2] = np.empty(2 * room * columns, np.int64)
        following = memory[turn % 2][: room * columns].reshape(room, columns)
        totals[0] = 0, 0
        _fill(step, layer, following, totals, meter)
        layer = following[: totals[0].states]
    (limbs,) = layer[:, KEY_WORDS:]  # Only WHOLE is left.
    digits = limbs.astype("<i8").view(np.uint8).reshape(-1, 8)[:, :LIMB_BYTES]
    return int.from_bytes(digits.tobytes(), "little")


def _fill(step: Step, layer: Ints, following: Ints, totals: Records[Totals], meter: Meter) -> None:
    index = np.zeros(1 << (3 * len(following) // 2).bit_length(), np.int32)
    first, at_once = 0, 1 + 4 * SLICE // layer.shape[1]
    while first < len(layer):
        if layer.nbytes + index.nbytes + following[: totals[0].states].nbytes > MAX_BYTES:
            raise Stopped(f"the limit of {MAX_BYTES // 10**9} GB of stored states was reached")
        states = layer[first : first + min(at_once, meter.allowance() - meter.expanded)]
        _settle(step, states, following, index, len(index).bit_length() - 1, totals)
        first += len(states)
        meter.expanded += len(states)
    meter.generated += int(totals[0].states)


def _steps(block: Block, order: Ints) -> Iterator[tuple[Step, int]]:
    """Each with the most states that it makes of one."""
    free, slots, settled = [*reversed(range(SLOTS))], dict[int, int](), {NONE}
    last_goal = order[block.is_goal[order]][-1]
    for junction in order.tolist():
        settled.add(junction)
        ahead = [each for each in block.neighbors[junction].tolist() if each not in settled]
        for each in (junction, *ahead):
            if each not in slots:
                slots[each] = free.pop()
        onward = np.full(ENDS_HERE.bit_length(), ANCHOR)
        onward[: len(ahead)] = [slots[each] for each in ahead]
        to_ends = sum(1 << bit for bit, each in enumerate(ahead) if not each or block.is_goal[each])
        role = START if junction == 0 else PLAIN
        if block.is_goal[junction]:
            role = LAST_GOAL if junction == last_goal else GOAL
        choices, most = _choices(role, len(ahead))
        yield Step(slots[junction], onward, to_ends, choices, GOAL_TAKEN * (role >= GOAL)), most
        free.append(slots.pop(junction))


@cache
def _choices(role: int, corridors: int) -> tuple[Ints, int]:
    """What a junction may add to the path, and the most choices that it has. The lists end in
    NONE, and are indexed by whether a goal is taken and by its corridors already in use.
    """
    table = np.full((2, 3, MOST_CHOICES + 1), NONE)
    for is_taken, used in np.ndindex(2, 3):
        must_end = role == START or (role == LAST_GOAL and not is_taken)
        may_end = must_end or (role == GOAL and not is_taken)
        choices = []
        for onward in range(2**corridors):
            degree = used + onward.bit_count()
            if (degree == 0 and not must_end) or (degree == 2 and role == PLAIN):
                choices.append(onward)
            elif degree == 1 and may_end:
                choices.append(onward | ENDS_HERE)
        table[is_taken, used, : len(choices)] = choices
    return table, int((table != NONE).sum(axis=2).max())


@direct_call
@kernel
def _settle(
    step: Step, states: Ints, following: Ints, index: Int32s, bits: int, totals: Records[Totals]
) -> None:
    """Add each state's number to that of every state that a choice turns it into."""
    for row in range(len(states)):
        key = as_int64(states[row, 0]), as_int64(states[row, 1])
        if key[0] == WHOLE:
            to = _row_of(key, following, index, bits, totals)
            _add(states, row, following, to, totals)
            continue
        mate = _mate(key, step.slot)
        used = as_int64(mate != step.slot) + as_int64(mate == INNER)
        for number in range(MOST_CHOICES):
            choice = as_int64(step.choices[as_int64(key[1] >= GOAL_TAKEN), used, number])
            if choice == NONE:
                break
            after = _chosen(key, step, choice)
            if after[0] != DEAD:
                to = _row_of(after, following, index, bits, totals)
                _add(states, row, following, to, totals)


@helper
def _chosen(key: Key, step: Step, choice: int) -> Key:
    if choice & ENDS_HERE:
        key = key[0], key[1] | step.takes_goal
    while choice:
        bit = lowest_bit(choice)
        slot = as_int64(step.onward[bit])
        if step.to_ends >> bit & 1 and _mate(key, slot) != slot:
            return DEAD, 0
        key = _linked(key, step.slot, slot)
        if key[0] < 0:
            return key
        choice &= choice - 1
    return _mated(key, step.slot, step.slot)  # The slot is free again.


@helper
def _linked(key: Key, one: int, other: int) -> Key:
    """The state in which a corridor joins the pieces at two slots. `other` may be ANCHOR."""
    one_end, other_end = _mate(key, one), ANCHOR if other == ANCHOR else _mate(key, other)
    if other_end in (INNER, one):  # A fork, or a circle.
        return DEAD, 0
    key = _mated(_mated(key, one, INNER), other, INNER)
    if one_end == ANCHOR and other_end == ANCHOR:
        return DEAD if _has_loose_end(key) else WHOLE, 0
    return _mated(_mated(key, one_end, other_end), other_end, one_end)


@helper
def _has_loose_end(key: Key) -> bool:
    loose = 0
    for slot in range(SLOTS):
        loose += as_int64(_mate(key, slot) != slot and _mate(key, slot) != INNER)
    return loose > 0


@helper
def _mate(key: Key, slot: int) -> int:
    word, place = (key[0], slot) if slot < SLOTS_A_WORD else (key[1], slot - SLOTS_A_WORD)
    return as_int64(word >> FIELD_BITS * place & FIELD) ^ slot


@helper
def _mated(key: Key, slot: int, mate: int) -> Key:
    """The key with a new mate for a slot. ANCHOR has no field, and keeps none."""
    is_low = slot < SLOTS_A_WORD
    shift = FIELD_BITS * (slot if is_low else min(slot, SLOTS) - SLOTS_A_WORD)
    word = key[0] if is_low else key[1]
    change = 0 if slot == ANCHOR else ((word >> shift ^ mate ^ slot) & FIELD) << shift
    return key[0] ^ (change if is_low else 0), key[1] ^ (0 if is_low else change)


@helper
def _row_of(key: Key, layer: Ints, index: Int32s, bits: int, totals: Records[Totals]) -> int:
    """The row of a state, which is added if it is new. The index holds each row plus 1."""
    place = key[0] * SCATTER_LOW + key[1] * SCATTER_HIGH >> 64 - bits
    while True:
        place = unsigned(place & len(index) - 1)
        if not index[place]:
            break
        row = unsigned(index[place] - 1)
        if layer[row, 0] == key[0] and layer[row, 1] == key[1]:
            return row
        place += 1
    row = unsigned(totals[0].states)
    totals[0].states = index[place] = row + 1
    layer[row, 0], layer[row, 1] = key
    for column in range(KEY_WORDS, layer.shape[1]):
        layer[row, column] = 0
    return row


@helper
def _add(states: Ints, row: int, layer: Ints, to: int, totals: Records[Totals]) -> None:
    """Add one state's number to that of another, which may have one more limb."""
    carry = limb = 0
    for column in range(KEY_WORDS, layer.shape[1]):
        limb = as_int64(states[row, column]) if column < states.shape[1] else 0
        total = as_int64(layer[to, column]) + limb + carry
        layer[to, column], carry = total & LIMB, total >> LIMB_BITS
    totals[0].top_sum += limb + 1
