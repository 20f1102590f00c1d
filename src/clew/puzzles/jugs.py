"""Water jugs: a problem whose moves lead round in circles, which the engine prevents."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from numbers import Integral
from typing import NamedTuple

import clew

TALLEST = 8  # Cells, in a picture.


class Pour(NamedTuple):
    """From one jug to another, by their numbers. None is the tap, or the drain."""

    source: int | None
    target: int | None

    def __str__(self) -> str:
        if self.source is None:
            return f"fill {self.target}"
        if self.target is None:
            return f"empty {self.source}"
        return f"pour {self.source} into {self.target}"


class Jugs:
    """Measure an amount of water with jugs that have no marks. A state is what each jug holds.

    Args:
        sizes: What each jug can hold.
        amount: What one of them must come to hold.

    Raises:
        InputError: A number is not whole, or is too small.

    Example:
        >>> [str(move) for move in clew.shortest_path(Jugs((3, 5), 2)).moves]
        ['fill 1', 'pour 1 into 0']
    """

    def __init__(self, sizes: Iterable[int] = (3, 5), amount: int = 4) -> None:
        numbers = [*sizes, amount] if isinstance(sizes, Iterable) else []
        if len(numbers) < 2 or not all(isinstance(number, Integral) for number in numbers):
            raise clew.InputError("the jugs' sizes are a list of whole numbers, and the amount one")
        *self._sizes, self._amount = map(int, numbers)
        if min(self._sizes) < 1 or amount < 0:
            raise clew.InputError("each jug must hold 1 or more, and the amount be 0 or more")
        self.start = (0,) * len(self._sizes)

    def moves(self, levels: tuple[int, ...]) -> Iterator[Pour]:
        sources = [jug for jug, level in enumerate(levels) if level > 0]
        targets = [jug for jug, level in enumerate(levels) if level < self._sizes[jug]]
        for source in (None, *sources):
            yield from (Pour(source, target) for target in (*targets, None) if target != source)

    def apply(self, levels: tuple[int, ...], move: Pour) -> tuple[int, ...]:
        source, target = move
        after = list(levels)
        flow = max(self._sizes) if source is None else levels[source]
        if target is not None:
            flow = min(flow, self._sizes[target] - levels[target])
            after[target] += flow
        if source is not None:
            after[source] -= flow
        return tuple(after)

    def is_goal(self, levels: tuple[int, ...]) -> bool:
        return self._amount in levels

    def scene(self, levels: tuple[int, ...]) -> clew.Scene:
        """The jugs side by side, each above its level. Large ones are drawn to scale."""
        unit = math.ceil(max(self._sizes) / TALLEST)  # What one cell holds.
        heights = [math.ceil(size / unit) for size in self._sizes]
        floor = max(heights) + 1
        scene = clew.Scene(floor + 1, 2 * len(levels) + 1)
        for jug, (level, size) in enumerate(zip(levels, self._sizes, strict=True)):
            col, is_measured = 2 * jug + 1, level == self._amount
            for row in range(floor - math.ceil(level / unit), floor):
                scene.cell(row, col, "first")
            top, bottom = floor - heights[jug] - 0.5, floor - 0.5
            left, right = col - 0.5, col + 0.5
            for ends in pairwise([(top, left), (bottom, left), (bottom, right), (top, right)]):
                scene.wall(*ends)
            scene.label(floor, col, f"{level}/{size}", "goal" if is_measured else "plain")
        return scene

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.scene(self.start)._repr_mimebundle_()
