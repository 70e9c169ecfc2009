"""What a prediction route asks of a model, whichever queue it runs in."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from fastapi import Response
from numpy.typing import NDArray

from inkledger.budget.model.drift import predict_with_unknown_share
from inkledger.budget.model.predictor import Predictor as BudgetPredictor
from inkledger.budget.taxonomy import Rows
from inkledger.catalog import Model
from inkledger.digits.model.recipes import Predictor as DigitPredictor
from inkledger.digits.reading import Readings, read_digits
from inkledger.images.arrays import LARGEST_BITMAP
from inkledger.images.inputs import memory_needed
from inkledger.numbers.model.reader import Reader
from inkledger.responses import Number
from inkledger.serving.metrics import Metrics
from inkledger.serving.queues import INSTANT_BYTES, SMALL_BODY
from inkledger.settings import Settings

P = TypeVar("P")

# Enough for any one answer, with its neighbours or its explanation, and for a copy of it.
ANSWER_BYTES = 32 * 1024


@dataclass
class PredictionJob(ABC, Generic[P]):
    model: Model[P]
    settings: Settings
    metrics: Metrics

    # A larger body is taken for long work, so a full queue refuses it unparsed.
    short_body: ClassVar[int] = SMALL_BODY

    @property
    def key(self) -> Hashable:
        """Jobs with one key predict alike, so their items can be pooled."""
        return type(self), self.model

    def is_quick(self, items: list[Any]) -> bool:
        """Whether the work grows only with the items' bytes, as a compressed picture's does not."""
        return True

    def memory(self, items: list[Any]) -> int:
        """The most bytes that predicting and responding will hold at once."""
        return len(items) * ANSWER_BYTES

    @abstractmethod
    def predict(self, items: list[Any]) -> Any:
        """A sequence with one result for each item."""

    @abstractmethod
    def respond(self, items: list[Any], results: Any) -> Response: ...


class ImageJob(PredictionJob[P]):
    # Of uploaded files, for error messages.
    names: tuple[str, ...] = ()

    def memory(self, items: list[Any]) -> int:
        stacked = isinstance(items, np.ndarray)
        pictures = list(filter(is_picture, items[:1] if stacked else items))
        return super().memory(items) + (memory_needed(pictures, self.settings) if pictures else 0)

    def names_of(self, images: list[Any]) -> Sequence[str] | None:
        # Pooled items outnumber the names, and their errors reach nobody.
        return self.names if len(self.names) == len(images) else None


class NumberJob(ImageJob[Reader]):
    # The caller's pattern, least and most. They are checked with the work, off the event loop.
    known: tuple[str | None, float | str | None, float | str | None] = (None, None, None)

    def is_quick(self, items: list[Any]) -> bool:
        return False

    def predict(self, items: list[Any]) -> list[Number]:
        # Pillow and SciPy load with the first request.
        from inkledger.numbers.model.expected import Expected
        from inkledger.numbers.reading import read_numbers

        numbers = read_numbers(
            self.model.predictor,
            items,
            limits=self.settings,
            names=self.names_of(items),
            expected=Expected(*self.known),
        )
        confidence = np.array([number.confidence for number in numbers])
        self.metrics.confidence("numbers").observe_all(confidence)
        return numbers


class DigitJob(ImageJob[DigitPredictor]):
    def read_images(self, images: list[Any], neighbors: int = 0) -> Readings:
        readings = read_digits(
            self.model.predictor,
            images,
            limits=self.settings,
            names=self.names_of(images),
            neighbors=neighbors,
            show_own=self.settings.show_own_digits,
        )
        self.metrics.confidence("digits").observe_all(readings.confidence)
        return readings


class BudgetJob(PredictionJob[BudgetPredictor]):
    short_body = INSTANT_BYTES

    def memory(self, items: list[Any]) -> int:
        # A user's own labels may have thousands of classes, each named in every answer.
        columns = self.model.predictor.schema.columns
        return super().memory(items) + len(items) * 2 * (sum(map(len, columns)) + 32 * len(columns))

    def label_rows(self, rows: Rows) -> NDArray[np.floating]:
        probabilities, unknown_share = predict_with_unknown_share(self.model.predictor, rows)
        starts = self.model.predictor.edges[:-1]
        confidence = np.maximum.reduceat(probabilities, starts, axis=1).sum(axis=1) / len(starts)
        self.metrics.confidence("budget").observe_all(confidence)
        self.metrics.unknown_words("budget").observe_all(unknown_share)
        return probabilities


def is_picture(image: Any) -> bool:
    """Whether it must be decoded, or searched for its digit, which takes milliseconds."""
    if isinstance(image, np.ndarray):
        return image.size > LARGEST_BITMAP**2 or image.ndim > 2
    return len(image) > LARGEST_BITMAP**2 or image[:1] not in ("0", "1", b"0", b"1")
