"""The jobs on maps."""

import math
import pickle
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from clew.grid.grid import WALL, Grid
from clew.grid.model.cost_map import MANY_VOXELS
from clew.grid.model.positions import Position
from clew.warm_up.parts import Job

START, GOAL = (0, 0), (0, 11)


def room(has_costs: bool = False, *, diagonal: bool = False, hex: str | None = None) -> Grid:
    """With a wall to go round, and a cell in a corner that is cut off."""
    costs = np.arange(144.0).reshape(12, 12) % 7 + 1 if has_costs else np.ones((12, 12))
    costs[:9, 5] = costs[5, 8] = costs[10, 10:] = costs[11, 10] = WALL
    grid = Grid(costs=costs, diagonal=diagonal, hex=hex)
    grid.start, grid.goals = START, GOAL
    return grid


def routes() -> Iterator[Job]:
    for has_costs in (False, True):
        grid = room(has_costs)
        for trace in (False, True):
            for method in (None, "astar", "backtrack"):
                yield partial(grid.find_path, method=method, trace=trace)
            yield partial(grid.shortest_path, fewest_turns=True, trace=trace)
            yield partial(_list_paths, grid, trace)
        yield partial(_ask_and_edit, grid)
    yield partial(Grid(np.eye(5, k=2)).count_paths, (1, 0), (4, 4))


def _list_paths(grid: Grid, trace: bool) -> None:
    next(grid.all_paths(trace=trace))
    next(grid.all_shortest_paths(trace=trace))


def _ask_and_edit(grid: Grid) -> None:
    for cost in (WALL, 1):
        grid.shortest_path(START, GOAL)
        grid.shortest_path(blocked=[(9, 5)])
        grid.shortest_path(START, (11, 11), nearest=True)
        grid.shortest_path_many([START, (1, 1)], GOAL)
        grid.field().path(START)
        grid.field().step(START)
        grid[3, 3] = cost


def shapes() -> Iterator[Job]:
    for has_costs, hex in product((False, True), (None, "odd-r")):
        yield partial(_play_a_turn, room(has_costs, hex=hex))


def _play_a_turn(grid: Grid) -> None:
    grid.reach(max_cost=9).path((1, 0))
    grid.shortest_path(turn_cost=1)
    grid.shortest_path(within=1)
    grid.visible()
    grid.clearance.max()
    grid.link((1, 1), (1, 10))
    _ask_and_edit(grid)
    _list_paths(grid, False)


def voxels() -> Iterator[Job]:
    side = math.ceil(MANY_VOXELS ** (1 / 3))  # So many keep their costs in a narrow type.
    many, ends = np.arange(side**3).reshape(side, side, side) % 7 + 1, ((0, 0, 0), (1, 1, 1))
    for costs, diagonal in product((many[:2, :2, :2], many, many / 2), (False, True)):
        grid = Grid(costs=costs, diagonal=diagonal)
        for turn_cost in (0, 1):
            yield partial(grid.shortest_path, *ends, turn_cost=turn_cost)
        yield partial(_survey, grid, *ends)


def _survey(grid: Grid, start: Position, goal: Position) -> None:
    grid.field(goal).step(start)
    grid.crowd([start], [goal]).step()  # This lists the edges.


def natural() -> Iterator[Job]:
    grid = room(diagonal=True)
    for trace, timeout in ((False, None), (False, 3600), (True, None)):
        yield partial(grid.any_angle_path, START, GOAL, timeout=timeout, trace=trace)
        yield partial(grid.find_path, START, GOAL, polish="repeat", timeout=timeout, trace=trace)
    yield partial(_follow_lines, grid)


def _follow_lines(grid: Grid) -> None:
    grid.line_of_sight(START, GOAL)
    grid.smooth(grid.find_path(polish="none"))
    grid.any_angle_path(START, (11, 11), nearest=True)
    grid[3, 3] = WALL
    grid.walker().step(GOAL)


def prepare() -> Iterator[Job]:
    plains = Grid(np.zeros((40, 40)), diagonal=True, wrap="both")  # Its many ties need landmarks.
    plains.start, plains.goals = START, GOAL
    for grid in (room(), room(has_costs=True), room(hex="odd-r"), plains):
        yield partial(grid.prepare, progress=False)
        yield partial(_restore_and_ask, grid)


def _restore_and_ask(grid: Grid) -> None:
    grid = pickle.loads(pickle.dumps(grid))
    grid.shortest_path(START, [GOAL, (5, 11)])
    _ask_and_edit(grid)
