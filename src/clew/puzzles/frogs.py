"""Jumping Frogs: a problem whose states are snapshots."""

from collections.abc import Iterator

import clew

FORWARD = {"L": 1, "R": -1}
MOST_IN_POND = 24


class Frogs:
    """Two rows of frogs on lily pads must change sides: `LLL_RRR` becomes `RRR_LLL`.

    A frog goes only forwards, by a step onto the empty pad or a jump over one frog. A move is the
    number of the pad that it leaves, from 0.

    Args:
        left: The frogs on the left.
        right: Those on the right; by default as many.

    Raises:
        InputError: A side has more than 10,000.

    Example:
        >>> clew.shortest_path(Frogs(1)).path
        ['L_R', '_LR', 'RL_', 'R_L']
    """

    def __init__(self, left: int = 3, right: int | None = None) -> None:
        right = left if right is None else right
        if left not in range(10_001) or right not in range(10_001):
            raise clew.InputError(f"each side has 0 to 10,000 frogs, not {left!r} and {right!r}")
        self.start = "L" * int(left) + "_" + "R" * int(right)
        self._goal = self.start[::-1]
        if type(self) is Frogs and len(self.start) <= MOST_IN_POND + 1:
            self.__clew_view__ = "pond"  # Only for show: the player draws frogs in place of discs.

    def moves(self, pads: str) -> Iterator[int]:
        empty = pads.index("_")
        for pad in range(max(empty - 2, 0), min(empty + 3, len(pads))):
            if pad != empty and (empty - pad) * FORWARD[pads[pad]] > 0:
                yield pad

    def apply(self, pads: str, move: int) -> str:
        after = pads.replace("_", pads[move])
        return after[:move] + "_" + after[move + 1 :]

    def is_goal(self, pads: str) -> bool:
        return pads == self._goal

    def scene(self, pads: str) -> clew.Scene:
        scene = clew.Scene(1, len(pads))
        for pad, frog in enumerate(pads):
            scene.cell(0, pad, "muted")
            if frog != "_":
                scene.disc(0, pad, frog, "first" if frog == "L" else "second")
        return scene

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.scene(self.start)._repr_mimebundle_()
