"""What a prediction route asks of a model, whichever queue it runs in."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from fastapi import Response
from numpy.typing import NDArray

from inkledger.budget.model.drift import predict_with_unknown_share
from inkledger.budget.model.predictor import Predictor as BudgetPredictor
from inkledger.budget.taxonomy import Rows
from inkledger.catalog import Model
from inkledger.digits.model.recipes import Predictor as DigitPredictor
from inkledger.digits.reading import Readings, read_digits
from inkledger.images.ink import LARGEST_BITMAP
from inkledger.serving.metrics import Metrics
from inkledger.settings import Settings

P = TypeVar("P")

# Enough for any one answer, with its neighbours or its explanation, and for a copy of it.
ANSWER_BYTES = 32 * 1024


@dataclass
class PredictionJob(ABC, Generic[P]):
    model: Model[P]
    settings: Settings
    metrics: Metrics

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


class DigitJob(PredictionJob[DigitPredictor]):
    def read_images(
        self, images: list[Any], names: Sequence[str] | None = None, neighbors: int = 0
    ) -> Readings:
        readings = read_digits(
            self.model.predictor, images, limits=self.settings, names=names, neighbors=neighbors
        )
        self.metrics.confidence("digits").observe_all(readings.confidence)
        return readings


class BudgetJob(PredictionJob[BudgetPredictor]):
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
        return image.size > LARGEST_BITMAP**2
    return len(image) > LARGEST_BITMAP**2 or image[:1] not in ("0", "1", b"0", b"1")
