"""Tell ink from paper in a small bitmap. The result is 0 for paper and 1 for full ink."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from inkledger.images.arrays import Floats

# A bitmap whose range is less than this share of its brightness is blank paper.
LEAST_CONTRAST = 0.06
# Marks fainter than this share of the darkest are grain.
GRAIN = 0.12


def separate_ink(tones: NDArray[Any]) -> Floats:
    """The ink of bitmaps of shape (n, height, width). A blank comes back all zero."""
    inks = np.zeros(tones.shape, np.float32)
    _separate(np.require(tones, np.float32, ["C", "W"]), inks)
    return inks


def has_flat_paper(tones: NDArray[Any]) -> bool:
    """Whether it was drawn or cleaned up, and so has no shadow or grain to remove."""
    margin = 0.02 * (float(tones.max()) - float(tones.min()))
    return bool(np.mean((tones <= tones.min() + margin) | (tones >= tones.max() - margin)) > 0.4)


def paper_is_bright(tones: Floats) -> bool:
    paper, full = _paper_and_ink(np.require(tones, np.float32, ["C", "W"]))
    return paper > full


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _separate(greys: Floats, inks: Floats) -> None:
    for i in range(len(greys)):
        grey, ink = greys[i], inks[i]
        paper, full = _paper_and_ink(grey)
        if abs(full - paper) <= max(LEAST_CONTRAST * max(abs(paper), abs(full)), 1e-30):
            continue
        gain = np.float32(1 / ((full - paper) * (1 - GRAIN)))
        floor = np.float32(paper + GRAIN * (full - paper))
        for y in range(grey.shape[0]):
            for x in range(grey.shape[1]):
                ink[y, x] = max((grey[y, x] - floor) * gain, np.float32(0))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _paper_and_ink(grey: Floats) -> tuple[float, float]:
    """The tone of the paper, and of the fullest ink."""
    height, width = grey.shape
    low = high = grey[0, 0]
    for y in range(height):
        for x in range(width):
            low, high = min(low, grey[y, x]), max(high, grey[y, x])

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

    # Paper is the tone that holds the edge. A tight crop has ink there too, and then the corners
    # and the area decide.
    lean = (2 * bright_edge / edge - 1) ** 3 + 2 * bright / (height * width) - 1
    for corner in (grey[0, 0], grey[0, -1], grey[-1, 0], grey[-1, -1]):
        lean += 0.125 if corner > middle else -0.125
    if lean > 0:
        return bright_sum / bright_edge if bright_edge else high, low
    return dark_sum / (edge - bright_edge) if edge > bright_edge else low, high
