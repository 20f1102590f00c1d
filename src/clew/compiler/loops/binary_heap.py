"""The frontier of a best-first search: a binary heap of `search.waiting` nodes.

A user's estimate may make priorities fall, which a radix heap would not allow. Ties are broken as
in the Python engine: the costlier path first, and then the older.
"""

from ctypes import Structure

from clew.compiler.loops.interface import Search
from clew.compiler.translator.library.primitives import bits_of
from clew.compiler.translator.library.records import nth, record

IS_CHECKED = False
Priority = tuple[int, int, int]


@record
class Node(Structure):
    """Floats that are not negative have the order of their bits, which are quicker to compare."""

    least: int  # The cost and the estimate.
    negated_cost: int
    serial: int
    entry: int


def _priority(node: Node) -> Priority:
    return node.least, node.negated_cost, node.serial


def _put(node: Node, priority: Priority, entry: int) -> None:
    node.least, node.negated_cost, node.serial = priority
    node.entry = entry


def _rise(heap: int, hole: int, priority: Priority, entry: int) -> None:
    while hole and priority < _priority(parent := nth(Node, heap, (hole - 1) >> 1)):
        _put(nth(Node, heap, hole), _priority(parent), parent.entry)
        hole = (hole - 1) >> 1
    _put(nth(Node, heap, hole), priority, entry)


def push(search: Search, least: float, cost: float, entry: int) -> None:
    _rise(search.frames, search.waiting, (bits_of(least), -bits_of(cost), search.serial), entry)
    search.waiting += 1
    search.serial += 1


def pop(search: Search) -> None:
    """Remove the first. Its hole sinks to a leaf, with no branch, and the last node rises there."""
    search.waiting -= 1
    heap, count, hole = search.frames, search.waiting, 0
    while (child := 2 * hole + 1) < count:
        child += _priority(nth(Node, heap, child + 1)) < _priority(nth(Node, heap, child))
        if child == count:
            break
        _put(nth(Node, heap, hole), _priority(nth(Node, heap, child)), nth(Node, heap, child).entry)
        hole = child
    last = nth(Node, heap, count)
    _rise(heap, hole, _priority(last), last.entry)
