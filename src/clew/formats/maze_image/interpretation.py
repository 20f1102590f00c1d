"""One way to take a picture, and how far it can be believed."""

from itertools import combinations

import numpy as np
import scipy

from clew.formats.maze_image.components import Components
from clew.formats.maze_image.ends import Ends
from clew.formats.maze_image.markers import Mark
from clew.formats.maze_image.masks import (
    Box,
    breadth,
    euler_number,
    flanked,
    grown,
    labelled,
    opened,
    perimeter,
)
from clew.formats.maze_image.outline import Outline
from clew.grid.grid import Grid
from clew.grid.model.positions import Position
from clew.native.arrays import Bools

# What counts for a reading or against it, beside the share of its maze that is wall.
FOR_ENDS, FOR_MARGIN, FOR_DARK_WALLS = 0.45, 0.2, 0.15
AGAINST_MANY_GAPS, AGAINST_BROKEN_FLOOR, AGAINST_NO_WAY = 0.3, 0.8, 0.25
AGAINST_OPEN = (0.6, 0.95)  # With dark walls, and with light ones.
MOST_PIXELS_IN_DOUBT = 2**23  # A larger maze of fine corridors and two gaps is believed unchecked.
SHUT = "if blur or a stroke shuts a way, raise --threshold or rub it out"
AS_IT_LOOKS = "or say --wall dark or --wall light to read it as it looks"
DARK_OR_LIGHT = "its walls may be dark or light; say --wall dark or --wall light (wall=)"
ONE_GAP = "it shows one gap, but another or a mark may be hidden; give --start-xy and --goal-xy"


def reach(floor: Bools, ends: list[Position]) -> tuple[float, bool]:
    """The share of the floor that the ends reach, and whether the first reaches another."""
    regions, _ = scipy.ndimage.label(floor)
    reached = [regions[end] for end in ends]
    reached = reached or [np.bincount(regions[floor], minlength=2)[1:].argmax() + 1]
    area = sum(np.count_nonzero(regions == each) for each in set(reached))
    return float(area / (np.count_nonzero(floor) or 1)), reached[0] in reached[1:]


def why_not_sealed(wholeness: float, is_clear: bool) -> str | None:
    """Why ends that no way joins may be joined all the same, and what to do."""
    if is_clear and wholeness >= 0.85:
        return None
    seen = f"its ends reach only {wholeness:.0%} of the floor"
    return f"{seen if is_clear else 'blur, shadow or colour may hide a way'}; {SHUT}, {AS_IT_LOOKS}"


class Interpretation:
    """`outline` is None if the walls enclose no maze.

    `flaws` are doubts about the walls, and `end_flaws` about the ends. Each says what to do.
    """

    def __init__(self, walls: Bools, marks: list[Mark], outline: Outline | None, legend: str):
        self.walls, self.marks, self.outline, self.legend = walls, marks, outline, legend
        self.floor = ~(walls | outline.outside) if outline else ~walls
        self.ends = Ends(self.floor, outline, marks)
        self.flaws: list[str] = []
        self.end_flaws: list[str] = []
        self.bare: Bools | None = None  # The plain paper, if it may be the walls instead.
        self.is_clear = True  # No blur, shadow or coloured stroke could shut a way.
        self.corridor = outline.corridor if outline else 1.0
        gaps = [gap.at for gap in outline.gaps] if outline else []
        self.has_two_gaps = len(gaps) == 2
        self.is_guess = any(end.what == "centre" for end in self.ends.chosen)
        self._open_porches(gaps)
        self.wholeness, self.is_joined = 1.0, True  # The share of the floor that the ends reach.
        if not (self.has_two_gaps and self.corridor < 3 and walls.size > MOST_PIXELS_IN_DOUBT):
            self.wholeness, self.is_joined = reach(self.floor, [end.at for end in self.ends.chosen])

    def _open_porches(self, gaps: list[Position]) -> None:
        """People point a little before a gap. No two porches meet, so none is a way round."""
        apart = [np.abs(np.subtract(*pair)).max() for pair in combinations(gaps, 2)]
        depth = int(min([self.corridor, *(distance / 2 - 1.5 for distance in apart)]))
        for porch in (Box.at(gap).grown(depth).slices for gap in gaps if depth > 0):
            self.floor[porch] = ~self.walls[porch]

    def doubts(self, is_light: bool) -> tuple[float, float]:
        """In all, and by its looks alone: walls are thinner than the floor, and go round it."""
        walls, outline, has_ends = self.walls, self.outline, bool(self.ends.chosen)
        looks, by_ends = -FOR_DARK_WALLS * (not is_light), -FOR_ENDS / (1 + self.is_guess)
        by_ends += 0 if self.is_joined else AGAINST_NO_WAY * (1 + self.has_two_gaps)
        if outline is None:
            share = float(walls.mean())
            looks += AGAINST_OPEN[is_light] + max(share - 0.5, 0) if has_ends else 0.85 + share
        else:
            box, gaps, inside = outline.box, len(outline.gaps), ~outline.outside
            margin = min(*box[:2], *np.subtract(walls.shape, box[2:])) / outline.corridor
            if is_light and gaps and 0.6 < margin < 1.5:  # The dark margin may be the outer wall.
                by_ends = max(by_ends, 0)
            looks += np.count_nonzero(walls & inside) / (np.count_nonzero(inside) or 1)
            looks -= 0 if gaps else FOR_MARGIN * (int(margin > 0) + (margin > 1.5) / 2)
            looks += AGAINST_MANY_GAPS * (gaps > 2)
        doubt = looks + by_ends * has_ends + AGAINST_BROKEN_FLOOR * (1 - self.wholeness)
        return doubt, looks + AGAINST_BROKEN_FLOOR * (self.wholeness < 0.15)

    def check_the_way(self) -> None:
        """Add the flaws that show between the ends."""
        if self.flaws or not self.ends.chosen:
            return
        if not self.is_joined:
            self.end_flaws += filter(None, [why_not_sealed(self.wholeness, self.is_clear)])
            self.end_flaws += [ONE_GAP] * self.is_guess
        elif self.wholeness < 0.6 and len(self.marks) < 2:
            self.end_flaws += filter(None, [why_not_sealed(self.wholeness, True)])
        elif at := self._crack():
            crack = f"the way leads through a crack near x={at[1]} y={at[0]}"
            self.flaws.append(f"{crack}; draw the wall whole, {AS_IT_LOOKS}")

    def leaks(self) -> bool:
        """Whether much of the outside has walls all round it, so that it is floor after all."""
        if not self.outline:
            return False
        box = self.outline.box.slices
        walls, outside = self.walls[box], self.outline.outside[box] & ~self.walls[box]
        return bool(outside.any() and np.mean(outside & flanked(walls) & flanked(walls.T).T) > 0.04)

    def unwalled_maze(self) -> Box | None:
        """The box of lines that are as close as a maze's, though no outer wall was found."""
        if self.outline or not self.walls.any():
            return None
        walls = self.walls[(box := Components(self.walls).box).slices]
        return box if walls.mean() < 0.3 and perimeter(walls) > 10 * sum(box.shape) else None

    def has_bare_rim(self, outside: Bools) -> bool:
        """Whether no arrow or stroke sticks out of the outer wall, where it may shut a gap."""
        roomy = opened(self.floor & ~outside, round(self.corridor / 5))
        near = grown(roomy, round(0.6 * self.corridor + breadth(self.walls)))
        return not (self.walls & ~outside & ~near).any()

    def _crack(self) -> list[int] | None:
        """Where the route passes what is far narrower than a corridor, and than a mark."""
        corridor = self.corridor if self.outline else 16
        room = max(corridor - breadth(self.walls), min(corridor / 2, 10))
        by = int(min([room / 8, *(mark.width / 6 for mark in self.marks)]))
        if not by or euler_number(~grown(self.walls, by)) == euler_number(~self.walls):
            return None  # Thicker walls would shut nothing.
        start, *goals = (end.at for end in self.ends.chosen)
        path = Grid(~self.floor).shortest_path(start, goals).path
        near = np.zeros_like(self.floor)
        near[*path.T] = True
        parts, _ = labelled(grown(near, 5 * by) & ~grown(self.walls, by))
        firm = grown(parts == np.bincount(parts[parts > 0], minlength=1).argmax(), 3 * by)
        inner = path[10 * by : -10 * by]  # An arrow may narrow a gap.
        return next(iter(inner[1:][np.diff(firm[*inner.T])].tolist()), None)
