"""The shapes of predictions in JSON, as the routes write them and the client reads them."""

from typing import Generic, TypeVar

import msgspec

from inkledger.store.trained import ModelName

T = TypeVar("T")


class Neighbor(msgspec.Struct):
    """`picture` is a PNG data URL, or null for a training digit that the server keeps private."""

    label: int
    distance: float
    picture: str | None


class Digit(msgspec.Struct, omit_defaults=True):
    """`label` is null for a blank image. `probabilities` are of 0 to 9."""

    label: int | None
    confidence: float
    uncertain: bool
    reason: str | None
    probabilities: list[float]
    neighbors: list[Neighbor] = []


class Character(msgspec.Struct):
    """`box` is x, y, width and height, in the pixels of the upright picture."""

    text: str
    box: list[int]
    confidence: float


class Number(msgspec.Struct):
    """`text` is empty for a blank. `reason` says why an answer is uncertain."""

    text: str
    confidence: float
    uncertain: bool
    reason: str | None
    characters: list[Character]


class Predictions(msgspec.Struct, Generic[T]):
    model: ModelName
    predictions: list[T]
