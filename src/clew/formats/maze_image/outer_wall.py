"""Which pieces make up the outer wall of a maze, if it has one."""

from clew.formats.maze_image.components import Components
from clew.formats.maze_image.markers import Mark
from clew.formats.maze_image.masks import border
from clew.formats.maze_image.outline import Outline, any_shape, rectangle
from clew.native.arrays import Bools

PIECE_LENGTHS = (3.0, 1.6, 0)  # In corridors. The shorter a piece, the likelier it is an arrow.


def outline_of(walls: Bools, components: Components, marks: list[Mark]) -> Outline:
    outline = _tightest(components)
    if not outline.gaps and (frame := components.frame()).any():
        inner = _tightest(Components(walls & ~frame))
        held = [inner.box.grown(inner.corridor).has(mark.at) for mark in marks]
        if inner.encloses and len(inner.gaps) < 3 and (all(held) if inner.gaps else any(held)):
            return inner
    if not outline.encloses:  # Perhaps a room, whose main piece only stands in it.
        return rectangle(walls) or any_shape(walls, components.corridor)
    return outline


def is_open(outline: Outline, walls: Bools, components: Components, marks: list[Mark]) -> bool:
    """Whether the picture is all maze, and the outline goes round only some of its walls."""
    has_stray = any(outline.outside[mark.at] for mark in marks)
    if not (outline.gaps or has_stray):
        return False
    walls = walls & ~components.desk()
    is_ragged = len(outline.gaps) > 2 or min(outline.box.shape) < 5 * outline.corridor
    runs_off = 0 < border(walls).mean() < 0.7
    if runs_off and components.thickness > components.corridor / 3:  # Tiles have no titles.
        is_ragged |= has_stray or (walls & outline.outside).sum() > 0.08 * walls.sum()
        return is_ragged and (bool(marks) or len(outline.gaps) < 3)
    return is_ragged and len(marks) == 2 and (has_stray or runs_off)


def _tightest(components: Components) -> Outline:
    """That of the large pieces, and of as few others as close it."""
    outlines = []
    for mask in components.longer_than(PIECE_LENGTHS):
        outlines.append(outline := rectangle(mask) or any_shape(mask, components.corridor))
        if outline.encloses and not outline.has_wide_gap and len(outline.gaps) < 3:
            break
    return min(
        outlines, key=lambda each: (not each.encloses, each.has_wide_gap, len(each.gaps) > 2)
    )
