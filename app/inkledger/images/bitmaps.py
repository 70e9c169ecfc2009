"""Text bitmaps and arrays of numbers, checked and turned into rows of tones."""

from codecs import BOM_UTF8
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkledger.errors import InputError, excerpt
from inkledger.images.arrays import LARGEST_BITMAP, Bytes

SPACING = b" \t,"
TONES = bytes.maketrans(b"01", b"\0\1")
# Leaves room to add and subtract tones in single precision.
LARGEST_TONE = 1e30
COLOUR_CHANNELS = (3, 4)


def looks_like_bitmap(content: bytes) -> bool:
    """No picture format starts with a digit."""
    return content[:256].removeprefix(BOM_UTF8).lstrip()[:1].isdigit()


def parse_bitmap(content: bytes, name: str) -> Bytes:
    """Lines of 0 and 1. Blank lines, and spaces or commas between the pixels, are passed over."""
    text = content.removeprefix(BOM_UTF8).translate(None, SPACING)
    lines = text.split()
    pixels = b"".join(lines)
    if not lines:
        raise InputError(f"{name} is empty.")
    if pixels.translate(None, b"01") or len(set(map(len, lines))) > 1:
        raise InputError(f"{name} is not a text bitmap: {_first_fault(text)}.")
    tones = np.frombuffer(pixels.translate(TONES), np.uint8)
    return tones.reshape(len(lines), -1) if len(lines) > 1 else _fold(tones, name)


def _first_fault(text: bytes) -> str:
    width = len(text.split(maxsplit=1)[0])
    for number, line in enumerate(text.splitlines(), 1):
        if others := line.translate(None, b"01"):
            found = excerpt(others[:8].decode(errors="replace")[0])
            return f"line {number} holds {found}, where only 0 and 1 belong"
        if line and len(line) != width:
            return f"line {number} has {len(line)} pixels, but the first has {width}"
    raise AssertionError("The bitmap has no fault.")


def check_numbers(numbers: NDArray[Any], name: str) -> NDArray[Any]:
    """Rows of tones, a flat square number of them, or rows of RGB or RGBA colours."""
    if numbers.dtype.kind not in "buif":
        raise InputError(f"{name} must hold numbers only.")
    if numbers.size == 0:
        raise InputError(f"{name} is empty.")
    if numbers.ndim == 3 and numbers.shape[2] == 1:
        numbers = numbers[..., 0]
    coloured = numbers.ndim == 3 and numbers.shape[2] in COLOUR_CHANNELS
    if numbers.ndim not in (1, 2) and not coloured:
        raise InputError(
            f"{name} has shape {numbers.shape}, but needs 1, 3 or 4 numbers for each pixel."
        )
    if not in_range(numbers):
        raise InputError(f"{name} holds a number that is not finite, or is past {LARGEST_TONE:g}.")
    if coloured or (numbers.ndim == 2 and min(numbers.shape) > 1):
        return numbers
    if _is_canvas(numbers):
        raise InputError(
            f"{name} looks like the RGBA pixels of a canvas, whose width it does not give. "
            "Send it as rows of [r, g, b, a], or as a PNG."
        )
    return _fold(numbers, name)


def _is_canvas(flat: NDArray[Any]) -> bool:
    """Every fourth number is an opacity: full throughout, or else none wherever the rest is 0."""
    if flat.size % 4 or flat.size <= LARGEST_BITMAP**2 or flat.min() == flat.max():
        return False
    pixels = flat.reshape(-1, 4)
    opacity = pixels[:, 3]
    return bool(opacity.min() == flat.max() or (opacity.any() and not pixels[opacity == 0].any()))


def without_channel(images: NDArray[Any]) -> NDArray[Any]:
    """A stack of images without its one channel, whether that comes first or last."""
    if images.ndim == 4 and 1 in (images.shape[1], images.shape[3]):
        return images.squeeze(3 if images.shape[3] == 1 else 1)
    return images


def in_range(numbers: NDArray[Any]) -> bool:
    kind = numbers.dtype.kind
    return kind in "bui" or (kind == "f" and float(np.abs(numbers).max()) <= LARGEST_TONE)


def _fold(flat: NDArray[Any], name: str) -> NDArray[Any]:
    side = isqrt(flat.size)
    if side * side != flat.size:
        raise InputError(
            f"{name} is one line of {flat.size:,} pixels, which is not a square number: "
            "give it as rows."
        )
    return flat.reshape(side, side)
