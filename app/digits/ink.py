"""Tell ink from paper. The result is 0 for paper and 1 for full ink, whatever came in."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from app.digits.arrays import Floats

# An image with a longer side is a scan or a photo, with room for more than the digit.
LARGEST_BITMAP = 48
# A bitmap whose range is less than this share of its brightness is blank paper.
LEAST_CONTRAST = 0.06
# Marks fainter than this share of the darkest are grain.
GRAIN = 0.12


def separate_ink(tones: NDArray[Any]) -> Floats:
    """The ink of bitmaps of shape (n, height, width). A blank comes back all zero."""
    inks = np.zeros(tones.shape, np.float32)
    _separate(np.require(tones, np.float32, ["C", "W"]), inks)
    return inks


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _separate(greys: Floats, inks: Floats) -> None:
    count, height, width = greys.shape
    for i in range(count):
        grey, ink = greys[i], inks[i]
        low = high = grey[0, 0]
        for y in range(height):
            for x in range(width):
                low, high = min(low, grey[y, x]), max(high, grey[y, x])
        if high - low <= LEAST_CONTRAST * max(high, -low):
            continue

        middle = low / 2 + high / 2
        bright = bright_edge = edge = 0
        bright_sum = dark_sum = 0.0
        for y in range(height):
            for x in range(width):
                bright += grey[y, x] > middle
            for x in range(0, width, 1 if y == 0 or y == height - 1 else max(width - 1, 1)):
                edge += 1
                if grey[y, x] > middle:
                    bright_edge += 1
                    bright_sum += grey[y, x]
                else:
                    dark_sum += grey[y, x]

        # Paper is the tone that holds the edge. A tight crop has ink there too: then area decides.
        lean = 2 * bright_edge / edge - 1
        if lean**3 + (2 * bright / (height * width) - 1) > 0:
            paper, full = bright_sum / bright_edge if bright_edge else high, low
        else:
            paper, full = dark_sum / (edge - bright_edge) if edge > bright_edge else low, high
        gain = np.float32(1 / ((full - paper) * (1 - GRAIN)))
        floor = np.float32(paper + GRAIN * (full - paper))
        for y in range(height):
            for x in range(width):
                ink[y, x] = max((grey[y, x] - floor) * gain, np.float32(0))
