"""Reads a JSON batch of byte pixels straight into an array, with no Python number for each."""

import re
from math import isqrt

import numpy as np
from numba import njit

from inkledger.images.arrays import Bytes, Integers

_OPENING = re.compile(rb'[ \t\r\n]*\{[ \t\r\n]*"images"[ \t\r\n]*:')
_ZERO, _COMMA, _OPEN, _CLOSE = b"0,[]"
_SPACING = tuple(b" \t\r\n")
_DEEPEST = 3


def read_stack(body: bytes) -> Bytes | None:
    """`{"images": [...]}` in shape (n, height, width), if all are alike and of integers to 255.

    Anything else, valid or not, is None, and is left to a parser that can say what is wrong.
    """
    if not (opening := _OPENING.match(body)):
        return None
    text = np.frombuffer(body, np.uint8, offset=opening.end())
    pixels, shape = np.empty(len(text) // 2 + 1, np.uint8), np.zeros((2, _DEEPEST + 1), np.int64)
    end = _scan(text, pixels, shape[0], shape[1])
    if not end or body[opening.end() + end :].strip(b" \t\r\n") != b"}":
        return None
    _, count, height, width = shape[0].tolist()
    if not width and isqrt(height) ** 2 == height:
        height = width = isqrt(height)
    return pixels[: count * height * width].reshape(count, height, width) if width else None


@njit(cache=True, nogil=True)
def _scan(text: Bytes, pixels: Bytes, lengths: Integers, counts: Integers) -> int:
    """Where the outer list ends, or 0. `lengths` gets the length of the lists at each depth."""
    depth = depth_of_numbers = found = 0
    value = -1  # Of the number being read.
    wants_value = True
    for at in range(len(text)):
        byte: int = np.int64(text[at])  # type: ignore[assignment]
        if _ZERO <= byte <= _ZERO + 9:
            if wants_value and depth_of_numbers in (0, depth):
                depth_of_numbers, wants_value, value = depth, False, byte - _ZERO
                counts[np.uint32(depth)] += 1  # Unsigned indices spare a check for negative ones.
                found += 1
            elif value > 0 and 10 * value + byte - _ZERO <= 255:
                value = 10 * value + byte - _ZERO
            else:
                return 0
            pixels[np.uint64(found - 1)] = value
            continue
        value = -1
        if byte == _COMMA and depth and not wants_value:
            wants_value = True
        elif byte == _OPEN and wants_value and depth < (depth_of_numbers or _DEEPEST):
            counts[depth] += 1
            depth += 1
            counts[depth] = 0
        elif byte == _CLOSE and depth and not wants_value and lengths[depth] in (0, counts[depth]):
            lengths[depth] = counts[depth]
            depth -= 1
            if not depth:
                return at + 1
        elif byte not in _SPACING:
            return 0
    return 0
