"""Snapshots with a `key(state)`: states that have the same key count as one."""

from collections.abc import Callable
from typing import TypeVar

from clew.core.protocols import Move, State
from clew.search.problem.interfaces import Space

Answer = TypeVar("Answer")


class Keyed:
    __slots__ = ("key", "state")

    def __init__(self, state: State, key: Callable[[State], State]) -> None:
        self.state, self.key = state, key(state)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyed) and bool(self.key == other.key)


def keyed(space: Space, key: Callable[[State], State]) -> Space:
    def unwrapping(rule: Callable[..., Answer]) -> Callable[..., Answer]:
        def unwrapped(each: Keyed, *move: Move) -> Answer:
            return rule(each.state, *move)

        return unwrapped

    snapshot = unwrapping(space.snapshot)
    return Space(
        starts=[*dict.fromkeys(Keyed(start, key) for start in space.starts)],
        moves=unwrapping(space.moves),
        apply=unwrapping(lambda state, move: Keyed(space.apply(state, move), key)),
        is_goal=unwrapping(space.is_goal),
        cost=space.cost and unwrapping(space.cost),
        estimate=space.estimate and unwrapping(space.estimate),
        snapshot=snapshot,
        path=lambda path: [*map(snapshot, path)],
    )
