"""From what a user asks for to the builder of such mazes."""

from clew.core.cell_shapes import SHAPES
from clew.core.errors import InputError, one_of
from clew.core.tiling import Tiling, checked_size
from clew.maze.builder import MazeBuilder, checked_spec
from clew.maze.shaped import masks
from clew.maze.shaped.builder import ShapedBuilder

Builder = MazeBuilder | ShapedBuilder


def builder_for(
    size: tuple[int, int | None],
    method: str,
    loops: int,
    ends: str,
    shape: str,
    mask: object,
    word: str | None,
) -> tuple[Builder, str]:
    """With a notice, if a part of the mask is left out."""
    rows, cols = size
    if one_of("shape", shape, SHAPES) == "round" and cols is not None:
        raise InputError(
            "a round maze takes its number of rings alone, as in generate(12, shape='round') or "
            "--size 12"
        )
    if mask is not None and word is not None:
        raise InputError("a maze is cut out by a mask or by a word; leave one of them out")
    cols = rows if cols is None else cols
    if shape == "square" and mask is None and word is None:
        return MazeBuilder(checked_spec(rows, cols, method, loops, ends)), ""
    tiling, notice = Tiling(shape, *checked_size(shape, rows, cols)), ""
    if mask is not None:
        tiling, notice = masks.masked(tiling, mask)
    elif word is not None:
        tiling = masks.lettered(tiling, word)
    return ShapedBuilder(tiling, method, loops, ends), notice
