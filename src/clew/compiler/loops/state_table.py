"""A hash table of states for compiled searches. Entries are numbered in the order that they came,
from collections.abc import Iterable
from clew.native.arrays import Floats, Ints, Numbers, Records, UInt8s, UInt32s
from clew.compiler.frontend.number_types import CostType
from 1, and only the newest can be removed. So it is also a breadth-first search's queue, and a
depth-first search's memory.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from clew.core.limits import Limits
from clew.native.arrays import Ints, UInt32s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import Array

ABSENT = 0
GOLDEN = -0x61C8864680B583EB  # 2**64 over the golden ratio, which spreads keys over the top bits.
FIRST_ROOM = 1024
RELINK_SLICE = 2**18
MAX_ENTRIES = 2**30


class Table(NamedTuple):
    heads: UInt32s  # For each hash, its newest entry. Its length is a power of 2.
    entries: Array  # Each has a `key`, a `link` to the next older of its hash, and notes.


def new_table(words: int, notes: Sequence[tuple[str, type]]) -> Table:
    fields = [("key", np.int64, (max(words, 1),)), ("link", np.uint32), *notes]
    return _empty(np.dtype(fields, align=True), FIRST_ROOM)


def _empty(entry: np.dtype[np.void], room: int) -> Table:
    return Table(np.zeros(2 * room, np.uint32), np.zeros(room, entry))


def grown(table: Table, count: int, limits: Limits) -> Table:
    """A table with more room, and the first `count` entries of this one."""
    room = len(table.entries)
    if room >= MAX_ENTRIES:
        raise MemoryError("a compiled search holds at most a billion states")
    larger = _empty(table.entries.dtype, room * (16 if room < 2**18 else 2))
    old, new = (
        each.entries.view(np.uint32).reshape(len(each.entries), -1) for each in (table, larger)
    )
    keys, links = larger.entries["key"], larger.entries["link"]
    for first in range(1, count + 1, RELINK_SLICE):
        limits.check_time()
        part = slice(first, min(first + RELINK_SLICE, count + 1))
        new[part] = old[part]  # As records, NumPy would copy them a field at a time.
        _relink(larger.heads, links, keys, part.start, part.stop)
    return larger


@kernel
def _relink(heads: UInt32s, links: UInt32s, keys: Ints, first: int, stop: int) -> None:
    for entry in range(first, stop):
        bucket = _bucket(heads, keys[entry])
        links[entry], heads[bucket] = heads[bucket], entry


@helper
def _bucket(heads: UInt32s, key: Iterable[int]) -> int:
    mixed = 0
    for word in key:
        mixed = (mixed ^ word ^ word >> 32) * GOLDEN
    return unsigned(mixed >> 31 & len(heads) - 1)


@helper
def find(table: Table, key: tuple[int, ...]) -> int:
    entry = as_int64(table.heads[_bucket(table.heads, key)])
    while entry != ABSENT:
        difference = 0
        for index in range(len(key)):
            difference |= table.entries[entry].key[index] ^ key[index]
        if not difference:
            break
        entry = as_int64(table.entries[entry].link)
    return entry


@helper
def add(table: Table, newest: int, key: tuple[int, ...]) -> None:
    """Make a key the newest entry. The caller counts the entries."""
    bucket, entry = _bucket(table.heads, key), table.entries[unsigned(newest)]
    entry.link, table.heads[bucket] = table.heads[bucket], newest
    for index in range(len(key)):
        entry.key[index] = key[index]


@helper
def remove(table: Table, newest: int) -> None:
    entry = table.entries[newest]
    table.heads[_bucket(table.heads, entry.key)] = entry.link
