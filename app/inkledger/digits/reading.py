"""Read a batch of images with a trained model. The route and the commands both come here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inkledger.digits.inks import Ink, Inks, find_inks, stack_by_size
from inkledger.digits.model.recipes import Predictor
from inkledger.images.arrays import BLANK, DIGITS, SURE, Doubles, Flags, Floats, Integers
from inkledger.images.inputs import Images
from inkledger.limits import Limits

REASONS = ("several digits", "not one digit", "could be another digit")


class Neighbor(NamedTuple):
    label: int
    distance: float
    # A PNG data: URL.
    picture: str
    # Whether it came from the user's own training digits.
    own: bool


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
) -> Readings:
    """`names` stand for the images in error messages."""
    limits.check("max_batch", len(images), "images in one request")
    return _read(model, find_inks(images, limits, names), len(images), neighbors)


def read_inks(model: Predictor, inks: Sequence[Ink], neighbors: int = 0) -> Readings:
    """The same, for ink that has already been found."""
    stacks = stack_by_size(enumerate(ink.pixels for ink in inks))
    groups = (Inks(rows, stack, [inks[row].doubts for row in rows]) for rows, stack in stacks)
    return _read(model, groups, len(inks), neighbors)


def _read(model: Predictor, groups: Iterable[Inks], count: int, neighbors: int) -> Readings:
    probabilities, several = np.empty((count, DIGITS)), np.zeros(count)
    evidence: list[list[Neighbor]] = [[] for _ in range(count)]
    pictures: dict[int, str] = {}
    for rows, inks, doubts in groups:
        shares = model.predict_proba(inks)
        if doubts:
            # The chance that it is not one digit is shared evenly among the ten.
            other = np.sum(doubts, axis=1, keepdims=True)
            shares = shares * (1 - other) + other / DIGITS
            several[rows] = [chance for chance, _ in doubts]
        probabilities[rows] = shares
        if neighbors:
            for row, found in zip(rows, _nearest(model, inks, neighbors, pictures), strict=True):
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


def _nearest(
    model: Predictor, inks: Floats, count: int, pictures: dict[int, str]
) -> list[list[Neighbor]]:
    """`pictures` remembers the stored digits that this batch has already drawn."""
    from inkledger.images.tiles import as_data_url

    def neighbor(place: int, distance: float) -> Neighbor:
        if place not in pictures:
            pictures[place] = as_data_url(model.tiles[place])
        return Neighbor(int(model.labels[place]), distance, pictures[place], bool(model.own[place]))

    places, distances = model.nearest(inks, count)
    return [
        list(map(neighbor, near, far)) if ink.any() else []
        for ink, near, far in zip(inks, places.tolist(), distances.tolist(), strict=True)
    ]


def warm(predictor: Predictor) -> None:
    read_digits(predictor, [np.eye(32, dtype=np.uint8)], limits=Limits())
    predictor.nearest(np.eye(32, dtype=np.float32)[None], 1)
