"""Read a batch of images with a trained model. The route and the commands both come here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from inkledger.digits.inks import Ink, Inks, find_inks, stack_by_size
from inkledger.digits.model.recipes import Predictor
from inkledger.images.arrays import BLANK, DIGITS, SURE, Doubles, Flags, Floats, Integers
from inkledger.images.inputs import Images
from inkledger.limits import Limits
from inkledger.responses import Neighbor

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
    return _read(model, find_inks(images, limits, names), len(images), neighbors, show_own)


def read_inks(model: Predictor, inks: Sequence[Ink], neighbors: int = 0) -> Readings:
    """The same, for ink that has already been found."""
    stacks = stack_by_size(enumerate(ink.pixels for ink in inks))
    groups = (Inks(rows, stack, [inks[row].doubts for row in rows]) for rows, stack in stacks)
    return _read(model, groups, len(inks), neighbors, show_own=True)


def _read(
    model: Predictor, groups: Iterable[Inks], count: int, neighbors: int, show_own: bool
) -> Readings:
    probabilities, several = np.empty((count, DIGITS)), np.zeros(count)
    evidence: list[list[Neighbor]] = [[] for _ in range(count)]
    for rows, inks, doubts in groups:
        shares = model.predict_proba(inks)
        if doubts:
            # The chance that it is not one digit is shared evenly among the ten.
            other = np.sum(doubts, axis=1, keepdims=True)
            shares = shares * (1 - other) + other / DIGITS
            several[rows] = [chance for chance, _ in doubts]
        probabilities[rows] = shares
        if neighbors:
            for row, found in zip(rows, _nearest(model, inks, neighbors, show_own), strict=True):
                evidence[row] = found

    labels, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
    uncertain = confidence < SURE
    reasons: list[str | None] = [None] * count
    for row in np.flatnonzero(uncertain).tolist():
        if confidence[row]:
            reasons[row] = _reason(probabilities[row].tolist(), several[row])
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
