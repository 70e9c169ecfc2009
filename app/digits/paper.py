"""Find the digit in a scan, a drawing or a photo."""

import numpy as np
from PIL import Image

from app.digits.arrays import Floats
from app.digits.ink import separate_ink
from app.digits.tiles import as_tile


def lift_digit(picture: Image.Image) -> Floats:
    """The digit's ink as a tile, all zero for blank paper."""
    tones = np.asarray(picture.reduce(max(1, max(picture.size) // 256)))
    ink = separate_ink(tones[None])[0]
    return as_tile(ink * (ink > 0.4))
