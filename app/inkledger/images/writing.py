"""Find the handwriting in a scan, a drawing or a photo, at whatever size it is."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np
from PIL import Image
from scipy import ndimage

from inkledger.images.arrays import Box, Flags, Floats
from inkledger.images.finder import PIXELS, ink_in

# While nothing shows, the whole picture is looked at again with so many times the pixels.
DETAIL = (1, 6, 36)
# Writing that is fewer pixels high in a view is looked at again from closer.
CLEAR_HEIGHT = 28
# The paper that a closer view leaves round the writing, in the writing's heights.
MARGIN = 0.35
# A mark under this share of the main one's height is a speck, unless it lies near the writing.
SPECK = 0.22
NEAR = 0.4


@dataclass(frozen=True)
class Writing:
    # In the picture's pixels.
    box: Box
    # What is inside the box: 1 for a pen stroke, and 0 for all else.
    ink: Floats
    dark_ink: bool

    @property
    def scale(self) -> float:
        return len(self.ink) / (self.box[3] - self.box[1])


def find_writing(picture: Image.Image) -> Writing | None:
    """`picture` is in mode L or F."""
    if picture.mode == "L" and picture.getextrema()[1] < 32:  # type: ignore[operator]
        picture = picture.convert("F")  # Shrinking would round a mask of 0 and 1 away.
    for detail in DETAIL:
        found = _look(picture, (0, 0, *picture.size), detail * PIXELS)
        # Each closer look has at least twice the pixels on the writing, until it has them all.
        while found and found.scale < 0.7 and (len(found.ink) < CLEAR_HEIGHT or detail > 1):
            region = _around(found.box, 3 / found.scale, picture.size)
            if _scale(region, PIXELS) < 1.4 * found.scale:
                break
            found = _look(picture, region, PIXELS)
        if found or picture.width * picture.height <= detail * PIXELS:
            return found
    return None


def _look(picture: Image.Image, region: Box, pixels: int) -> Writing | None:
    left, top, right, bottom = region
    scale = _scale(region, pixels)
    size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    view = picture.resize(size, Image.Resampling.HAMMING, region, reducing_gap=3)
    tones = np.asarray(view, np.float32)
    if min(size) < 3 or tones.min() == tones.max():
        return None
    steps = (right - left) / size[0], (bottom - top) / size[1]

    def placed(rows: slice, columns: slice) -> Box:
        xs = [left + x * steps[0] for x in (columns.start, columns.stop)]
        ys = [top + y * steps[1] for y in (rows.start, rows.stop)]
        return xs[0], ys[0], min(xs[1], right), min(ys[1], bottom)

    if np.mean(plain := tones == tones[0, 0]) > 0.8:
        # On a plain canvas whatever differs was put there, however faint shrinking has made it.
        closer = _around(placed(*_extent(~plain)), 2 * steps[1], picture.size)
        if _scale(closer, pixels) > 1.4 * scale:
            return _look(picture, closer, pixels)
        tones = tones - tones.min()

    ink = _without_specks(ink_in(tones))
    if ink is None:
        return None
    inside = _extent(ink > 0.3)
    dark_ink = np.vdot(ink[inside], ndimage.uniform_filter(tones, 15)[inside] - tones[inside]) >= 0
    return Writing(placed(*inside), ink[inside], bool(dark_ink))


def _without_specks(ink: Floats) -> Floats | None:
    marks, count = ndimage.label(ink > 0.2, np.ones((3, 3)))
    firm = np.bincount(marks[ink > 0.5], minlength=count + 1)[1:]
    if firm.max(initial=0) < 4:
        return None
    spans = np.array([[y.start, x.start, y.stop, x.stop] for y, x in ndimage.find_objects(marks)])
    starts, stops = spans[:, :2], spans[:, 2:]
    height = (stops - starts)[firm >= firm.max() / 3, 0].max()
    large = ((stops - starts).max(axis=1) > SPECK * height) & (firm > 0.05 * firm.max())
    gaps = np.maximum(starts - stops[large].max(axis=0), starts[large].min(axis=0) - stops)
    kept = large | ((gaps <= (NEAR * height / 4, NEAR * height)).all(axis=1) & (firm > 0))
    return np.asarray(ink * np.append(False, kept)[marks])


def _extent(flags: Flags) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(flags.any(axis=1)), np.flatnonzero(flags.any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def _scale(region: Box, pixels: int) -> float:
    left, top, right, bottom = region
    return min(1.0, float((pixels / ((right - left) * (bottom - top))) ** 0.5))


def _around(box: Box, least: float, size: tuple[int, int]) -> Box:
    left, top, right, bottom = box
    down = MARGIN * (bottom - top) + least
    across = max(down, (bottom - top + 2 * down - (right - left)) / 2)
    return (
        max(0, floor(left - across)),
        max(0, floor(top - down)),
        min(size[0], ceil(right + across)),
        min(size[1], ceil(bottom + down)),
    )
