"""Taking the openings in a text maze's border for its ends."""

from itertools import groupby

from clew.grid.grid import Grid
from clew.grid.model.positions import Position
from clew.native.arrays import Bools


def border_gaps(walls: Bools, indent: int) -> list[list[Position]]:
    """The cells of each opening in the outer wall."""
    bottom, right = walls.shape[0] - 1, walls.shape[1] - 1
    if bottom < 2 or right - indent < 2:
        return []
    border: list[Position] = [
        *((0, col) for col in range(indent, right)),
        *((row, right) for row in range(bottom)),
        *((bottom, col) for col in range(right, indent, -1)),
        *((row, indent) for row in range(bottom, 0, -1)),
    ]
    solid = next((index for index, cell in enumerate(border) if walls[cell]), 0)
    gaps = [
        [*cells]
        for is_wall, cells in groupby(border[solid:] + border[:solid], walls.__getitem__)
        if not is_wall
    ]
    if sum(map(len, gaps)) > len(border) / 2:
        return []  # There is no outer wall to speak of.
    return gaps


def use_gaps(grid: Grid, gaps: list[list[Position]]) -> bool:
    """Put the missing ends in the middle of the gaps, if there are just enough of those."""
    marked = {grid.start, *grid.goals}
    ends = sorted(gap[len(gap) // 2] for gap in gaps if marked.isdisjoint(gap))
    if not ends or len(ends) != (grid.start is None) + (not grid.goals):
        return False
    grid.start = grid.start or ends[0]
    grid.goals = grid.goals or ends[-1:]
    return True
