"""A priority queue for searches whose priorities never fall: a radix heap of 8-bit digits.

Keys are integers, 0 or more. The bits of a float that is not negative sort as the float does, so
one queue serves every cost, exactly, at a speed that does not depend on how the costs are spread.

`floor` is the key last taken. An entry sits in the bucket named by the highest digit in which its
key differs from the floor, and by its own value of that digit:

    key      | same as floor | digit | ...rest... |
    bucket =   256 * (place of the digit) + digit

So buckets are in order of key, and each bucket of place 0 holds one key. When the first bucket is
of a higher place, its least key becomes the floor and its entries move to lower places. Equal keys
leave newest first, or nearly so, which sends A* straight across a plateau.

Ahuja, Mehlhorn, Orlin and Tarjan, "Faster algorithms for the shortest path problem", 1990.
"""

from typing import Annotated, NamedTuple

import numpy as np

from clew.native.bits import as_int64, highest_bit, lowest_bit, unsigned
from clew.native.kernel import helper
from clew.native.records import Array, doubled, records

DIGIT_BITS = 8
DIGITS = 1 << DIGIT_BITS
BUCKETS = 8 * DIGITS
GROUP_BITS = 5  # 32 buckets share a word of flags. Keys have 63 bits, so 60 groups are used.
GROUP_MASK = (1 << GROUP_BITS) - 1
END = 0  # Entry 0 is never used, and ends every list.


class Entry:
    key: int
    value: Annotated[int, np.uint32]
    next: Annotated[int, np.uint32]


class Buckets:
    floor: int
    count: int
    used: int  # Entries after this one are untouched.
    spare: int  # The head of the list of entries that were given back.
    groups: int  # Bit g is set where filled[g] is not 0.
    filled: Annotated[Array, (np.int64, BUCKETS >> GROUP_BITS)]  # A bit for each bucket.
    heads: Annotated[Array, (np.uint32, BUCKETS)]


class RadixHeap(NamedTuple):
    buckets: Array  # One record.
    entries: Array


def new_queue() -> RadixHeap:
    return RadixHeap(records(Buckets, 1), records(Entry, 4096))


def is_crowded(queue: RadixHeap) -> bool:
    return bool(2 * queue.buckets["count"][0] > len(queue.entries))


def grown(queue: RadixHeap) -> RadixHeap:
    return RadixHeap(queue.buckets, doubled(queue.entries))


@helper
def clear(queue: RadixHeap) -> None:
    buckets = queue.buckets[0]
    while buckets.groups:
        _take_bucket(buckets, _first_bucket(buckets))
    buckets.floor = buckets.count = buckets.used = buckets.spare = 0


@helper
def has_room(queue: RadixHeap, count: int) -> bool:
    return size(queue) + count < len(queue.entries)


@helper
def size(queue: RadixHeap) -> int:
    return as_int64(queue.buckets[0].count)


@helper
def last_key(queue: RadixHeap) -> int:
    """The key of the item last removed."""
    return as_int64(queue.buckets[0].floor)


@helper
def push(queue: RadixHeap, key: int, item: int) -> None:
    """Add an item. A key that rounding has put below the floor counts as the floor."""
    buckets = queue.buckets[0]
    slot = unsigned(buckets.spare)
    if slot == END:
        buckets.used += 1
        slot = unsigned(buckets.used)
    else:
        buckets.spare = queue.entries[slot].next
    buckets.count += 1
    entry = queue.entries[slot]
    entry.key = max(key, buckets.floor)
    entry.value = item
    _file(buckets, entry, slot)


@helper
def pop(queue: RadixHeap) -> int:
    """Remove an item of least key from a queue that is not empty."""
    buckets, entries = queue.buckets[0], queue.entries
    bucket = buckets.floor & (DIGITS - 1)
    if buckets.heads[bucket] == END:  # Ties with the floor need no search.
        bucket = _first_bucket(buckets)
    slot = as_int64(buckets.heads[bucket])
    if entries[slot].next == END:
        _take_bucket(buckets, bucket)
    elif bucket < DIGITS:
        buckets.heads[bucket] = entries[slot].next
    else:
        slot = _split(queue, _take_bucket(buckets, bucket))
    entry = entries[unsigned(slot)]
    buckets.floor = entry.key
    entry.next = buckets.spare
    buckets.spare = slot
    buckets.count -= 1
    return as_int64(entry.value)


@helper
def upcoming(queue: RadixHeap) -> int:
    """An item that will leave soon, and most often next. The queue is not empty."""
    buckets = queue.buckets[0]
    return as_int64(queue.entries[buckets.heads[unsigned(_first_bucket(buckets))]].value)


@helper
def _split(queue: RadixHeap, head: int) -> int:
    """Give the slot of a list's least entry, and file the others anew with that as the floor."""
    buckets, entries = queue.buckets[0], queue.entries
    least, floor = head, entries[head].key
    slot = as_int64(entries[head].next)
    while slot != END:
        if entries[slot].key < floor:
            least, floor = slot, entries[slot].key
        slot = as_int64(entries[slot].next)
    buckets.floor = floor
    slot = head
    while slot != END:
        following = as_int64(entries[slot].next)
        if slot != least:
            _file(buckets, entries[slot], slot)
        slot = following
    return least


@helper
def _file(buckets: Buckets, entry: Entry, slot: int) -> None:
    place = highest_bit((entry.key ^ buckets.floor) | 1) >> 3
    bucket = unsigned(place * DIGITS + ((entry.key >> (place * DIGIT_BITS)) & (DIGITS - 1)))
    entry.next = buckets.heads[bucket]
    buckets.heads[bucket] = slot
    buckets.filled[bucket >> GROUP_BITS] |= 1 << (bucket & GROUP_MASK)
    buckets.groups |= 1 << (bucket >> GROUP_BITS)


@helper
def _first_bucket(buckets: Buckets) -> int:
    group = lowest_bit(buckets.groups)
    return (group << GROUP_BITS) + lowest_bit(buckets.filled[group])


@helper
def _take_bucket(buckets: Buckets, bucket: int) -> int:
    """Empty the first bucket, and give the head of its list."""
    group = unsigned(bucket) >> GROUP_BITS
    head = as_int64(buckets.heads[bucket])
    buckets.heads[bucket] = END
    flags = buckets.filled[group] & (buckets.filled[group] - 1)
    buckets.filled[group] = flags
    buckets.groups ^= as_int64(flags == 0) << group
    return head
