"""Cut the writing out of a picture as a strip of one height, which is what the network reads."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from inkledger.images.arrays import Box, Floats
from inkledger.numbers.model.layers import COLUMNS_A_STEP, HEIGHT

# The pixels across and down that the writing's height becomes. The network learns on writing a
# little stretched, in boxes with some slack. A tall and a squat view of it err differently.
LEARNED = (27.5, 25)
VIEWS = ((25, 26), (25, 20))
# To each side of the writing, in the strip's pixels.
MARGIN = 9
WIDEST = 1024
# The value of whatever lies outside the picture, so that its edge shows.
OUTSIDE = -0.25


@dataclass(frozen=True)
class Strip:
    # About 0 for paper and 1 for ink.
    values: Floats
    # The picture's x at the strip's first column, and its pixels to a column.
    left: float
    across: float

    def place(self, step: int) -> float:
        """The picture's x at one of the network's steps."""
        return self.left + (step + 0.5) * COLUMNS_A_STEP * self.across


def cut_strip(
    picture: Image.Image, box: Box, size: tuple[float, float] = LEARNED, *, dark_ink: bool = True
) -> Strip:
    """`box` is the left, top, right and bottom of the writing."""
    left, top, right, bottom = box
    across = max((bottom - top) / size[0], (right - left) / (WIDEST - 2 * MARGIN))
    down = across * size[0] / size[1]
    width = 4 * round(((right - left) / across + 2 * MARGIN) / 4)
    x, y = (left + right - width * across) / 2, (top + bottom - HEIGHT * down) / 2
    x0, y0 = max(x, 0), max(y, 0)
    x1, y1 = min(x + width * across, picture.width), min(y + HEIGHT * down, picture.height)
    column, row = min(round((x0 - x) / across), width - 1), min(round((y0 - y) / down), HEIGHT - 1)
    shape = max(1, round((x1 - x) / across) - column), max(1, round((y1 - y) / down) - row)
    part = picture.resize(shape, Image.Resampling.BICUBIC, (x0, y0, x1, y1), reducing_gap=3)
    tones = np.asarray(part, np.float32) * (1 if dark_ink else -1)
    ranked = np.sort(tones, axis=None)
    ink, paper = ranked[len(ranked) // 100], ranked[len(ranked) * 7 // 10]
    contrast = max(paper - ink, (ranked[-1] - ranked[0]) / 3, 0.02 * abs(paper), 1e-30)
    values = np.full((HEIGHT, width), OUTSIDE, np.float32)
    values[row : row + shape[1], column : column + shape[0]] = (paper - tones) / contrast
    return Strip(values.clip(-1, 1.5), x, across)
