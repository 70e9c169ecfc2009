"""Text bitmaps and arrays of numbers, checked and turned into rows of tones."""

from codecs import BOM_UTF8
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkledger.errors import InputError, excerpt
from inkledger.images.arrays import Bytes

SPACING = b" \t,"
TONES = bytes.maketrans(b"01", b"\0\1")
# Leaves room to add and subtract tones in single precision.
LARGEST_TONE = 1e30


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
    """Rows of numbers, or a flat square number of them, as an array of shape (height, width)."""
    if numbers.dtype.kind not in "buif":
        raise InputError(f"{name} must hold numbers only.")
    if numbers.size == 0:
        raise InputError(f"{name} is empty.")
    if numbers.ndim not in (1, 2):
        raise InputError(f"{name} has shape {numbers.shape}, but needs one number for each pixel.")
    if not in_range(numbers):
        raise InputError(f"{name} holds a number that is not finite, or is past {LARGEST_TONE:g}.")
    return numbers if numbers.ndim == 2 and min(numbers.shape) > 1 else _fold(numbers, name)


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
