"""Decoding a picture's file into arrays of bytes."""

import re
import warnings
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from clew.core.errors import InputError
from clew.core.scene import PNG_KEYWORD, PngNote
from clew.formats.source import Source
from clew.native.arrays import UInt8s

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 2**27
_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{4}\0{4}",
    "WEBP": rb"RIFF.{4}WEBP",
    "TIFF": rb"II\*\0|MM\0\*",
    "PPM": rb"P[1-6](?:\s++|#[^\r\n]*+)++\d++(?:\s++|#[^\r\n]*+)++\d++\s",
}
_GREY_MODES = ("1", "L", "LA", "I", "I;16", "I;16B")


def recognizes(source: Source) -> bool:
    return any(re.match(pattern, source.opening, re.DOTALL) for pattern in _SIGNATURES.values())


def has_note(source: Source, note: PngNote) -> bool:
    """Whether clew drew it, and left this note."""
    return f"tEXt{PNG_KEYWORD}\0{note}".encode() in source.opening


def decode(
    source: Source, upright: bool = True, grey: bool = False
) -> tuple[UInt8s, UInt8s | None]:
    """The `(rows, cols, channels)` pixels, with one channel if they are grey, and any opacity.

    `upright` turns a photograph as its camera says, which is how people see it.
    """
    from PIL import Image, ImageOps

    if not recognizes(source):
        raise source.fault("it is not a PNG, JPEG, GIF, BMP, WebP, TIFF or PGM picture")
    too_large = source.fault(
        f"the picture has over {MAX_PIXELS:,} pixels; crop it or scale it down"
    )
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's limit is lower than ours.
            image = Image.open(BytesIO(source.data), formats=[*_SIGNATURES])
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            image.verify()  # Decoding alone skips the checksums, and spoils the image for this.
            image = Image.open(BytesIO(source.data), formats=[*_SIGNATURES])
            if upright:
                ImageOps.exif_transpose(image, in_place=True)
            return _arrays(image, grey)
    except Image.DecompressionBombError:
        raise too_large from None
    except (InputError, MemoryError):
        raise
    except Exception:  # Each of Pillow's decoders fails in ways of its own.
        raise source.fault(
            "the picture is damaged, cut short or of a rare kind; save it again"
        ) from None


def _arrays(image: "Image", grey: bool) -> tuple[UInt8s, UInt8s | None]:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 8 bits, not scale them.
        deep, clear = np.nan_to_num(np.asarray(image)), image.info.get("transparency")
        opacity = None if clear is None else (deep != clear) * np.uint8(255)
        # A TIFF file does not say which number is white.
        whites = (1, 255, 4095, 65535, deep.max()) if image.format == "TIFF" else (65535,)
        white = next(each for each in whites if deep.max() <= 1.1 * each)
        levels = deep >> 8 if white == 65535 and image.mode != "F" else deep * (255 / white) + 0.5
        return levels.clip(0, 255).astype(np.uint8)[..., None], opacity
    opacity = None
    grey = grey or image.mode in _GREY_MODES or (image.mode == "P" and _has_grey_palette(image))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        opacity = np.asarray(image.getchannel("A"))
    pixels = np.atleast_3d(np.asarray(image.convert("L" if grey else "RGB")))
    return pixels, None if opacity is None or opacity.min() == 255 else opacity


def _has_grey_palette(image: "Image") -> bool:
    palette = np.reshape(image.getpalette() or [], (-1, 3))
    return not np.ptp(palette, axis=1).dot(image.histogram()[: len(palette)])
