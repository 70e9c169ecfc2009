"""Find the digit in a scan, a drawing or a photo."""

from math import ceil

import numpy as np
from PIL import Image

from inkledger.images.arrays import SIDE, Floats
from inkledger.images.marks import Writing, find_writing
from inkledger.images.printing import unframed, without_ruling
from inkledger.images.shading import dark_on_light, darkness, sweep
from inkledger.images.tiles import as_tile

# Pictures are brought between these sizes for the search.
SMALLEST_SIDE = 100
WORKING_SIDE = 560
# A digit that comes out smaller is looked at again in the full picture.
SMALLEST_DIGIT = 36
# Finer strokes are thickened to this share of the digit's size, or they would fade in a tile.
FINEST_STROKE = 0.06


def lift_digit(picture: Image.Image) -> Floats:
    """The digit's ink as a tile, all zero for blank paper. `picture` is in mode L or F."""
    if max(picture.size) < SMALLEST_SIDE:
        zoom = ceil(SMALLEST_SIDE / max(picture.size))
        larger = picture.width * zoom, picture.height * zoom
        picture = picture.resize(larger, Image.Resampling.BILINEAR)
    factor = ceil(max(picture.size) / WORKING_SIDE)
    if factor > 1 and picture.mode == "L" and picture.getextrema()[1] < 32:  # type: ignore[operator]
        picture = picture.convert("F")  # Reducing would round a mask of 0 and 1 away.
    writing = _search(np.asarray(picture.reduce(factor), np.float32))
    if writing is None:
        return np.zeros((SIDE, SIDE), np.float32)
    rows, columns, margin = writing.rows, writing.columns, 2 * SMALLEST_DIGIT
    size = max(rows.stop - rows.start, columns.stop - columns.start)
    if factor > 1 and size < SMALLEST_DIGIT:
        box = np.array([columns.start, rows.start, columns.stop, rows.stop])
        box = np.clip((box + np.repeat([-margin, margin], 2)) * factor, 0, picture.size * 2)
        return lift_digit(picture.crop(tuple(box.tolist())))
    return as_tile(_thickened(writing.ink))


def _search(tones: Floats) -> Writing | None:
    if min(tones.shape) < 2 or tones.min() == tones.max():
        return None
    tones = dark_on_light(tones / np.abs(tones).max())
    # A drawing or a clean scan shows no table, so whatever is dark along its edge is ink.
    clean = np.mean(tones > 0.98 * tones.max()) > 0.3
    if np.mean(tones == tones.max()) > 0.9 and tones.min() < 0.97 * tones.max():
        tones = tones - tones.min()  # A hairline on a large canvas is faint once reduced.
    dark, grain = darkness(tones, cropped_tight=bool(clean))
    unruled = without_ruling(dark, grain)
    dark = dark if unruled is None else unruled
    writing = find_writing(dark, grain)
    if writing and not clean and unruled is None and writing.edges_reached(dark.shape) >= 2:
        dark, grain = darkness(tones, cropped_tight=True)
        writing = find_writing(dark, grain)
    return writing and unframed(writing, dark, grain)


def _thickened(ink: Floats) -> Floats:
    # A stroke's area over half its outline is its width.
    outline = np.hypot(*np.gradient(np.pad(ink, 2))).sum()
    extra = round(FINEST_STROKE * max(ink.shape) - 2 * ink.sum() / outline)
    if extra < 1:
        return ink
    return sweep(sweep(np.pad(ink, extra), extra + 1, np.maximum).T, extra + 1, np.maximum).T
