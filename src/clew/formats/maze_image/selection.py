"""Trying the ways to take a picture, until one of them shows a maze."""

import numpy as np

from clew.formats.maze_image.bridges import has_bridges
from clew.formats.maze_image.components import Components
from clew.formats.maze_image.interpretation import (
    AS_IT_LOOKS,
    FOR_DARK_WALLS,
    MOST_PIXELS_IN_DOUBT,
    ONE_GAP,
    SHUT,
    Interpretation,
)
from clew.formats.maze_image.markers import Mark, Markings
from clew.formats.maze_image.masks import breadth, middle, perimeter
from clew.formats.maze_image.outer_wall import is_open, outline_of
from clew.formats.maze_image.outline import cropped, rectangle, with_capped_gaps
from clew.formats.maze_image.threshold import USUAL, ThresholdOption, WallContrast, sample, tidied
from clew.native.arrays import Bools, UInt8s

CLOSE = 0.15  # Two tones whose doubts differ by less than this cannot be told apart.
MOST_DOUBT = 0.65
PLAIN_CORRIDOR = 12  # In one so wide, even a photograph shows every mark.


def best_interpretation(
    pixels: UInt8s, tone: str | None, threshold: float | None
) -> Interpretation | None:
    """`tone` says whether the walls are dark or light. None if the picture is blank."""
    found: list[tuple[float, float, WallContrast, Interpretation]] = []
    for is_light in [False, True] if tone is None else [tone == "light"]:
        if reading := _first_maze(ink := WallContrast(pixels, is_light), threshold):
            if ink.is_blurred():
                reading.flaws = [f"it is small and blurred; use a larger copy, {AS_IT_LOOKS}"]
            found.append((*reading.doubts(is_light), ink, reading))
            sure = FOR_DARK_WALLS * is_light - 0.3 * (not reading.has_two_gaps)
            if ink.strength > 100 and found[-1][0] < sure:
                break
    if not found:
        return None
    # The halo that JPEG leaves round walls is a faint maze of the other tone.
    strongest = max(each[2].strength for each in found)
    found = [each for each in found if each[2].strength >= strongest / 2.5]
    (doubt, looks, ink, best), *others = sorted(found, key=lambda each: each[0])
    is_unsure = doubt > MOST_DOUBT
    for its_doubt, its_looks, _, other in others:  # The better one may only have missed an end.
        is_unsure |= other.is_joined and its_doubt < doubt + CLOSE
        is_unsure |= ink.is_light and other.has_two_gaps and other.wholeness > 0.85  # If sealed.
        is_closed = other.outline and not other.outline.gaps
        leeway = 0.2 if is_closed and not (best.outline and other.ends.chosen) else 0
        is_unsure |= its_looks < min(looks + leeway, MOST_DOUBT) and not best.has_two_gaps
    best.bare = ink.contrast < USUAL * ink.strength if is_unsure else None
    return best


def _first_maze(ink: WallContrast, threshold: float | None) -> Interpretation | None:
    """Failing a maze with a way through, the reading at the usual threshold."""
    usual: Interpretation | None = None
    tried, whole_length = {0}, 0
    for trial in ink.trials() if threshold is None else [ThresholdOption(threshold)]:
        drawn = ink.drawn(trial.threshold)
        walls = tidied(drawn, trial.bold)
        inked, length = int(np.count_nonzero(walls)), perimeter(walls)
        # Once the floor is whole, little may be dropped: a pencil stroke, or the blur of a wall.
        if inked in tried or length < 0.8 * whole_length:
            continue
        is_graph_paper = usual and usual.wholeness < 0.5 and length < 0.8 * perimeter(usual.walls)
        if trial.bold and not (whole_length or is_graph_paper):
            continue
        tried.add(inked)
        reading = _reading(ink, drawn, walls, trial.bold)
        if not trial.bold and walls.size <= MOST_PIXELS_IN_DOUBT and has_bridges(reading.walls):
            reading.flaws.append(
                f"passages may cross at bridges; rub out fine lines, {AS_IT_LOOKS}"
            )
            return reading
        is_whole = reading.wholeness >= trial.wholeness and (reading.outline or reading.ends.chosen)
        if is_whole and reading.is_joined and not reading.is_guess:
            is_shut = usual and whole_length and not usual.is_guess and usual.wholeness > 0.85
            if not (usual and is_shut) or inked < 0.6 * usual.walls.sum():  # So much is a shadow.
                return reading
            usual.flaws.append(f"only a fine or faint line shuts the way; {SHUT}, {AS_IT_LOOKS}")
            break
        if trial == ThresholdOption(trial.threshold) or (is_whole and usual and not whole_length):
            usual, whole_length = reading, length * bool(is_whole)
            if is_whole and not reading.ends.chosen:
                break
    return usual


def _reading(ink: WallContrast, drawn: Bools, walls: Bools, bold: int) -> Interpretation:
    markings = Markings(ink, walls)
    marks, flaws = markings.marks, []
    for (row, col), color, _ in markings.covers:
        flaws.append(f"the {color} patch at x={col} y={row} hides walls; rub it out, {AS_IT_LOOKS}")
    if marks:  # Again, for the lines and cracks that lay against a mark.
        walls = tidied(drawn & walls, bold)
    outline = rectangle(walls) or cropped(walls)
    # What fills a photograph to its edge may be the desk.
    if not (outline and outline.gaps and (ink.is_even or outline.corridor < 3)) and walls.any():
        components = Components(walls)
        outline = outline_of(walls, components, marks)
        if not marks and len(dots := components.dots()) + len(outline.gaps) == 2:
            marks = [_lifted(walls, components, dot, ink) for dot in dots]
        if not (marks or outline.gaps):
            outline = with_capped_gaps(outline, walls)
        if is_open(outline, walls, components, marks):
            outline = None
        elif outline.gaps and outline.encloses and components.share_in(outline.outside) > 0.3:
            flaws.append("it shows several mazes, or no outer wall; crop it to one maze")
    wall = "of many colours" if markings.is_motley else ink.name_of(markings.wall_color)
    legend = f"walls {wall}, floor {ink.name_of(ink.paper)}"
    legend += ", a drawn route taken as floor" * markings.has_route
    reading = Interpretation(
        walls, marks, outline if outline and outline.encloses else None, legend
    )
    is_sharp = breadth(~walls) >= PLAIN_CORRIDOR / 2 or len(np.unique(sample(ink.pixels))) <= 16
    reading.is_clear = ink.is_even and is_sharp and not markings.is_motley
    is_plain = ink.is_even or reading.corridor >= PLAIN_CORRIDOR
    if outline and reading.is_guess and not (is_plain and reading.has_bare_rim(outline.outside)):
        reading.end_flaws.append(ONE_GAP)
    if not (reading.outline or ink.is_even) and {mark.color for mark in marks} & {"grey", "black"}:
        reading.end_flaws.append("its grey marks may be specks, with no outer wall; crop it")
    if reading.leaks():
        flaws.append(f"its outer wall is in pieces, or is hollow; draw it whole, {AS_IT_LOOKS}")
    if markings.has_route and not reading.outline:
        flaws.append(f"a coloured stroke may be a wall or a route; rub out a route, {AS_IT_LOOKS}")
    reading.flaws += flaws
    return reading


def _lifted(walls: Bools, components: Components, label: int, ink: WallContrast) -> Mark:
    """Rub out a dot or a letter in the walls' own colour, and give it as a mark."""
    box = components.boxes[label]
    dot = components.labels[box.slices] == label
    walls[box.slices] &= ~dot
    return Mark(middle(dot, box[:2]), ink.name_of(np.median(ink.pixels[box.slices][dot], 0)))
