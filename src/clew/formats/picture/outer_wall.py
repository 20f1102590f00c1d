"""Which pieces make up the outer wall of a maze, if it has one."""

from clew.formats.picture.marks import Mark
from clew.formats.picture.masks import border
from clew.formats.picture.outline import Outline, any_shape, rectangle
from clew.formats.picture.pieces import Pieces
from clew.native.records import Array

PIECE_LENGTHS = (3.0, 1.6, 0)  # In corridors. The shorter a piece, the likelier it is an arrow.


def outline_of(walls: Array, pieces: Pieces, marks: list[Mark]) -> Outline:
    outline = _tightest(pieces)
    if not outline.gaps and (frame := pieces.frame()).any():
        inner = _tightest(Pieces(walls & ~frame))
        held = [inner.box.grown(inner.corridor).has(mark.at) for mark in marks]
        if inner.encloses and len(inner.gaps) < 3 and (all(held) if inner.gaps else any(held)):
            return inner
    if not outline.encloses:  # Perhaps a room, whose main piece only stands in it.
        return rectangle(walls) or any_shape(walls, pieces.corridor)
    return outline


def is_open(outline: Outline, walls: Array, pieces: Pieces, marks: list[Mark]) -> bool:
    """Whether the picture is all maze, and the outline goes round only some of its walls."""
    has_stray = any(outline.outside[mark.at] for mark in marks)
    if not (outline.gaps or has_stray):
        return False
    walls = walls & ~pieces.desk()
    is_ragged = len(outline.gaps) > 2 or min(outline.box.shape) < 5 * outline.corridor
    runs_off = 0 < border(walls).mean() < 0.7
    if runs_off and pieces.thickness > pieces.corridor / 3:  # Tiles have no titles or arrows.
        is_ragged |= has_stray or (walls & outline.outside).sum() > 0.08 * walls.sum()
        return is_ragged and (bool(marks) or len(outline.gaps) < 3)
    return is_ragged and len(marks) == 2 and (has_stray or runs_off)


def _tightest(pieces: Pieces) -> Outline:
    """That of the large pieces, and of as few others as close it."""
    outlines = []
    for mask in pieces.longer_than(PIECE_LENGTHS):
        outlines.append(outline := rectangle(mask) or any_shape(mask, pieces.corridor))
        if outline.encloses and not outline.has_wide_gap and len(outline.gaps) < 3:
            break
    return min(
        outlines, key=lambda each: (not each.encloses, each.has_wide_gap, len(each.gaps) > 2)
    )
