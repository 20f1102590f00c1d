"""`Maze`: a grid whose exits are masked by the walls between its cells."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from clew.grid.compass import Rule
from clew.grid.ends import Position
from clew.grid.grid import WALL, Grid, frozen
from clew.maze.survey import Surveyor
from clew.maze.text import typed
from clew.maze.walls import WalledGround, blocks_of, passages_between
from clew.native.records import Array
from clew.search.limits import Limits
from clew.search.result import Result
from clew.search.trace import Trace

FOUR_WAY = Rule(diagonal=False, cut_corners=False)


class Maze(Grid):
    """Cells with walls between them. It has the verbs of a `Grid`, and a move is one cell.

    `horizontal[row, col]` is true for a wall above that cell, and `vertical[row, col]` for one on
    its left. Both include the border, so one has an extra row and the other an extra column. What
    needs walls that fill cells, such as diagonals and straight lines, is had from `to_grid()`.

    >>> maze = Maze(horizontal=[[1, 1], [0, 0], [1, 1]], vertical=[[1, 1, 1], [1, 0, 1]])
    >>> maze.start, maze.goals = (0, 0), [(0, 1)]
    >>> print(maze)
    +---+---+
    | S | G |
    +   +   +
    |       |
    +---+---+
    >>> maze.shortest_path().moves
    ['S', 'E', 'N']
    """

    _ground: WalledGround
    level: str | None = None  # That at which it was generated.
    trace: Trace | None = None  # Of its generation.

    def __init__(self, horizontal: ArrayLike, vertical: ArrayLike) -> None:
        self._lay_out(WalledGround(passages_between(horizontal, vertical)), FOUR_WAY)

    @classmethod
    def _of(cls, passages: Array, start: Position, goal: Position) -> Self:
        maze = cls.__new__(cls)
        maze._lay_out(WalledGround(passages), FOUR_WAY)
        maze._start, maze._goals = start, [goal]
        return maze

    @property
    def horizontal(self) -> Array:
        """A read-only copy of the walls between rows, of shape `(rows + 1, cols)`."""
        return frozen(self._ground.horizontal())

    @property
    def vertical(self) -> Array:
        """A read-only copy of the walls between columns, of shape `(rows, cols + 1)`."""
        return frozen(self._ground.vertical())

    @property
    def difficulty(self) -> int | None:
        """The points of all the wrong turns off the route, or `None` if there is no route.

        A wrong turn has 1 point for 1 cell behind it, 2 for up to 3, 3 for up to 7, and so on.
        """
        with self._reading():
            terrain = self._depot.terrain(1)
            start, goals = self._start_cell(terrain, None), self._goal_cells(terrain, None)
            surveyor = Surveyor(self.shape)
            surveyor.flood(terrain.chart(Limits()).exits, start)
            goal = surveyor.nearest(goals)
            return None if goal is None else surveyor.difficulty(goal)

    def to_grid(self, *, diagonal: bool = False, cut_corners: bool = False) -> Grid:
        """The same maze with walls that fill cells. `(row, col)` goes to `(2*row + 1, 2*col + 1)`,
        so a route has twice the moves.
        """
        with self._reading():
            walls = blocks_of(self.horizontal, self.vertical)
            costs = _doubled(self.costs) if self._ground.edits else None
            grid = Grid(walls, costs, diagonal=diagonal, cut_corners=cut_corners)

            grid.start = self.start and 2 * np.array(self.start) + 1
            grid.goals = 2 * np.array(self.goals) + 1
            return grid

    def __str__(self) -> str:
        return self._text()

    def __repr__(self) -> str:
        return "<Maze {}x{}>".format(*self.shape)

    def _surveyed(self, surveyor: Surveyor) -> tuple[Array, int]:
        """The route and the difficulty of a new maze, by one flood and with no search to set up."""
        passages, ends = self._ground.passages, (self._start or (0, 0), self._goals[0])
        start, goal = ((row + 1) * passages.shape[1] + col + 1 for row, col in ends)
        surveyor.flood(passages.ravel(), start)
        return surveyor.route(goal), surveyor.difficulty(goal)

    def _caption(self) -> str:
        return ", ".join(filter(None, [self.level, super()._caption()]))

    def _text(self, result: Result | None = None) -> str:
        with self._reading():
            path = None if result is None else result.path
            return typed(self._ground, path, *self._ends_shown(result))


def _doubled(costs: Array) -> Array:
    """A passage costs the mean of its two cells, so that the cheapest route stays so."""
    padded = np.pad(costs, 1, mode="edge")
    doubled = np.full((2 * len(costs) + 1, 2 * costs.shape[1] + 1), WALL)
    doubled[1::2, 1::2] = costs
    doubled[::2, 1::2] = (padded[:-1, 1:-1] + padded[1:, 1:-1]) / 2
    doubled[1::2, ::2] = (padded[1:-1, :-1] + padded[1:-1, 1:]) / 2
    return doubled
