"""What a plan and a live crowd take from their map and their user."""

import math

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.core.messages import counted
from clew.graph.crowd.roadmap import Roadmap, roadmap_of
from clew.grid.query.endpoints import cells_of
from clew.grid.query.grid_model import GridModel
from clew.native.arrays import Ints

MOST_STEPS = 2**27  # Cells times directions: 4096 x 4096 with diagonals.


def require_room(model: GridModel) -> None:
    cells, ways = math.prod(model.cost_map.shape), len(model.lattice.headings)
    if cells * ways > MOST_STEPS:
        raise InputError(
            f"a crowd's map has at most {MOST_STEPS // ways:,} cells with {ways}-way moves, and "
            f"this one has {cells:,}; use a part of it, or a coarser one"
        )


def roadmap_for(model: GridModel, limits: Limits) -> Roadmap:
    """A snapshot of a map, whose lock is held."""
    links = {(*ends, cost < math.inf) for ends, cost in model.cost_map.links.items()}
    is_two_way = all((other, one, is_open) in links for one, other, is_open in links)
    forward = model.edges(1, limits)
    backward = forward if is_two_way else model.edges(1, limits, backward=True)
    return roadmap_of(model.lattice, forward, backward, limits)


def cells_of_units(model: GridModel, role: str, positions: object) -> Ints:
    return cells_of(model.any_tables(1), role, positions, label="for unit")


def require_apart(model: GridModel, role: str, cells: Ints, remedy: str = "") -> None:
    order = np.argsort(cells, kind="stable")
    for at in np.flatnonzero(np.diff(cells[order]) == 0)[:1].tolist():
        one, other = order[at : at + 2].tolist()
        raise InputError(
            f"units {one} and {other} have the same {role}, "
            f"{model.lattice.position(int(cells[one]))}; give each its own{remedy}"
        )


def require_as_many(starts: int, goals: int) -> None:
    if starts != goals:
        raise InputError(
            f"there are {counted(starts, 'start')} and {counted(goals, 'goal')}; "
            "give each unit one of each"
        )
