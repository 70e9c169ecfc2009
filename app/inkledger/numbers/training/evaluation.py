"""Score a model on labelled numbers."""

from dataclasses import dataclass

import numpy as np

from inkledger.listing import Listing
from inkledger.numbers.model.expected import ANY_NUMBER, Expected
from inkledger.numbers.model.reader import Reader
from inkledger.numbers.reading import read_number
from inkledger.numbers.training.datasets import Dataset
from inkledger.responses import Number
from inkledger.scoring import Scored

BANDS = (0, 0.5, 0.7, 0.9, 0.99, 1)


@dataclass(frozen=True)
class Evaluation(Scored):
    numbers: Dataset
    readings: list[Number]

    def by_confidence(self) -> Listing:
        """In a calibrated model, the last two columns agree."""
        bands = np.digitize(self.confidence, BANDS[1:-1])
        rows = [
            [
                f"{BANDS[band]} to {BANDS[band + 1]}",
                f"{np.sum(bands == band):,}",
                f"{self.confidence[bands == band].mean():.1%}",
                f"{1 - self.mistaken[bands == band].mean():.1%}",
            ]
            for band in np.unique(bands)
        ]
        return Listing(["Confidence", "Count", "Mean confidence", "Right"], rows, "Calibration")


def evaluate(model: Reader, numbers: Dataset, expected: Expected = ANY_NUMBER) -> Evaluation:
    readings = [read_number(model, image.open(), expected) for image in numbers.images]
    pairs = zip(readings, numbers.labels, strict=True)
    return Evaluation(
        np.array([not same_number(reading.text, label) for reading, label in pairs]),
        np.array([reading.confidence for reading in readings]),
        np.array([reading.uncertain for reading in readings]),
        numbers,
        readings,
    )


def same_number(text: str, label: str) -> bool:
    return text.replace(",", ".") == label.replace(",", ".")
