"""Every kind of image that a caller may hold, checked against the limits and turned into ink."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkledger.errors import InputError
from inkledger.images.arrays import Floats
from inkledger.images.bitmaps import check_numbers, in_range, looks_like_bitmap, parse_bitmap
from inkledger.images.ink import LARGEST_BITMAP, has_flat_paper, separate_ink
from inkledger.limits import Limits

# A text bitmap or data: URL, a file's content, or numbers.
Image = str | bytes | NDArray[Any]
Images = Sequence[Image] | NDArray[Any]
# Some rows of a batch, and their ink in shape (rows, height, width).
Inks = tuple[Sequence[int], Floats]

# Bitmaps are worked on so many at a time, which keeps them in the processor's cache.
CHUNK = 128


def find_inks(images: Images, limits: Limits, names: Sequence[str] | None = None) -> Iterator[Inks]:
    """The ink of every image, in groups of one size. An InputError has its `row` set."""
    if isinstance(images, np.ndarray) and _is_bitmap_stack(images):
        _check_pixels(images[0].size, images.size, names[0] if names else "images[0]", limits)
        for start in range(0, len(images), CHUNK):
            chunk = slice(start, start + CHUNK)
            yield range(len(images))[chunk], separate_ink(images[chunk])
        return

    bitmaps: list[tuple[int, NDArray[Any]]] = []
    pictures: list[tuple[int, str, bytes | NDArray[Any]]] = []
    row = total = 0
    try:
        # Every image is measured before any picture is decoded, so that a refusal is quick.
        for row, image in enumerate(images):
            name = names[row] if names else f"images[{row}]"
            parsed, pixels = _parse(image, name)
            total += pixels
            _check_pixels(pixels, total, name, limits)
            if isinstance(parsed, bytes) or max(parsed.shape) > LARGEST_BITMAP:
                pictures.append((row, name, parsed))
            else:
                bitmaps.append((row, parsed))
        for row, name, parsed in pictures:
            yield [row], _picture_ink(parsed, name)
    except InputError as error:
        error.row = row
        raise

    for rows, tones in stack_by_size(bitmaps):
        yield rows, separate_ink(tones)


def list_inks(images: Images, limits: Limits, names: Sequence[str] | None = None) -> list[Floats]:
    """The ink of every image, in order."""
    found = find_inks(images, limits, names)
    by_row = {row: ink for rows, inks in found for row, ink in zip(rows, inks, strict=True)}
    return [by_row[row] for row in range(len(by_row))]


def stack_by_size(numbered: Iterable[tuple[int, NDArray[Any]]]) -> Iterator[Inks]:
    groups: dict[tuple[int, ...], dict[int, NDArray[Any]]] = defaultdict(dict)
    for row, tones in numbered:
        groups[tones.shape][row] = tones
    for group in groups.values():
        rows, members = list(group), list(group.values())
        for start in range(0, len(rows), CHUNK):
            chunk = slice(start, start + CHUNK)
            yield rows[chunk], np.array(members[chunk], np.float32)


def _is_bitmap_stack(images: NDArray[Any]) -> bool:
    sides = images.shape[1:]
    fits = images.ndim == 3 and len(images) > 0 and min(sides) > 1 and max(sides) <= LARGEST_BITMAP
    return fits and in_range(images)


def _check_pixels(pixels: int, total: int, name: str, limits: Limits) -> None:
    limits.check("max_picture_pixels", pixels, f"pixels in {name}")
    limits.check("max_request_pixels", total, "pixels in one request")


def _parse(image: Image, name: str) -> tuple[bytes | NDArray[Any], int]:
    """Rows of tones, or a picture file still to be decoded, and the number of its pixels."""
    if isinstance(image, np.ndarray):
        tones = check_numbers(image, name)
    elif isinstance(image, str) and image[:5].lower() != "data:":
        tones = parse_bitmap(image.encode(errors="replace"), name)
    elif isinstance(image, bytes) and (not image or looks_like_bitmap(image)):
        tones = parse_bitmap(image, name)
    else:
        from inkledger.images.pictures import count_pixels, decode_data_url

        if isinstance(image, str):
            return _parse(decode_data_url(image, name), name)
        return image, count_pixels(image, name)
    return tones, tones.size


def _picture_ink(source: bytes | NDArray[Any], name: str) -> Floats:
    # Pillow and SciPy load only once a picture needs them.
    from PIL.Image import fromarray

    from inkledger.images.pictures import decode_picture

    if isinstance(source, bytes):
        picture = decode_picture(source, name)
        if picture.mode == "F":
            check_numbers(np.asarray(picture), name)
    else:
        picture = fromarray(source.astype(np.float32))
    if max(picture.size) <= LARGEST_BITMAP and has_flat_paper(tones := np.asarray(picture)):
        return separate_ink(tones[None])

    from inkledger.images.paper import lift_digit

    return lift_digit(picture)[None]
