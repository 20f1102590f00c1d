"""From a picture, an array or a word to the cells that a maze keeps, in one piece."""

import os
import unicodedata
import warnings
from io import BytesIO

import numpy as np

from clew.core.errors import InputError
from clew.core.files import read_bytes
from clew.core.messages import counted
from clew.core.tiling import Tiling
from clew.native.arrays import Bools, Ints

MAX_PIXELS = 2**26
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "PPM")
LONGEST_WORD = 60
LETTER_PIXELS = 160
FEWEST_CELLS_A_LETTER = 30


def masked(board: Tiling, mask: object) -> tuple[Tiling, str]:
    """The largest piece of a mask, and a notice if there are others."""
    if isinstance(mask, str | os.PathLike):
        kept = _fitted(board, silhouette(read_bytes(mask), os.fspath(mask)))
    else:
        array = _checked(mask)
        kept = array if array.shape == board.mask.shape else _fitted(board, array)
    tiling = Tiling(board.shape, board.rows, board.cols, kept)
    pieces = tiling.pieces()
    sizes = np.bincount(pieces)
    if len(sizes) == 1:
        return tiling, ""
    notice = (
        f"the mask is in {len(sizes):,} pieces at this size; the maze is the largest, with "
        f"{counted(int(sizes.max()), 'cell')} of {len(tiling):,}. To keep more, join the pieces or "
        "choose a larger size"
    )
    return _only(board, tiling.positions[pieces == sizes.argmax()]), notice


def lettered(board: Tiling, word: object) -> Tiling:
    """The letters of a word, joined by the shortest corridors."""
    if not isinstance(word, str) or not word.strip() or len(word) > LONGEST_WORD:
        raise InputError(f"word must be from 1 to {LONGEST_WORD} letters, not {word!r:.70}")
    kept = _fitted(board, _written(word))
    if kept.sum() < FEWEST_CELLS_A_LETTER * sum(map(str.isalnum, word)):
        raise InputError(
            f"at {board.size} the letters of {word!r} are too small to read; choose a larger "
            "size, with about 20 columns for each letter and 24 rows"
        )
    tiling = Tiling(board.shape, board.rows, board.cols, kept)
    return _joined(board, board.cells_at(tiling.positions), tiling.pieces())


def silhouette(data: bytes, name: str) -> Bools:
    """What is opaque in a cut-out, and in any other picture what is dark."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(BytesIO(data), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(image) or image
        if image.has_transparency_data:
            is_opaque = np.asarray(image.convert("RGBA").getchannel("A")) > 127
            if not is_opaque.all():
                return is_opaque
        greys = np.asarray(image if image.mode.startswith(("I", "F")) else image.convert("L"))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError(f"{name} has over {MAX_PIXELS:,} pixels; scale it down") from None
    except MemoryError:
        raise
    except Exception:  # Each of Pillow's decoders fails in ways of its own.
        raise InputError(f"{name} is no picture that clew reads; save the mask as a PNG") from None
    if greys.min() == greys.max():
        raise InputError(f"{name} is all of one shade; a mask is a dark shape on a light ground")
    return np.asarray(greys < (float(greys.min()) + float(greys.max())) / 2)


def _checked(mask: object) -> Bools:
    try:
        array = np.asarray(mask)
    except ValueError:
        array = np.empty(0)
    if array.ndim != 2 or array.dtype.kind not in "biuf" or ((array != 0) & (array != 1)).any():
        raise InputError(
            "mask must be a picture's file, or a 2-D array that is true for the maze's cells, "
            f"not {mask!r:.40}"
        )
    return array.astype(np.bool_)


def _fitted(board: Tiling, pixels: Bools) -> Bools:
    """The cells that a shape covers, when it is as large as fits with its proportions kept."""
    from PIL import Image

    image = Image.fromarray(pixels.view(np.uint8) * np.uint8(255)) if pixels.any() else None
    if image is None:
        raise InputError("the mask leaves no cell")
    image = image.crop(image.getbbox())
    scale = min(np.divide(board.board, image.size[::-1]))  # Cells a pixel.
    # Each cell takes the mean of about its own area, so that grain and specks do not count.
    size = np.minimum(np.ceil(np.multiply(image.size, 2 * scale)), image.size).astype(int)
    levels = np.asarray(image.resize(size.tolist(), Image.Resampling.BOX))
    extent = np.multiply(image.size[::-1], scale)
    shares = (board.centers + 0.5 - (board.board - extent) / 2) / extent
    is_within = ((shares >= 0) & (shares < 1)).all(axis=1)
    places = (shares[is_within] * levels.shape).astype(int)
    kept = np.zeros_like(board.mask)
    kept[tuple(board.positions[is_within].T)] = levels[tuple(places.T)] > 127
    return kept


def _written(word: str) -> Bools:
    import pymupdf_fonts
    from PIL import Image, ImageDraw, ImageFont

    file, engine = BytesIO(pymupdf_fonts.myfont("notosbo")), ImageFont.Layout.BASIC
    face = ImageFont.truetype(file, LETTER_PIXELS, layout_engine=engine)
    word, missing = unicodedata.normalize("NFC", word), bytes(face.getmask("\uffff"))
    for letter in word:
        if letter not in " \n" and bytes(face.getmask(letter)) == missing:
            raise InputError(f"clew's font has no {letter!r}; give a picture of the word as mask")
    lines, room = word.split("\n"), 2 * LETTER_PIXELS
    image = Image.new("1", (room * (max(map(len, lines)) + 1), room * len(lines)))
    middle, weight = (image.width / 2, image.height / 2), LETTER_PIXELS // 80
    ImageDraw.Draw(image).text(
        middle, word, 1, face, "mm", spacing=-40, align="center", stroke_width=weight
    )
    return np.asarray(image.convert("L")) > 0


def _joined(board: Tiling, cells: Ints, pieces: Ints) -> Tiling:
    """Each cell of the board goes to its nearest piece. Where two such regions meet lies a way to
    join their pieces, and Kruskal's algorithm takes the shortest ways that join them all.
    """
    from scipy.cluster.hierarchy import DisjointSet
    from scipy.sparse.csgraph import dijkstra

    away, before, nearest = dijkstra(
        board.adjacency(), False, cells, return_predecessors=True, min_only=True
    )
    piece_at, is_kept = np.zeros(len(board), np.int64), away == 0
    piece_at[cells] = pieces
    regions, ends = piece_at[nearest], board.sides[: board.edges]
    ends = ends[regions[ends[:, 0]] != regions[ends[:, 1]]]
    joined = DisjointSet(range(pieces.max() + 1))
    for pair in ends[np.argsort(away[ends].sum(axis=1), kind="stable")].tolist():
        for cell in pair if joined.merge(*regions[pair].tolist()) else ():
            while away[cell]:
                is_kept[cell], cell = True, before[cell]
    return _only(board, board.positions[is_kept])


def _only(board: Tiling, positions: Ints) -> Tiling:
    kept = np.zeros_like(board.mask)
    kept[tuple(positions.T)] = True
    return Tiling(board.shape, board.rows, board.cols, kept)
