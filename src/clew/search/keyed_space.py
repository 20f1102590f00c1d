"""Snapshots with a `key(state)`: states that have the same key count as one."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from clew.search.rules import Space

State = TypeVar("State")
Answer = TypeVar("Answer")


class Keyed(Generic[State]):
    __slots__ = ("key", "state")

    def __init__(self, state: State, key: Callable[[State], Hashable]) -> None:
        self.state, self.key = state, key(state)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyed) and bool(self.key == other.key)


def keyed(space: Space, key: Callable[[State], Hashable]) -> Space:
    def unwrapping(rule: Callable[..., Answer]) -> Callable[..., Answer]:
        return lambda each, *move: rule(each.state, *move)

    return Space(
        start=Keyed(space.start, key),
        moves=unwrapping(space.moves),
        apply=lambda each, move: Keyed(space.apply(each.state, move), key),
        is_goal=unwrapping(space.is_goal),
        cost=space.cost and unwrapping(space.cost),
        estimate=space.estimate and unwrapping(space.estimate),
        snapshot=lambda each: each.state,
        path=lambda path: [each.state for each in path],
    )
