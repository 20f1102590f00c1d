"""`NUMBA_BOUNDSCHECK=1` must reach every kind of access, or a checked run would prove nothing."""

FAULTS = """
from typing import Annotated, NamedTuple
import numpy as np
from clew.native import simd
from clew.native.bits import highest_bit, lowest_bit, unsigned
from clew.native.kernel import helper, kernel, direct_call
from clew.native.records import Array, records

class Note:
    items: Annotated[Array, (np.int64, 4)]

class Kit(NamedTuple):
    items: Array
    notes: Array
    rows: Array

@helper
def inlined(items, index):
    return items[index]

def access(kit, way, index):
    if way == 0: return kit.items[index]
    if way == 1: kit.items[index] = 1
    if way == 2: return inlined(kit.items, index)
    if way == 3: return kit.notes[index].items[0]
    if way == 4: return kit.notes[0].items[index]
    if way == 5: return simd.nonzero_lanes(simd.load(kit.rows, index))
    if way == 6: simd.store(kit.rows, index, simd.filled(1))
    if way == 7: return simd.nonzero_lanes(simd.load(kit.rows, 3 - index))
    if way == 8: return kit.items[unsigned(3 - index)]
    if way == 9: return lowest_bit(4 - index)
    if way == 10: return highest_bit(4 - index)
    return 0

# Each array is a part of a longer one, so that a fault which gets through does no harm.
kit = Kit(np.zeros(9, np.int64)[2:6], records(Note, 9)[2:6], simd.vectors(9)[2:6])
call = direct_call(kernel(access))
for way in range(11):
    call(kit, way, 3)
    try:
        call(kit, way, 4)
        print("missed", way)
    except (IndexError, ValueError):
        print("caught")
"""


def test_a_checked_run_catches_each_kind_of_fault(write, python):
    done = python(write(FAULTS, "faults.py"), NUMBA_BOUNDSCHECK="1")
    assert done.stdout.splitlines() == ["caught"] * 11, done.stderr


OVERRUN = """
import numpy as np
from clew.native.kernel import kernel
from clew.core.limits import compile_hooks

@kernel
def read(items, index):
    return items[index]

compile_hooks.append(lambda _: print("compiling"))
try:
    print(read(np.arange(9)[:4], 4))
except IndexError:
    print("caught")
"""


def test_checked_and_unchecked_code_share_a_cache_and_stay_apart(write, python, monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK", raising=False)
    program = write(OVERRUN, "overrun.py")
    runs = [python(program, **each).stdout.split() for each in [{}, {"NUMBA_BOUNDSCHECK": "1"}] * 2]
    assert runs == [["compiling", "4"], ["compiling", "caught"], ["4"], ["caught"]]
