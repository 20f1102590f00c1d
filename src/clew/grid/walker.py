"""A unit that plans anew at each step, and does not dither."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from clew.grid.ends import Position, position_on

if TYPE_CHECKING:
    from clew.grid.grid import Grid


class Walker:
    """Made by `Grid.walker`. `position` is where it stands, and may be set.

    A detour is no optimum, so one planned from the next cell may lead straight back. The walker
    therefore keeps its plan while that still works, and trades it only for one of fewer steps.
    While map and target stand still, it does not even trade for one that retraces its steps.
    """

    def __init__(self, grid: Grid, position: Position, size: int, nearest: bool) -> None:
        self.position = position
        self._grid, self._size, self._nearest = grid, size, nearest
        self._plan = [position]
        self._trodden: set[Position] = set()
        self._seen: tuple[int, Position] | None = None  # The map's edits, and the target.

    @property
    def plan(self) -> list[Position]:
        """The positions that it means to walk, from the one that its last step ended on."""
        return self._plan.copy()

    def step(self, target: Any) -> Position | None:
        """Take a step, and give the new position: the same at the target, and None with no way."""
        with self._grid._reading():
            return self._step(target)

    def _step(self, target: object) -> Position | None:
        grid = self._grid
        here = position_on(grid.shape, "walker", self.position)
        target = position_on(grid.shape, "goal", target)
        can_move = grid._depot.terrain(self._size).holds(*here)  # A door may have shut on it.
        fresh = self._detour(here, target, self._nearest) if can_move else None
        if fresh is None:
            self._plan = [here]
            return None
        if self._seen != (seen := (grid._ground.edits, target)) or here != self._plan[0]:
            self._seen, self._trodden = seen, set()
            self._plan = self._mended(here, fresh[-1]) or fresh
        if len(fresh) < len(self._plan) and self._trodden.isdisjoint(fresh):
            self._plan = fresh
        if len(self._plan) > 1:
            self._trodden.add(self._plan.pop(0))
        self.position = self._plan[0]
        return self.position

    def _detour(self, start: Position, goal: Position, nearest: bool) -> list[Position] | None:
        route = self._grid.find_path(start, goal, method="detour", size=self._size, nearest=nearest)
        return None if route.path is None else [*map(tuple, route.path.tolist())]

    def _mended(self, here: Position, end: Position) -> list[Position] | None:
        """The old plan, carried on to a new end, unless it no longer works."""
        if here != self._plan[0] or not self._grid._depot.terrain(self._size).allows(self._plan):
            return None
        walk = self._plan + (self._detour(self._plan[-1], end, False) or [])[1:]
        last_visit = {position: index for index, position in enumerate(walk)}
        plan = [here]
        while plan[-1] != end:
            plan.append(walk[last_visit[plan[-1]] + 1])
        return plan
