"""A farmer must ferry a wolf, a goat and a cabbage: clew solve examples/river.py:River"""

from collections.abc import Iterator

EVERYONE = frozenset({"farmer", "wolf", "goat", "cabbage"})
MEALS = [{"wolf", "goat"}, {"goat", "cabbage"}]


class River:
    """A state is who is still on the near bank, in order. A move is whom the farmer takes."""

    start = tuple(sorted(EVERYONE))

    def moves(self, near: tuple[str, ...]) -> Iterator[str]:
        bank = set(near) if "farmer" in near else EVERYONE - set(near)
        for passenger in sorted(bank):
            left_alone = bank - {"farmer", passenger}
            if not any(meal <= left_alone for meal in MEALS):
                yield passenger

    def apply(self, near: tuple[str, ...], passenger: str) -> tuple[str, ...]:
        return tuple(sorted(set(near) ^ {"farmer", passenger}))

    def is_goal(self, near: tuple[str, ...]) -> bool:
        return not near
