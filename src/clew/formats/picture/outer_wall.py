"""Which pieces make up the outer wall of a maze."""

from clew.formats.picture.masks import Box
from clew.formats.picture.outline import Outline, any_shape, rectangle
from clew.formats.picture.pieces import Pieces
from clew.native.records import Array

ARROW = 3.0  # The length of a long one, in corridors.
PIECE_LENGTHS = (ARROW, 1.6, 0)  # Ever shorter pieces are tried, with ever more suspicion.


def outline_of(walls: Array, pieces: Pieces, marks: list[tuple[float, float]]) -> Outline:
    outline = _tightest(pieces)
    for inner in map(_tightest, () if outline.gaps else pieces.unframed()):
        near = inner.box.grown(inner.corridor)
        holds_marks = all(near.holds(Box.at((round(row), round(col)))) for row, col in marks)
        if inner.encloses and len(inner.gaps) in (1, 2) and holds_marks:
            return inner
    if not outline.encloses and Box.round(walls) != pieces.box:
        return _outline(walls, pieces)  # Perhaps a room, whose main piece only stands in it.
    return outline


def _tightest(pieces: Pieces) -> Outline:
    """That of the large pieces, and of any others that close it better."""
    outline = _outline(pieces.large(), pieces)
    for length in PIECE_LENGTHS:
        if length or outline.has_wide_gap or not outline.encloses:
            places = [Box.at(gap.at).grown(gap.width + pieces.corridor) for gap in outline.gaps]
            places = places if outline.encloses else [pieces.box]
            for mask in pieces.with_those_in(places, length * pieces.corridor, outline.outside):
                fuller = _outline(mask, pieces)
                outline = fuller if _is_tighter(fuller, outline, length < ARROW) else outline
    return outline


def _outline(mask: Array, pieces: Pieces) -> Outline:
    return rectangle(mask) or any_shape(mask, pieces.corridor)


def _is_tighter(new: Outline, old: Outline, may_be_arrow: bool) -> bool:
    """Whether what was added is the wall between two gaps. An arrow cuts a gap into halves."""
    if not (new.encloses and old.encloses) or len(new.gaps) > max(len(old.gaps), 2):
        return new.encloses and not old.encloses
    saved = sum(gap.width for gap in old.gaps) - sum(gap.width for gap in new.gaps)
    has_halves = may_be_arrow and any(gap.width < 0.8 * new.corridor for gap in new.gaps)
    is_parted = len(new.gaps) > len(old.gaps) and not has_halves
    if (is_parted or old.has_wide_gap) and not new.has_wide_gap:
        return True
    return saved > (0.5 if may_be_arrow else -0.5) * old.corridor
