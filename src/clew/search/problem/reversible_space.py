"""A reversible problem as a space, for searches that hop from state to state.

A state is a place in the tree of moves. To look at one, the cursor backs up to where its own branch
meets that place's, and goes down again. No copy of the problem's state is made.
"""

from collections.abc import Callable
from typing import TypeVar, cast

from clew.core.protocols import Move, State
from clew.search.problem.interfaces import Cursor, Space

Answer = TypeVar("Answer")


class MoveNode:
    """Places with the same key are equal. Without keys, each stands alone."""

    __slots__ = ("depth", "key", "move", "parent")

    def __init__(self, parent: "MoveNode | None", move: Move) -> None:
        self.parent: MoveNode = parent or self
        self.move = move
        self.depth: int = parent.depth + 1 if parent else 0
        self.key: State = object()

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MoveNode) and bool(self.key == other.key)


class _TreeNavigator:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self.here = self.start = self._keyed(MoveNode(None, None))

    def at(self, place: MoveNode) -> Cursor:
        way_down = []
        while place is not self.here:
            if place.depth > self.here.depth:
                way_down.append(place)
                place = place.parent
            else:
                move, self.here = self.here.move, self.here.parent
                self._cursor.undo(move)
        for place in reversed(way_down):
            self._cursor.do(place.move)
            self.here = place
        return self._cursor

    def apply(self, place: MoveNode, move: Move) -> MoveNode:
        self.at(child := MoveNode(place, move))
        return self._keyed(child)

    def rest(self) -> None:
        self.at(self.start)

    def _keyed(self, place: MoveNode) -> MoveNode:
        if self._cursor.key:
            place.key = self._cursor.key()
        return place


def reversible_space(cursor: Cursor) -> Space:
    navigator = _TreeNavigator(cursor)

    def ask(rule: Callable[..., Answer]) -> Callable[..., Answer]:
        def there(place: MoveNode, *move: Move) -> Answer:
            navigator.at(place)
            return rule(*move)

        return there

    return Space(
        starts=[navigator.start],
        moves=ask(cursor.moves),
        apply=cast(Callable[[State, Move], State], navigator.apply),
        is_goal=ask(cursor.is_goal),
        cost=cursor.cost and ask(cursor.cost),
        estimate=cursor.estimate and ask(cursor.estimate),
        snapshot=ask(cursor.snapshot),
        path=lambda places: cursor.path(),
        rest=navigator.rest,
        keyed=cursor.key is not None,
    )
