"""Picture files to upright grey pictures."""

import struct
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from inkledger.errors import InputError

# Named, because some of Pillow's other readers start outside programs.
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF")
# A JPEG is decoded at a half, a quarter or an eighth while its longer side keeps this many pixels.
DRAFT_SIDE = 1000
DEEP_MODES = ("I", "F", "I;16", "I;16B", "I;16L", "I;16N")

# The max_picture_pixels setting takes the place of Pillow's fixed limit.
Image.MAX_IMAGE_PIXELS = None


def decode_data_url(url: str, name: str) -> bytes:
    header, _, payload = url.partition(",")
    if not header.lower().endswith(";base64"):
        raise InputError(f"{name} is a data: URL without ';base64,' before its content.")
    try:
        return b64decode("".join(payload.split()), validate=True)
    except ValueError:
        raise InputError(f"{name} is a data: URL whose base64 is damaged.") from None


def count_pixels(content: bytes, name: str) -> int:
    """From the header alone, so that an oversized picture costs nothing."""
    with _opened(content, name) as picture:
        # A phone's photo carries depth and gain maps as further frames.
        if picture.format not in ("MPO", "HEIF") and getattr(picture, "is_animated", False):
            raise InputError(f"{name} has several pages or frames. Save each as its own picture.")
        return picture.width * picture.height


def decode_picture(content: bytes, name: str) -> Image.Image:
    """In mode L or, where it has more than 8 bits, mode F."""
    with _opened(content, name) as picture:
        shrink = max(1, max(picture.size) // DRAFT_SIDE)
        picture.draft("L", (max(1, picture.width // shrink), max(1, picture.height // shrink)))
        ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode in DEEP_MODES:
            return picture.convert("F")
        if picture.mode == "LAB":
            return picture.getchannel("L")
        if picture.has_transparency_data:
            return _flatten(picture if picture.mode == "RGBA" else picture.convert("RGBA"))
        return picture.convert("L")


def _flatten(picture: Image.Image) -> Image.Image:
    """Put a transparent picture on the backdrop that its author most likely saw."""
    grey, alpha = picture.convert("L"), picture.getchannel("A")
    half = alpha.getextrema()[1] / 2  # type: ignore[operator]
    tones = np.cumsum(grey.histogram(alpha.point(lambda opacity: 255 * (opacity > half))))
    darkest, usual, lightest = np.searchsorted(tones, tones[-1] * np.array([1e-4, 0.5, 1 - 1e-4]))
    # Mostly opaque and in two tones, it is paper with clear corners. Otherwise it is bare strokes.
    is_paper = tones[-1] > grey.width * grey.height / 2 and lightest - darkest > 32
    backdrop = Image.new("L", grey.size, int(usual) if is_paper else 255 * int(darkest < 128))
    backdrop.paste(grey, mask=alpha)
    return backdrop


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[Image.Image]:
    formats = _formats_with_heic() if content[4:8] == b"ftyp" else FORMATS
    try:
        with Image.open(BytesIO(content), formats=formats) as picture:
            yield picture
    except UnidentifiedImageError:
        raise InputError(
            f"{name} is neither a whole picture (PNG, JPEG, WebP, BMP, TIFF, GIF, HEIC) "
            "nor a text bitmap of 0 and 1."
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error):
        raise InputError(f"{name} is a damaged or truncated picture.") from None


@cache
def _formats_with_heic() -> tuple[str, ...]:
    # Its codecs are large, so they load with the first such file.
    from pillow_heif import register_heif_opener

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    return (*FORMATS, "HEIF")
