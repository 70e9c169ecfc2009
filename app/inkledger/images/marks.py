"""Choose, among the marks on the paper, those that make up the digit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from inkledger.images.arrays import Doubles, Flags, Floats, Integers
from inkledger.images.shading import sweep

# Paper that is nowhere darkened by this share is blank.
FAINTEST_INK = 0.055
MOST_MARKS = 200


@dataclass(frozen=True)
class Writing:
    rows: slice
    columns: slice
    # Within those rows and columns: 0 for paper and 1 for full ink.
    ink: Floats
    darkness: float
    # The rows and columns of the likeliest mark alone.
    core: tuple[slice, slice]

    def edges_reached(self, shape: tuple[int, ...]) -> int:
        gaps = (self.rows.start, shape[0] - self.rows.stop)
        gaps += (self.columns.start, shape[1] - self.columns.stop)  # type: ignore[assignment]
        return sum(gap <= 0.05 * max(shape) for gap in gaps)


@dataclass(frozen=True)
class Marks:
    """Patches of touching ink. Mark i is where `numbers` is `ids[i]`."""

    numbers: Integers
    ids: Integers
    # Top, left, bottom and right.
    boxes: Integers
    mass: NDArray[Any]
    darkness: Doubles
    # How many of the picture's edges it touches.
    edges: Integers

    @property
    def sizes(self) -> Integers:
        return np.asarray((self.boxes[:, 2:] - self.boxes[:, :2]).max(axis=1))

    def likeliest(self) -> int:
        """Large, dark, near the middle, and clear of the picture's edge."""
        places = (self.boxes[:, :2] + self.boxes[:, 2:]) / self.numbers.shape - 1
        central = np.exp(-0.8 * (places**2).sum(axis=1))
        heights, widths = (self.boxes[:, 2:] - self.boxes[:, :2]).T
        # No digit is much wider than it is high, but what is left of a ruled line is.
        sizes = np.maximum(heights, np.minimum(widths, 1.5 * heights))
        return int(np.argmax(sizes * self.darkness**1.5 * central / (1 + 2.5 * self.edges)))


def find_writing(dark: Floats, grain: float) -> Writing | None:
    # Once to learn how dark this pen is, and again at a threshold that suits it.
    marks = _find_marks(dark, max(FAINTEST_INK, 4.5 * grain))
    if marks is None:
        return None
    darkness = float(marks.darkness[marks.likeliest()])
    floor = min(max(0.28 * darkness, 2.5 * grain), 0.7 * darkness)
    marks = _find_marks(dark, floor)
    if marks is None:
        return None
    chosen = _gather(marks)
    (top, left), (bottom, right) = marks.boxes[chosen, :2].min(0), marks.boxes[chosen, 2:].max(0)
    if max(bottom - top, right - left) < 7:
        return None
    box = slice(top, bottom), slice(left, right)
    ink = np.clip((dark[box] - floor / 2) / (0.9 * darkness - floor / 2), 0, 1)
    ink *= np.isin(marks.numbers[box], marks.ids[chosen]) & (dark[box] > floor / 2)
    share = max(ink.shape) / max(dark.shape)
    if (share < 0.04 and _is_dot(ink)) or (share < 0.15 and darkness < 2 * FAINTEST_INK):
        return None
    top, left, bottom, right = marks.boxes[marks.likeliest()]
    return Writing(*box, ink, darkness, (slice(top, bottom), slice(left, right)))


def _is_dot(ink: Floats) -> bool:
    depth = ndimage.distance_transform_edt(np.pad(ink > 0.5, 1)).max()
    return bool(max(ink.shape) < 2.6 * depth + 4)


def _find_marks(dark: Floats, floor: float) -> Marks | None:
    inked = dark > floor
    if not inked.any():
        return None
    # Grown by a pixel, which joins up the grains of a pencil line.
    numbers, count = ndimage.label(sweep(sweep(np.pad(inked, 1), 3, np.maximum).T, 3, np.maximum).T)
    owners, values = numbers[inked], dark[inked].astype(np.float64)
    mass, squares, cubes = (np.bincount(owners, values**n, count + 1)[1:] for n in (1, 2, 3))
    kept = np.argsort(-mass, kind="stable")[:MOST_MARKS]
    found = ndimage.find_objects(numbers)
    boxes = np.array([[y.start, x.start, y.stop, x.stop] for y, x in (found[i] for i in kept)])
    edges = (boxes == (0, 0, *dark.shape)).sum(axis=1)
    # A mean that leans to the middle of the stroke, away from its soft sides.
    return Marks(numbers, kept + 1, boxes, mass[kept], (cubes / squares)[kept], edges)


def _gather(marks: Marks) -> Flags:
    """The likeliest mark and those that belong with it: lifted strokes, or a second digit."""
    main = marks.likeliest()
    chosen: Flags = np.arange(len(marks.ids)) == main
    same_pen = marks.darkness > 0.45 * marks.darkness[main]
    # A mark cut off by the picture's edge is a neighbour's, unless the digit reaches the edge too.
    whole = (marks.edges == 0) | (marks.edges[main] > 0)
    heights, widths = (marks.boxes[:, 2:] - marks.boxes[:, :2]).T
    flat = widths > 3 * heights
    for _ in range(10):
        low, high = marks.boxes[chosen, :2].min(axis=0), marks.boxes[chosen, 2:].max(axis=0)
        size = (high - low).max()
        gaps = np.maximum(marks.boxes[:, :2] - high, low - marks.boxes[:, 2:]).max(axis=1) / size
        sizes, weights = marks.sizes / size, marks.mass / marks.mass[chosen].sum()
        piece = (gaps < 0.08) & (sizes > 0.12) & (weights > 0.02) & (whole | (sizes < 2))
        stroke = (gaps < 0.25) & (sizes > 0.25) & (weights > 0.08) & whole
        other_digit = (gaps < 1.2) & (sizes > 0.6) & (weights > 0.25) & whole & ~flat
        joining = same_pen & ~(flat & (sizes > 1.3)) & (piece | stroke | other_digit) & ~chosen
        if not joining.any():
            break
        chosen |= joining
    return chosen
