"""From images to the ink of their digits: bitmaps as they are, and pictures through the finder."""

from collections.abc import Sequence
from typing import NamedTuple

from inkledger.images.arrays import LARGEST_BITMAP, Floats
from inkledger.images.folders import File
from inkledger.images.ink import separate_ink
from inkledger.images.inputs import Images, Measured, measure
from inkledger.limits import Limits


class Ink(NamedTuple):
    # 0 for paper and 1 for full ink.
    pixels: Floats
    # The chances that it is several digits, and that it is no number at all.
    doubts: tuple[float, float] = (0, 0)


def list_inks(images: Images, limits: Limits, names: Sequence[str] | None = None) -> list[Ink]:
    """An InputError has its `row` set."""
    return list(map(_find_ink, measure(images, limits, names)))


def ink_of(file: File, limits: Limits) -> Ink:
    return _find_ink(file.measured(limits))


def _find_ink(image: Measured) -> Ink:
    tones = image.content
    if isinstance(tones, bytes) or tones.ndim > 2 or max(tones.shape) > LARGEST_BITMAP:
        # Pillow and SciPy load only once a picture needs them.
        from inkledger.digits.paper import lift_digit

        return Ink(*lift_digit(image.open()))
    return Ink(separate_ink(tones[None])[0])
