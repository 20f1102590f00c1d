"""Choosing a planner, and refusing the maps and options that its row in the table rules out."""

from collections.abc import Iterable

from clew.core.errors import InputError, one_of
from clew.core.methods import BACKTRACKING, PLANNER_OF_OPTION, PLANNERS, method_named
from clew.grid.model.cost_map import CostMap
from clew.grid.model.directions import MoveRule
from clew.grid.runtime.context import Choice
from clew.grid.tables.move_tables import MoveTables


def choose(
    tables: MoveTables,
    method: str | None,
    nearest: bool,
    fewest_turns: bool = False,
    traced: bool = False,
    shortest: bool = True,
    **own_options: str | None,
) -> Choice:
    cost_map = tables.cost_map
    given = {name: value for name, value in own_options.items() if value is not None}
    if (method := implied(method, given)) is None:
        # In a maze's winding corridors the heuristic guides too little to pay.
        plain = "jps" if cost_map.passages is None else "bfs"
        fastest = plain if cost_map.costs is None and not fewest_turns else "astar"
        return Choice(fastest, nearest, fewest_turns, traced)
    planner = PLANNERS[method := method_named(method, PLANNERS)]
    if planner.needs_uniform:
        require_uniform(cost_map, f"method {method}")
    if shortest and not is_optimal(method, cost_map, tables.rule):
        raise InputError(
            f"method {method} need not find the cheapest path on this map; "
            "use astar or dijkstra, or ask for any path"
        )
    for name in given:
        if method != PLANNER_OF_OPTION[name]:
            raise InputError(f"{name} is for method {PLANNER_OF_OPTION[name]}, not {method}")
    if nearest and not planner.nearest:
        raise InputError(f"method {method} does not know where the goal is, so it cannot get near")
    if fewest_turns and not planner.fewest_turns:
        raise InputError(f"method {method} cannot find the fewest turns; use astar or dijkstra")
    option = given.get(planner.option)
    if planner.choices:
        option = one_of(planner.option, given.get(planner.option, planner.default), planner.choices)
    if option == "corner" and tables.rule.keeps_clear:
        raise InputError(
            "a robot's radius is kept clear at the centres of cells, and not at their "
            "corners; leave out --anchor (anchor=)"
        )
    return Choice(method, nearest, fewest_turns, traced or not planner.any_angle, option)


def implied(method: str | None, options: Iterable[str]) -> str | None:
    """An option that only one method has names that method."""
    return next((PLANNER_OF_OPTION[name] for name in options), None) if method is None else method


def is_optimal(method: str | None, cost_map: CostMap, rule: MoveRule) -> bool:
    """The default method is. An unknown one passes here, and is refused by `choose`."""
    if (planner := PLANNERS.get(method or "")) is None:
        return method not in BACKTRACKING
    has_equal_steps = cost_map.costs is None and not rule.diagonal
    return planner.optimal == "always" or (planner.optimal == "equal steps" and has_equal_steps)


def require_blocks(cost_map: CostMap, subject: str) -> None:
    """For whatever looks at more than the exits of a cell."""
    if cost_map.passages is not None:
        raise InputError(
            f"{subject} needs walls that fill whole cells, and this maze's lie between its cells; "
            "convert it with maze.to_grid(), or read its text with --separator none"
        )


def require_uniform(cost_map: CostMap, subject: str) -> None:
    require_blocks(cost_map, subject)
    if cost_map.costs is not None:
        raise InputError(
            f"{subject} needs cells that all cost the same, and this map has terrain costs; "
            "use method astar, or a grid of the walls alone: Grid(walls=grid.walls)"
        )
