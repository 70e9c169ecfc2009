"""Find the handwriting in a scan, a drawing or a photo, at whatever size it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil, floor

import numpy as np
from PIL import Image
from scipy import ndimage

from inkledger.images.arrays import Box, Flags, Floats
from inkledger.images.finder import PIXELS, ink_in
from inkledger.images.ink import has_flat_paper, paper_is_bright

# While nothing shows, the whole picture is looked at again with so many times the pixels.
DETAIL = (1, 6, 36)
# Writing that is fewer pixels high in a view is looked at again from closer.
CLEAR_HEIGHT = 26
# The paper that a closer view leaves round the writing, in the writing's heights.
MARGIN = 0.35
# A mark under this share of the main one's height is a speck, unless it lies near the writing.
SPECK = 0.22
NEAR = 0.4
# Writing that is found less firmly, or is more pixels high, is looked at again from further.
FIRM, TALL = 0.7, 52
# Writing that fills this share of the height was cropped to its ink.
TIGHT = 0.7
# Width over height.
NARROW = 0.5
# The network may pass over a cut or blurred digit, but leaves this trace, as it does on no line.
TRACE = 0.02
# A mark so wide and so large, in the writing's heights, may be part of a digit.
PART_WIDTH, PART_AREA = 0.15, 0.02


@dataclass(frozen=True)
class Writing:
    # In the picture's pixels.
    box: Box
    # What is inside the box: 1 for a pen stroke, and 0 for all else.
    ink: Floats
    dark_ink: bool
    # The left and right ends of marks in its line that may or may not belong to it.
    strays: list[tuple[float, float]]

    @property
    def scale(self) -> float:
        return len(self.ink) / (self.box[3] - self.box[1])

    @property
    def firmness(self) -> float:
        """Near 1 where the network had no doubt."""
        return float(np.vdot(self.ink, self.ink) / self.ink.sum())

    @property
    def area(self) -> float:
        return float(self.ink.sum()) / self.scale**2

    def line(self, picture: Image.Image) -> Box:
        """What to read. In a tight crop the network can take a whole digit for a border."""
        _, top, _, bottom = self.box
        is_tight = bottom - top > TIGHT * picture.height
        return (0, top, picture.width, bottom) if is_tight else self.box

    def has_unread_mark(self, places: Sequence[float]) -> bool:
        """Whether a stray mark lies apart from every x in `places`, where signs were read."""
        slack = 0.1 * (self.box[3] - self.box[1])
        return any(all(not a - slack < x < b + slack for x in places) for a, b in self.strays)


def find_writing(picture: Image.Image) -> Writing | None:
    """`picture` is in mode L or F."""
    if picture.mode == "L" and picture.getextrema()[1] < 32:  # type: ignore[operator]
        picture = picture.convert("F")  # Shrinking would round a mask of 0 and 1 away.
    for detail in DETAIL:
        found = _look(picture, (0, 0, *picture.size), detail * PIXELS)
        if found and detail == 1 and (found.firmness < FIRM or len(found.ink) > TALL):
            far = _from_afar(picture)
            found = far if far and far.area > 1.2 * found.area else found
        found = _closer(picture, found)
        if found or picture.width * picture.height <= detail * PIXELS:
            break
    return found or _from_afar(picture)


def _closer(picture: Image.Image, found: Writing | None) -> Writing | None:
    """Each look has at least twice the pixels on the writing, until it is clear."""
    while found and len(found.ink) < CLEAR_HEIGHT:
        region = _around(found.box, 3 / found.scale, picture.size)
        pixels = min(PIXELS, round(_size(region) * (TALL / (found.box[3] - found.box[1])) ** 2))
        if _scale(region, pixels) < 1.4 * found.scale:
            break
        closer = _look(picture, region, pixels)
        found = closer and replace(closer, strays=found.strays or closer.strays)
    return found


def _from_afar(picture: Image.Image) -> Writing | None:
    """Up close, broad strokes pass for shadows and long ones for printed lines."""
    whole, pixels = (0, 0, *picture.size), min(PIXELS, picture.width * picture.height) // 3 + 1
    if picture.height * _scale(whole, pixels) < CLEAR_HEIGHT:
        return None
    far = _look(picture, whole, pixels)
    return far if far and far.firmness > FIRM and len(far.ink) >= CLEAR_HEIGHT else None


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

    plain = tones == tones[0, 0]
    if canvas := plain.mean() > 0.8:
        # On a plain canvas whatever differs was put there, however faint shrinking has made it.
        closer = _around(placed(*_extent(~plain)), 2 * steps[1], picture.size)
        if _scale(closer, pixels) > 1.4 * scale:
            return _look(picture, closer, pixels)
        tones = tones - tones.min()

    # The network expects dark ink, and can take the gaps in a bold, bright digit for it.
    inverted = has_flat_paper(tones) and not paper_is_bright(tones)
    if inverted:
        tones = tones.max() + tones.min() - tones
    seen = _ink_in_crop(tones)
    ink = _without_specks(_whole_strokes(seen, tones) if canvas else seen)
    if ink is None:
        return None
    inside = _extent(ink > 0.3)
    darkness = ndimage.uniform_filter(tones, 15) - tones
    pen = np.vdot(ink, darkness) / ink.sum()
    strokes = (darkness * pen > 0.4 * pen**2) & (seen > TRACE)
    rows, columns = inside
    strays = []
    for span in _marks_along(strokes[rows]):
        start, _, stop, _ = placed(rows, span)
        passed_over = span.start >= columns.stop or span.stop <= columns.start
        if passed_over or start == 0 or picture.width - stop < steps[0] / 2:
            strays.append((start, stop))
    return Writing(placed(*inside), ink[inside], bool(pen >= 0) != inverted, strays)


def _marks_along(strokes: Flags) -> Iterator[slice]:
    """The runs of columns that hold enough to be part of a digit."""
    height, start = len(strokes), 0
    for _, run in groupby(strokes.sum(axis=0).tolist(), bool):
        pixels = list(run)
        if len(pixels) >= PART_WIDTH * height and sum(pixels) >= PART_AREA * height**2:
            yield slice(start, start + len(pixels))
        start += len(pixels)


def _ink_in_crop(tones: Floats) -> Floats:
    """A 1 that is cropped tight fills its picture, and shows only against some more paper."""
    height, width = tones.shape
    if not height / 20 < width < NARROW * height:
        return ink_in(tones)
    spare, paper = round(0.4 * min(height, TALL)), np.percentile(tones, 85)
    return ink_in(np.pad(tones, ((0, 0), (spare, spare)), constant_values=paper))[:, spare:-spare]


def _whole_strokes(ink: Floats, tones: Floats) -> Floats:
    """A mouse draws lines as straight as printed ones, so on a canvas a mark is taken whole.

    That holds if it keeps clear of the edge, and is partly handwriting or the one upright mark.
    """
    drawn = np.abs(tones - tones[0, 0]) / np.ptp(tones)
    marks, count = ndimage.label(drawn > 0.2, np.ones((3, 3)))
    whole = np.bincount(marks.ravel(), ink.ravel()) > 0.25 * np.bincount(marks.ravel())
    if count == 1:
        height, width = marks[_extent(marks > 0)].shape
        whole[1] |= height > 1.5 * width
    whole[np.concatenate([[0], marks[0], marks[-1], marks[:, 0], marks[:, -1]])] = False
    return np.asarray(np.maximum(ink, whole[marks] * np.minimum(2 * drawn, 1)), np.float32)


def _without_specks(ink: Floats) -> Floats | None:
    marks, count = ndimage.label(ink > 0.2, np.ones((3, 3)))
    firm = np.bincount(marks[ink > 0.5], minlength=count + 1)[1:].tolist()
    if (most := max(firm, default=0)) < 4:
        return None
    found = list(zip(ndimage.find_objects(marks), firm, strict=True))
    height = max(y.stop - y.start for (y, _), pixels in found if pixels >= most / 3)
    large = [
        (y, x)
        for (y, x), pixels in found
        if max(y.stop - y.start, x.stop - x.start) > SPECK * height and pixels > 0.05 * most
    ]
    top, bottom = min(y.start for y, _ in large), max(y.stop for y, _ in large)
    left, right = min(x.start for _, x in large), max(x.stop for _, x in large)
    kept = [
        pixels > 0
        and max(y.start - bottom, top - y.stop) <= NEAR * height / 4
        and max(x.start - right, left - x.stop) <= NEAR * height
        for (y, x), pixels in found
    ]
    return np.asarray(ink * np.array([False, *kept])[marks])


def _extent(flags: Flags) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(flags.any(axis=1)), np.flatnonzero(flags.any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def _size(region: Box) -> float:
    return (region[2] - region[0]) * (region[3] - region[1])


def _scale(region: Box, pixels: int) -> float:
    return min(1.0, float((pixels / _size(region)) ** 0.5))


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
