"""Read a batch of images with a trained model. The route and the commands both come here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from inkledger.digits.inks import Ink, list_inks
from inkledger.digits.model.recipes import Predictor
from inkledger.images.arrays import (
    BLANK,
    DIGITS,
    LARGEST_BITMAP,
    SURE,
    Doubles,
    Flags,
    Floats,
    Integers,
)
from inkledger.images.bitmaps import in_range
from inkledger.images.ink import separate_ink
from inkledger.images.inputs import Images, check_pixels
from inkledger.limits import Limits
from inkledger.responses import Neighbor

# Bitmaps are worked on so many at a time, which keeps them in the processor's cache.
CHUNK = 128
REASONS = ("several digits", "not one digit", "could be another digit")
# The picture of each stored digit that a model has shown. Drawing one takes longer than finding it.
_pictures: WeakKeyDictionary[Predictor, dict[int, str]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Readings:
    """One row an image. A blank has label -1, no confidence, even odds, and is uncertain."""

    labels: Integers
    confidence: Doubles
    uncertain: Flags
    # Why it is uncertain: "blank", or one of REASONS.
    reasons: list[str | None]
    probabilities: Doubles
    neighbors: list[list[Neighbor]]


def read_digits(
    model: Predictor,
    images: Images,
    *,
    limits: Limits,
    names: Sequence[str] | None = None,
    neighbors: int = 0,
    show_own: bool = False,
) -> Readings:
    """`names` stand for the images in errors. A user's training digits are shown by `show_own`."""
    limits.check("max_batch", len(images), "images in one request")
    if not _are_like_bitmaps(images):
        return read_inks(model, list_inks(images, limits, names), neighbors, show_own)
    stack = np.asarray(images)
    check_pixels(stack[0].size, stack.size, names[0] if names else "images[0]", limits)
    chunks = (slice(start, start + CHUNK) for start in range(0, len(stack), CHUNK))
    groups = ((range(len(stack))[chunk], separate_ink(stack[chunk])) for chunk in chunks)
    return _read(model, groups, np.zeros((len(stack), 2)), neighbors, show_own)


def read_inks(
    model: Predictor, inks: Sequence[Ink], neighbors: int = 0, show_own: bool = True
) -> Readings:
    """The same, for ink that has already been found."""
    doubts = np.array([ink.doubts for ink in inks]).reshape(-1, 2)
    return _read(model, _by_size(inks), doubts, neighbors, show_own)


def _are_like_bitmaps(images: Images) -> bool:
    """Whether they are sound, and of one size, so that none needs looking at by itself."""
    alike = images[:1] if isinstance(images, np.ndarray) else images
    shapes = {getattr(each, "shape", ()) for each in alike}
    sides = shapes.pop() if len(shapes) == 1 else ()
    fits = len(sides) == 2 and min(sides) > 1 and max(sides) <= LARGEST_BITMAP
    return fits and in_range(np.asarray(images))


def _by_size(inks: Sequence[Ink]) -> Iterator[tuple[list[int], Floats]]:
    groups = defaultdict(list)
    for row, ink in enumerate(inks):
        groups[ink.pixels.shape].append(row)
    for group in groups.values():
        for start in range(0, len(group), CHUNK):
            rows = group[start : start + CHUNK]
            yield rows, np.array([inks[row].pixels for row in rows], np.float32)


def _read(
    model: Predictor,
    groups: Iterable[tuple[Sequence[int], Floats]],
    doubts: Doubles,
    neighbors: int,
    show_own: bool,
) -> Readings:
    count = len(doubts)
    probabilities = np.empty((count, DIGITS))
    evidence: list[list[Neighbor]] = [[] for _ in range(count)]
    for rows, inks in groups:
        probabilities[rows] = model.predict_proba(inks)
        if neighbors:
            for row, found in zip(rows, _nearest(model, inks, neighbors, show_own), strict=True):
                evidence[row] = found
    # The chance that it is not one digit is shared evenly among the ten.
    other = doubts.sum(axis=1, keepdims=True)
    probabilities = probabilities * (1 - other) + other / DIGITS

    labels, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
    uncertain = confidence < SURE
    reasons: list[str | None] = [None] * count
    for row in np.flatnonzero(uncertain).tolist():
        if confidence[row]:
            reasons[row] = _reason(probabilities[row].tolist(), doubts[row, 0])
        else:
            labels[row], probabilities[row], reasons[row] = BLANK, 1 / DIGITS, "blank"
    return Readings(labels, confidence, uncertain, reasons, probabilities, evidence)


def _reason(probabilities: list[float], several: float) -> str:
    """Whichever takes most from the confidence."""
    shared = DIGITS * min(probabilities)
    shares = [several, shared - several, 1 - max(probabilities) - shared * (1 - 1 / DIGITS)]
    return REASONS[shares.index(max(shares))]


def _nearest(model: Predictor, inks: Floats, count: int, show_own: bool) -> list[list[Neighbor]]:
    from inkledger.images.tiles import as_data_url

    places, distances = model.nearest(inks, count)
    pictures = _pictures.setdefault(model, {})
    for place in set(places.ravel().tolist()) - pictures.keys():
        pictures[place] = as_data_url(model.tiles[place])
    shown = (show_own | ~model.own[places]).tolist()
    rows = zip(
        model.labels[places].tolist(), distances.tolist(), places.tolist(), shown, strict=True
    )
    return [
        [
            Neighbor(label, distance, pictures[place] if public else None)
            for label, distance, place, public in zip(*row, strict=True)
            if inked
        ]
        for row, inked in zip(rows, inks.max(axis=(1, 2)).tolist(), strict=True)
    ]


def warm(predictor: Predictor) -> None:
    read_digits(predictor, [np.eye(32, dtype=np.uint8)], limits=Limits())
    predictor.nearest(np.eye(32, dtype=np.float32)[None], 1)
