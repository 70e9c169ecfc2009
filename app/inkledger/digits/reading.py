"""Read a batch of images with a trained model. The route and the commands both come here."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from inkledger.digits.model.recipes import Predictor
from inkledger.images.arrays import BLANK, DIGITS, Doubles, Flags, Floats, Integers
from inkledger.images.inputs import Images, Inks, find_inks, stack_by_size
from inkledger.limits import Limits

# An answer with less confidence than this is marked for a person to check.
SURE = 0.9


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


def read_inks(model: Predictor, inks: Sequence[Floats], neighbors: int = 0) -> Readings:
    """The same, for ink that has already been found."""
    return _read(model, stack_by_size(enumerate(inks)), len(inks), neighbors)


def _read(model: Predictor, groups: Iterable[Inks], count: int, neighbors: int) -> Readings:
    probabilities = np.empty((count, DIGITS))
    evidence: list[list[Neighbor]] = [[] for _ in range(count)]
    pictures: dict[int, str] = {}
    for rows, inks in groups:
        probabilities[rows] = model.predict_proba(inks)
        if neighbors:
            for row, found in zip(rows, _nearest(model, inks, neighbors, pictures), strict=True):
                evidence[row] = found

    labels, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
    if not confidence.all():
        blank = confidence == 0
        labels[blank], probabilities[blank] = BLANK, 1 / DIGITS
    return Readings(labels, confidence, confidence < SURE, probabilities, evidence)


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
    stroke = np.eye(32, dtype=np.uint8)
    picture = io.BytesIO()
    Image.fromarray(stroke * 255).save(picture, "PNG")
    for image in (stroke, stroke.astype(float), picture.getvalue()):
        read_digits(predictor, [image], limits=Limits(), neighbors=1)
