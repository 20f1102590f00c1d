"""Reading a file's rows of cells as hexes, as floors, or with edges that wrap round."""

from typing import cast

from clew.core.errors import InputError
from clew.core.messages import flag
from clew.grid.grid import Grid, model_of

OPTIONS = ("hex", "wrap", "floors")


def reshaped(subject: object, options: dict[str, object]) -> object:
    """A map that has just been read, with its cells joined as the options say."""
    hex, wrap, floors = given = [options.get(name) or None for name in OPTIONS]
    if not any(given):
        return subject
    name = flag(next(name for name in OPTIONS if options.get(name)))
    if type(subject) is not Grid:
        raise InputError(f"{name} needs walls that fill cells, and this maze's lie between them")
    if model_of(subject).cost_map.water is not None:
        raise InputError(f"{name} does not work on a map with water")
    grid = Grid(
        costs=subject.costs,
        diagonal=subject.diagonal and bool(not hex or options.get("diagonal")),
        cut_corners=subject.cut_corners,
        hex=cast(str | None, hex),  # The grid checks them.
        wrap=cast(str | None, wrap),
        floors=bool(floors),
    )
    grid.start, grid.goals, grid.legend = subject.start, subject.goals, subject.legend
    return grid
