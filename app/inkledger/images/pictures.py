"""Picture files to upright grey pictures."""

import struct
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFilter, ImageSequence, PngImagePlugin, UnidentifiedImageError

from inkledger.errors import InputError
from inkledger.images.arrays import LARGEST_BITMAP
from inkledger.images.bitmaps import check_numbers

# Named, because some of Pillow's other readers start outside programs.
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF")
# A JPEG is decoded at a half, a quarter or an eighth while its longer side keeps this many pixels.
DRAFT_SIDE = 1000
DEEP_MODES = ("I", "F", "I;16", "I;16B", "I;16L", "I;16N")
# By EXIF orientation, from 2 to 8.
TURNS = dict(zip(range(2, 9), map(Image.Transpose, (0, 3, 1, 5, 4, 6, 2)), strict=True))
# A TIFF's tag for the kind of a frame, and its bits for a thumbnail and a mask.
SUBFILE_TYPE, NO_PAGE = 254, 0b101
MOST_FRAMES = 8
# The most bytes that a pixel takes while it is decoded and turned grey, as measured.
PIXEL_MEMORY, COSTLY_PIXEL_MEMORY = 10, 19
COSTLY = ("WEBP", "AVIF", "HEIF", "TIFF", *DEEP_MODES)

# The max_picture_pixels setting takes the place of Pillow's fixed limit.
Image.MAX_IMAGE_PIXELS = None
# Photo editors leave megabytes of their history in a PNG.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY = 32 * 2**20


def decode_data_url(url: str, name: str) -> bytes:
    header, _, payload = url.partition(",")
    if not header.lower().endswith(";base64"):
        raise InputError(f"{name} is a data: URL without ';base64,' before its content.")
    try:
        return b64decode("".join(payload.split()), validate=True)
    except ValueError:
        raise InputError(f"{name} is a data: URL whose base64 is damaged.") from None


def read_header(content: bytes, name: str) -> tuple[int, int]:
    """Its pixels, and the most bytes that decoding will take. Nothing is decoded yet."""
    with _opened(content, name) as picture:
        costly = picture.format in COSTLY or picture.mode in COSTLY
        each = COSTLY_PIXEL_MEMORY if costly else PIXEL_MEMORY
        if picture.format in ("JPEG", "MPO"):
            # At worst it keeps every coefficient, and a draft of a quarter of the pixels.
            each = 2 * len(picture.getbands()) + 2
        pixels = picture.width * picture.height
    return pixels, each * pixels + 2 * len(content)


def decode_picture(content: bytes, name: str) -> Image.Image:
    """Upright, in mode L or F. `info["zoom"]` is how many times as large the file's picture is."""
    with _opened(content, name) as picture:
        size = picture.size
        shrink = max(1, max(size) // DRAFT_SIDE)
        drafted = picture.draft("L", (max(1, size[0] // shrink), max(1, size[1] // shrink)))
        grey = _grey(picture)
        # Pillow's own exif_transpose writes the tags back, and fails on one of the wrong type.
        if turn := TURNS.get(picture.getexif().get(ExifTags.Base.Orientation, 1)):
            grey = grey.transpose(turn)
    if grey.mode == "F":
        check_numbers(np.asarray(grey), name)
    grey.info = {"zoom": size[0] / drafted[1][2] if drafted else 1}
    return grey


def array_picture(numbers: NDArray[Any]) -> Image.Image:
    """Rows of tones, or of RGB or RGBA colours, in mode L or F."""
    if numbers.ndim == 2:
        return Image.fromarray(numbers if numbers.dtype == np.uint8 else numbers.astype(np.float32))
    if numbers.dtype != np.uint8:
        numbers = numbers.astype(np.float32) - min(float(numbers.min()), 0)
        numbers = (numbers * (255 / max(float(numbers.max()), 1e-30))).astype(np.uint8)
    return _grey(Image.fromarray(numbers))


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode in DEEP_MODES:
        return picture.convert("F")
    if picture.mode == "LAB":
        return picture.getchannel("L")
    if picture.has_transparency_data:
        return _flatten(picture if picture.mode == "RGBA" else picture.convert("RGBA"))
    grey = picture.convert("L")
    return grey.filter(ImageFilter.GaussianBlur(1.2)) if _is_dithered(grey) else grey


def _is_dithered(grey: Image.Image) -> bool:
    """Whether its greys are dots of black and white, as a fax or a copier leaves them."""
    if min(grey.size) <= LARGEST_BITMAP or not grey.getcolors(2):
        return False
    tones = np.asarray(grey)[:: grey.height // LARGEST_BITMAP]
    lone = (tones[:, 1:-1] != tones[:, :-2]) & (tones[:, 1:-1] != tones[:, 2:])
    return bool(lone.mean() > 0.03)


def _only_page(picture: Image.Image, name: str) -> Image.Image:
    # A phone's photo carries depth and gain maps as further frames.
    if picture.format in ("MPO", "HEIF") or not getattr(picture, "is_animated", False):
        return picture
    pages = []
    if picture.format == "TIFF":
        for number, frame in enumerate(islice(ImageSequence.Iterator(picture), MOST_FRAMES)):
            if not frame.getexif().get(SUBFILE_TYPE, 0) & NO_PAGE:
                pages.append(number)
    if len(pages) != 1:
        raise InputError(f"{name} has several pages or frames. Save each as its own picture.")
    picture.seek(pages[0])
    return picture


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
            yield _only_page(picture, name)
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
