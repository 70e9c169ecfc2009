"""Take the paper and its shadows out of a picture, leaving how much darker each pixel is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from inkledger.images.arrays import Floats
from inkledger.images.ink import paper_is_bright

# Marks wider than the window count as shadow. As shares of the picture's longer side:
WINDOWS = (0.07, 0.2, 0.55)
# The share of the light that a shadow can take. Anything darker is ink.
DEEPEST_SHADOW = 0.62


def dark_on_light(tones: Floats) -> Floats:
    """The picture, inverted if its ink is the brighter tone."""
    tones = tones - min(tones.min(), 0)
    inverse = tones.max() + tones.min() - tones
    small = _shrunk(tones, 200)
    if not paper_is_bright(small):
        tones, inverse, small = inverse, tones, small.max() + small.min() - small
    return inverse if _is_surround(small) else tones


def darkness(tones: Floats, *, cropped_tight: bool = False) -> tuple[Floats, float]:
    """The share of the paper's light that each pixel lacks, and the size of its grain.

    What is dark along the picture's edge is the table or a shadow, unless `cropped_tight`.
    """
    paper = _closing(tones, _window(tones, cropped_tight), cropped_tight)
    # The floor keeps the noise of a dark table from counting as ink.
    dark = (paper - tones) / np.maximum(paper, 0.6 * paper.max())
    # Measured on the bright side of the paper's tone, where no ink can be.
    low, usual = np.percentile(dark[::3, ::3], [10, 35])
    grain = float(usual - low) * 1.1
    dark -= np.float32(usual + 0.4 * grain)
    # A table has a grain of its own, far coarser than the paper's.
    if (dim := paper < 0.7 * paper.max()).mean() > 0.02:
        dark[dim] -= 4 * max(np.median(dark[dim][::5]) - grain, 0)
    return np.maximum(dark, 0), grain


def sweep(values: NDArray[Any], size: int, pick: np.ufunc) -> NDArray[Any]:
    """The maximum or minimum of each run of `size` rows, in doubling steps for speed."""
    done = 1
    while done < size:
        step = min(done, size - done)
        values = pick(values[:-step], values[step:])
        done += step
    return values


def _closing(tones: Floats, size: int, framed: bool = False) -> Floats:
    """Paint over every dark mark that a square of this size does not fit in.

    Past its edge the picture carries on as it is or, if `framed`, as bright paper.
    """
    if framed:
        tones = np.pad(tones, size - 1, constant_values=tones.max())
    else:
        tones = np.pad(tones, size - 1, "edge")
    for pick in (np.maximum, np.minimum):
        tones = sweep(sweep(tones, size, pick).T, size, pick).T
    return tones


def _window(tones: Floats, framed: bool) -> int:
    """The smallest window that leaves no bold ink behind in the paper."""
    small = _shrunk(tones, 200)
    *narrower, widest = (
        _closing(small, max(3, round(share * max(small.shape))), framed) for share in WINDOWS
    )
    sharpest = _sharpest_edge(widest - small)
    for share, paper in zip(WINDOWS, narrower, strict=False):
        depth = (widest - paper).max() / max(widest.max(), 1e-6)
        rim = np.concatenate([paper[0], paper[-1], paper[:, 0], paper[:, -1]])
        # What is left in the paper is a shadow if it shows two of these three signs.
        soft = _sharpest_edge(widest - paper) < 0.4 * sharpest
        from_outside = not framed and rim.min() < (1 - 0.6 * depth) * widest.max()
        if depth < 0.2 or sum([soft, from_outside, depth < DEEPEST_SHADOW]) >= 2:
            return max(5, round(1.6 * share * max(tones.shape)))
    return int(WINDOWS[-1] * max(tones.shape))


def _sharpest_edge(tones: Floats) -> float:
    return float(max(np.abs(np.diff(tones, axis=axis)).max(initial=0) for axis in (0, 1)))


def _is_surround(small: Floats) -> bool:
    """Whether the bright tone that holds the edge is a table or a shadow, and not the paper.

    It is if the fine marks are bright too. The gaps in a bold digit are fine and bright as well,
    so where the bright tone is as flat as a canvas, the dark must also be too broad for a stroke.
    """
    size = max(3, max(small.shape) // 25)
    contrast = small - ndimage.uniform_filter(small, size)
    middle = np.outer(np.hanning(small.shape[0]), np.hanning(small.shape[1]))
    bright = np.minimum(contrast, small + _closing(-small, size)).clip(0)
    dark = np.minimum(-contrast, _closing(small, size) - small).clip(0)
    if np.sum(middle * bright**3) <= 1.5 * np.sum(middle * dark**3):
        return False
    heights = (small - small.min()) / np.ptp(small)
    surround = heights[heights > 0.5]
    if np.mean(np.abs(surround - np.median(surround)) < 0.005) < 0.5:
        return True
    sheet = -_closing(-heights, size) < 0.5
    breadth = 2 * ndimage.distance_transform_edt(np.pad(sheet, 1)).max()
    return bool(breadth > 0.55 * min(small.shape) and breadth**2 > 0.5 * sheet.sum())


def _shrunk(tones: Floats, side: int) -> Floats:
    factor = max(1, round(max(tones.shape) / side))
    return np.array(Image.fromarray(tones).reduce(factor))
