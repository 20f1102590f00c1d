"""Units that move over a board a tick at a time, in a form that any renderer can play."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clew.core.scene import Scene, Shape, content_of, with_shapes

UNDER_WAY, HOME, CUT_OFF = "second", "first", "alert"  # The roles of units.

Positions = NDArray[np.integer]


class Motion(NamedTuple):
    board: Scene
    paths: Positions  # The map's own, by unit and tick.
    goals: Positions
    verdict: str

    @property
    def ticks(self) -> int:
        return int(self.paths.shape[1]) - 1

    def is_home(self, tick: int) -> NDArray[np.bool_]:
        return np.asarray((self.paths[:, tick] == self.goals).all(axis=1))

    def points_at(self, time: float) -> NDArray[np.float64]:
        """On the scene, perhaps between two ticks. A link or a wrap-around is a leap."""
        tick, share = divmod(time, 1)
        here, there = (
            content_of(self.board).layout.cells(self.paths[:, min(int(each), self.ticks)])
            for each in (tick, tick + 1)
        )
        leaps = np.abs(there - here).max(axis=1, keepdims=True, initial=0) > 1
        return np.asarray(here + (there - here) * np.where(leaps, round(share), share), float)


def motion_of(result: object) -> Motion | None:
    """Of a result that is played, where another would be a path or a trace."""
    hook = getattr(result, "__clew_motion__", None)
    return hook() if hook else None


def with_goals(board: Scene, goals: Positions) -> Scene:
    points = np.unique(content_of(board).layout.cells(goals), axis=0).astype(float)
    cells = (Shape("cell", point, HOME) for point in points[:, None])
    return with_shapes(board, [*cells, *content_of(board).shapes])


def unit_discs(points: NDArray[np.float64], roles: NDArray[np.str_]) -> list[Shape]:
    return [
        Shape("disc", point, role, str(unit))
        for unit, (point, role) in enumerate(zip(points[:, None], roles.tolist(), strict=True))
    ]
