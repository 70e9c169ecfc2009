"""Lift a digit off a scan, a drawing or a photo, and check that it is only one."""

import numpy as np
from PIL import Image
from scipy import ndimage

from inkledger.images.arrays import LARGEST_BITMAP, SIDE, Floats
from inkledger.images.ink import has_flat_paper, separate_ink
from inkledger.images.tiles import as_tile
from inkledger.images.writing import FIRM, find_writing
from inkledger.numbers.model.decoding import candidates
from inkledger.numbers.model.reader import builtin_reader
from inkledger.numbers.model.strips import VIEWS, cut_strip

# Finer strokes are thickened to this share of the digit's size, or they would fade in a tile.
FINEST_STROKE = 0.07
BLANK_PAPER = np.zeros((SIDE, SIDE), np.float32)


def lift_digit(picture: Image.Image) -> tuple[Floats, tuple[float, float]]:
    """Its ink, all zero for blank paper, and the chances of several digits and of no number."""
    width, height = picture.size
    if width <= height <= LARGEST_BITMAP and has_flat_paper(tones := np.asarray(picture)):
        return separate_ink(tones[None])[0], (0, 0)
    writing = find_writing(picture)
    if writing is None:
        return BLANK_PAPER, (0, 0)

    # The number reader only counts. Which digit it is, is for the neighbours to say.
    strip = cut_strip(picture, writing.line(picture), VIEWS[0], dark_ink=writing.dark_ink)
    one = several = 0.0
    texts = candidates(builtin_reader().chances([strip.values]))
    if writing.firmness < FIRM and texts and not texts[0].text:
        return BLANK_PAPER, (0, 0)
    for candidate in texts:
        digits = sum(map(str.isdigit, candidate.text))
        one += candidate.chance * (digits == 1)
        several += candidate.chance * (digits > 1)
    if writing.firmness < FIRM and texts and texts[0].text == "1":
        one /= 2  # It may be a crease.
    if texts and writing.has_unread_mark(list(map(strip.place, texts[0].steps))):
        one, several = one / 2, several + one / 2
    return as_tile(_thickened(writing.ink)), (several, max(1 - one - several, 0))


def _thickened(ink: Floats) -> Floats:
    ink = np.clip((ink - 0.15) / 0.75, 0, 1)
    # A stroke's area over half its outline is its width.
    outline = np.hypot(*np.gradient(np.pad(ink, 2))).sum()
    extra = round(FINEST_STROKE * max(ink.shape) - 2 * ink.sum() / outline)
    return ndimage.maximum_filter(np.pad(ink, extra), extra + 1) if extra > 0 else ink
