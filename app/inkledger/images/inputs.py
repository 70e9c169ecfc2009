"""Every kind of image that a caller may hold, checked against the limits and opened."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkledger.errors import InputError
from inkledger.images.bitmaps import check_numbers, looks_like_bitmap, parse_bitmap
from inkledger.limits import Limits

if TYPE_CHECKING:
    from PIL import Image as Pillow

# A text bitmap or data: URL, a file's content, or numbers.
Image = str | bytes | NDArray[Any]
Images = Sequence[Image] | NDArray[Any]

# What reading takes besides the picture itself, and for each number of an array, in bytes.
WORKING_MEMORY = 48 * 2**20
ARRAY_MEMORY = 16


class Measured(NamedTuple):
    row: int
    name: str
    # Rows of tones or of colours, or a picture file still to be decoded.
    content: bytes | NDArray[Any]
    pixels: int
    # The most bytes that opening it takes.
    memory: int

    def open(self) -> Pillow.Image:
        """Upright and grey: in mode L or F."""
        # Pillow loads only once a picture needs it.
        from inkledger.images.pictures import array_picture, decode_picture

        if not isinstance(self.content, bytes):
            return array_picture(self.content)
        try:
            return decode_picture(self.content, self.name)
        except InputError as error:
            error.row = self.row
            raise


def measure(images: Images, limits: Limits, names: Sequence[str] | None = None) -> list[Measured]:
    """No picture is decoded yet, so a refusal is quick. An InputError has its `row` set."""
    measured: list[Measured] = []
    total = 0
    try:
        for row, image in enumerate(images):
            name = names[row] if names else f"images[{row}]"
            each = Measured(row, name, *_parse(image, name))
            total += each.pixels
            check_pixels(each.pixels, total, name, limits)
            measured.append(each)
    except InputError as error:
        error.row = len(measured)
        raise
    return measured


def memory_needed(images: Images, limits: Limits) -> int:
    """The most bytes that reading will take, from headers alone. Zero if it will be refused."""
    try:
        measured = measure(images, limits)
    except InputError:
        return 0
    # Pictures are decoded one at a time.
    return WORKING_MEMORY + max((each.memory for each in measured), default=0)


def check_pixels(pixels: int, total: int, name: str, limits: Limits) -> None:
    limits.check("max_picture_pixels", pixels, f"pixels in {name}")
    limits.check("max_request_pixels", total, "pixels in one request")


def _parse(image: Image, name: str) -> tuple[bytes | NDArray[Any], int, int]:
    if isinstance(image, np.ndarray):
        tones = check_numbers(image, name)
    elif isinstance(image, str) and image[:5].lower() != "data:":
        tones = parse_bitmap(image.encode(errors="replace"), name)
    elif isinstance(image, bytes) and (not image or looks_like_bitmap(image)):
        tones = parse_bitmap(image, name)
    else:
        from inkledger.images.pictures import decode_data_url, read_header

        if isinstance(image, str):
            return _parse(decode_data_url(image, name), name)
        return image, *read_header(image, name)
    return tones, tones.shape[0] * tones.shape[1], ARRAY_MEMORY * tones.size
