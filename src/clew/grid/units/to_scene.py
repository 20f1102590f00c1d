"""Plans and crowds as scenes: numbered discs, with their goals tinted."""

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.core.motion import CUT_OFF, HOME, UNDER_WAY, Positions, unit_discs, with_goals
from clew.core.scene import Scene, content_of
from clew.grid.model.to_scene import draw_route
from clew.grid.query.grid_model import GridModel
from clew.grid.query.validate_route import REMEDY
from clew.native.arrays import Bools, Int32s

MOST_ROUTES = 100  # More would hide the map.


def crowd_scene(
    model: GridModel, positions: Positions, goals: Positions, arrived: Bools, cut_off: Bools | bool
) -> Scene:
    shape, ends = model.cost_map.shape, np.vstack([positions, goals])
    if ends.shape[1] != len(shape) or (ends >= shape).any():
        raise InputError(f"a unit lies outside the map; {REMEDY}")
    content = content_of(scene := with_goals(model.board(), goals))
    roles = np.where(cut_off, CUT_OFF, np.where(arrived, HOME, UNDER_WAY))
    content.shapes += unit_discs(content.layout.cells(positions).astype(float), roles)
    return scene


def plan_scene(model: GridModel, starts: Int32s, goals: Int32s, paths: Int32s | None) -> Scene:
    """The units on their starts. If they are few, their routes and their goals' numbers too."""
    scene = crowd_scene(model, starts, goals, (starts == goals).all(axis=1), False)
    free = model.graph(1, Limits()).free
    for unit, path in enumerate(() if paths is None else paths):
        if not free[model.lattice.nodes(path)].all():
            raise InputError(f"the route of unit {unit} crosses a wall; {REMEDY}")
        if len(starts) <= MOST_ROUTES:
            route = path[np.append(True, np.diff(path, axis=0).any(axis=1))]
            draw_route(scene, model.lattice, route, "muted")
    taken = {*map(tuple, starts.tolist())}
    for unit, goal in enumerate(goals if len(goals) <= MOST_ROUTES else ()):
        if tuple(goal.tolist()) not in taken:
            row, col = content_of(scene).layout.cells(goal[None])[0].tolist()
            scene.label(row, col, unit, HOME)
    return scene
