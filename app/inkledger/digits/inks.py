"""From images to the ink of their digits: bitmaps as they are, and pictures through the finder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkledger.images.arrays import LARGEST_BITMAP, Floats
from inkledger.images.bitmaps import in_range
from inkledger.images.folders import File
from inkledger.images.ink import separate_ink
from inkledger.images.inputs import Images, check_pixels, measure
from inkledger.limits import Limits

# Bitmaps are worked on so many at a time, which keeps them in the processor's cache.
CHUNK = 128


class Ink(NamedTuple):
    # 0 for paper and 1 for full ink.
    pixels: Floats
    # The chances that it is several digits, and that it is no number at all.
    doubts: tuple[float, float] = (0, 0)


class Inks(NamedTuple):
    """Some rows of a batch, and their ink in shape (rows, height, width)."""

    rows: Sequence[int]
    pixels: Floats
    doubts: Sequence[tuple[float, float]] | None = None


def find_inks(images: Images, limits: Limits, names: Sequence[str] | None = None) -> Iterator[Inks]:
    """The ink of every image, in groups of one size. An InputError has its `row` set."""
    if isinstance(images, np.ndarray) and _is_bitmap_stack(images):
        check_pixels(images[0].size, images.size, names[0] if names else "images[0]", limits)
        for start in range(0, len(images), CHUNK):
            chunk = slice(start, start + CHUNK)
            yield Inks(range(len(images))[chunk], separate_ink(images[chunk]))
        return

    bitmaps = []
    for image in measure(images, limits, names):
        tones = image.content
        if isinstance(tones, bytes) or tones.ndim > 2 or max(tones.shape) > LARGEST_BITMAP:
            # Pillow and SciPy load only once a picture needs them.
            from inkledger.digits.paper import lift_digit

            pixels, doubts = lift_digit(image.open())
            yield Inks([image.row], pixels[None], [doubts])
        else:
            bitmaps.append((image.row, tones))
    for rows, stack in stack_by_size(bitmaps):
        yield Inks(rows, separate_ink(stack))


def list_inks(images: Images, limits: Limits, names: Sequence[str] | None = None) -> list[Ink]:
    """The ink of every image, in order."""
    by_row = {
        row: Ink(pixels[place], doubts[place]) if doubts else Ink(pixels[place])
        for rows, pixels, doubts in find_inks(images, limits, names)
        for place, row in enumerate(rows)
    }
    return [by_row[row] for row in range(len(by_row))]


def ink_of(file: File, limits: Limits) -> Ink:
    return list_inks([file.content(limits)], limits, [file.name])[0]


def stack_by_size(
    numbered: Iterable[tuple[int, NDArray[Any]]],
) -> Iterator[tuple[list[int], Floats]]:
    groups: dict[tuple[int, ...], dict[int, NDArray[Any]]] = defaultdict(dict)
    for row, tones in numbered:
        groups[tones.shape][row] = tones
    for group in groups.values():
        rows, members = list(group), list(group.values())
        for start in range(0, len(rows), CHUNK):
            chunk = slice(start, start + CHUNK)
            yield rows[chunk], np.array(members[chunk], np.float32)


def _is_bitmap_stack(images: NDArray[Any]) -> bool:
    sides = images.shape[1:]
    fits = images.ndim == 3 and len(images) > 0 and min(sides) > 1 and max(sides) <= LARGEST_BITMAP
    return fits and in_range(images)
