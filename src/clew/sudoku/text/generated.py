"""The boxes of a puzzle in the JSON of `clew generate`, if they are not the usual ones."""

import re

import numpy as np

from clew.sudoku.layout import Layout, layout_of

_BOX = re.compile(r'"box"\s*:\s*\[\s*(\d{1,2})\s*,\s*(\d{1,2})\s*\]')
_SOLUTION = re.compile(r'"solution": ?(\[\[[^"]*)')


def layout_in(line: str, usual: Layout) -> Layout:
    """That which the line names, or else the first that its solution obeys."""
    side = usual.side
    if named := _BOX.search(line):
        return layout_of(side, (int(named[1]), int(named[2])))
    heights = [height for height in range(2, side) if side % height == 0]
    if len(heights) < 2 or not (solution := _SOLUTION.search(line)):
        return usual
    digits = np.array(re.findall(r"\d{1,2}", solution[1]), np.uint8)
    if len(digits) != side * side or not usual.clashing(digits).any():
        return usual
    others = (layout_of(side, (height, side // height)) for height in heights)
    return next((layout for layout in others if not layout.clashing(digits).any()), usual)
