"""A hash table of packed states, by open addressing.

Entries lie end to end in the order that they came, and only the newest can be removed. So the table
is also a breadth-first search's queue, and a depth-first search's memory. An entry is some notes, a
key and perhaps a state. It is known by its offset over 4, which is never 0. A slot holds that in
its low bits, and in the rest a part of the hash, which spares most looks at other entries.
"""

from ctypes import Structure

from clew.compiler.loops.interface import KEY, Search, are_same, copy_words, hash_of, size_of
from clew.compiler.translator.library.primitives import prefetch
from clew.compiler.translator.library.records import UInt32, Word, nth, record

IS_CHECKED = False
ABSENT = 0
FIRST_ENTRY = 2
LEAST_ITEM = KEY + 8  # Bytes. No entry is larger than the item that it is made from.
LOOKAHEAD = 16


@record
class Slot(Structure):
    value: UInt32


def notes_of(search: Search, entry: int) -> int:
    return search.entries + 4 * entry


def key_of(search: Search, entry: int) -> int:
    return notes_of(search, entry) + search.notes


def state_of(search: Search, entry: int) -> int:
    key = key_of(search, entry)
    return key + size_of(key) if search.keeps_states else key


def after(search: Search, entry: int) -> int:
    state = state_of(search, entry)
    return (state + size_of(state) - search.entries) >> 2


def has_room(search: Search, size: int) -> bool:
    """For the entries of so many bytes of items."""
    return (
        search.used + size <= search.room
        and search.stored + size // LEAST_ITEM < search.most_stored
    )


def expect(search: Search, code: int) -> None:
    prefetch(search.slots + 4 * (code >> 32 & search.slot_mask))


def _tag(search: Search, code: int) -> int:
    return code & ~search.entry_mask & 0xFFFFFFFF


def find(search: Search, key: int, code: int) -> tuple[int, int]:
    """A key's slot and its entry; or the slot that it would have, and ABSENT."""
    slot, tag = code >> 32 & search.slot_mask, _tag(search, code)
    while value := nth(Slot, search.slots, slot).value:
        entry = value ^ tag
        if entry <= search.entry_mask and are_same(key, key_of(search, entry)):
            return slot, entry
        slot = slot + 1 & search.slot_mask
    return slot, ABSENT


def add(search: Search, slot: int, key: int, code: int, size: int) -> int:
    """A new entry, with so many bytes from the key on. It takes the slot from any other."""
    entry = search.used >> 2
    copy_words(key_of(search, entry), key, size)
    nth(Slot, search.slots, slot).value = entry | _tag(search, code)
    search.used += search.notes + size
    return entry


def remove_from(search: Search, used: int) -> None:
    """Go back to when so many bytes were used."""
    entry = used >> 2
    while 4 * entry < search.used:
        slot = hash_of(key_of(search, entry)) >> 32 & search.slot_mask
        while nth(Slot, search.slots, slot).value & search.entry_mask != entry:
            slot = slot + 1 & search.slot_mask
        nth(Slot, search.slots, slot).value = 0
        search.stored -= 1
        entry = after(search, entry)
    search.used = used


def relink(address: int, entry: int, count: int, codes: int) -> int:
    """Give new slots to about so many entries, and give the next. `codes` is scratch memory."""
    search = nth(Search, address)
    while count > 0 and 4 * entry < search.used:
        first, length = entry, 0
        while length < LOOKAHEAD and 4 * entry < search.used:
            code = nth(Word, codes, length).value = hash_of(key_of(search, entry))
            expect(search, code)
            entry, length = after(search, entry), length + 1
        for at in range(length):
            code = nth(Word, codes, at).value
            slot, _ = find(search, key_of(search, first), code)
            nth(Slot, search.slots, slot).value = first | _tag(search, code)
            first = after(search, first)
        count -= length
    return entry
