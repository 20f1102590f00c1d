"""One way to take a picture, and how far it can be believed."""

from itertools import combinations

import numpy as np
import scipy

from clew.formats.picture.ends import Ends
from clew.formats.picture.marks import Mark
from clew.formats.picture.masks import Box, breadth, euler_number, grown, labelled, opened
from clew.formats.picture.outline import Outline
from clew.grid.grid import Grid
from clew.grid.model.positions import Position
from clew.native.records import Array

# What counts for a reading or against it, beside the share of its maze that is wall.
FOR_ENDS, FOR_MARGIN, FOR_DARK_WALLS = 0.45, 0.2, 0.15
AGAINST_MANY_GAPS, AGAINST_BROKEN_FLOOR, AGAINST_NO_WAY = 0.3, 0.8, 0.25
AGAINST_OPEN = (0.6, 0.95)  # With dark walls, and with light ones.
MOST_PIXELS_IN_DOUBT = 2**23  # A larger maze of fine corridors and two gaps is believed unchecked.
SHUT = "if blur or a stroke shuts a way, raise --threshold or rub it out"
AS_IT_LOOKS = "or say --wall dark or --wall light to read it as it looks"


class Reading:
    """`outline` is None if the walls enclose no maze. `flaws` say why to refuse, and what to do."""

    def __init__(self, walls: Array, marks: list[Mark], outline: Outline | None, legend: str):
        self.walls, self.marks, self.outline, self.legend = walls, marks, outline, legend
        self.floor = ~(walls | outline.outside) if outline else ~walls
        self.ends = Ends(self.floor, outline, marks)
        self.flaws: list[str] = []
        self.corridor = outline.corridor if outline else 1.0
        gaps = [gap.at for gap in outline.gaps] if outline else []
        self.has_two_gaps = len(gaps) == 2
        self.is_guess = any(end.what == "centre" for end in self.ends.chosen)
        self._open_porches(gaps)
        self.wholeness, self.is_joined = 1.0, True  # The share of the floor that the ends reach.
        if not (self.has_two_gaps and self.corridor < 3 and walls.size > MOST_PIXELS_IN_DOUBT):
            regions, _ = scipy.ndimage.label(self.floor)
            reached = [regions[end.at] for end in self.ends.chosen]
            reached = reached or [np.bincount(regions[self.floor], minlength=2)[1:].argmax() + 1]
            area = sum(np.count_nonzero(regions == each) for each in set(reached))
            self.wholeness = float(area / (np.count_nonzero(self.floor) or 1))
            self.is_joined = reached[0] in reached[1:]

    def _open_porches(self, gaps: list[Position]) -> None:
        """People point a little before a gap. No two porches meet, so none is a way round."""
        apart = [np.abs(np.subtract(*pair)).max() for pair in combinations(gaps, 2)]
        reach = int(min([self.corridor, *(distance / 2 - 1.5 for distance in apart)]))
        for porch in (Box.at(gap).grown(reach).slices for gap in gaps if reach > 0):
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

    def flaw(self) -> str | None:
        """Why the way between the ends cannot be trusted, and what to do."""
        if self.flaws or not self.ends.chosen:
            return next(iter(self.flaws), None)
        if self.wholeness < (
            0.6 * (len(self.marks) < 2) if self.is_joined else 0.85 + self.is_guess
        ):
            return f"its ends reach only {self.wholeness:.0%} of the floor; {SHUT}, {AS_IT_LOOKS}"
        if self.is_joined and (at := self._crack()):
            place = f"near x={at[1]} y={at[0]}"
            return f"the way leads through a crack {place}; draw the wall whole, {AS_IT_LOOKS}"
        return None

    def has_bare_rim(self, outside: Array) -> bool:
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
