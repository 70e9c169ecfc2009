"""Score a model on labelled digits."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from inkledger.digits.model.recipes import Predictor
from inkledger.digits.reading import Readings, read_inks
from inkledger.digits.training.datasets import Dataset
from inkledger.images.arrays import DIGITS, Doubles, Flags, Integers

DIGIT_HEADERS = ("Digit", "Count", "Precision", "Recall", "F1")


@dataclass(frozen=True)
class Evaluation:
    digits: Dataset
    readings: Readings

    @property
    def mistaken(self) -> Flags:
        return np.asarray(self.readings.labels != self.digits.labels)

    @property
    def wrong(self) -> int:
        return int(self.mistaken.sum())

    @property
    def accuracy(self) -> float:
        return 1 - self.wrong / len(self.mistaken)

    def confusion(self) -> Integers:
        """Shape (10, 11): true digits down, answers across, and blanks in the last column."""
        counts = np.zeros((DIGITS, DIGITS + 1), np.int64)
        np.add.at(counts, (self.digits.labels, self.readings.labels), 1)
        return counts

    def coverage_and_error(self) -> tuple[Doubles, Doubles]:
        """As the least confidence accepted falls: the share answered, and the error among those."""
        order = np.argsort(-self.readings.confidence, kind="stable")
        # Answers of equal confidence are accepted together.
        ends = np.flatnonzero(np.diff(self.readings.confidence[order], append=-1))
        return (ends + 1) / len(order), np.cumsum(self.mistaken[order])[ends] / (ends + 1)

    def summary(self) -> list[tuple[str, str]]:
        count, uncertain = len(self.mistaken), self.readings.uncertain
        low, high = wilson_interval(self.wrong, count)
        return [
            ("Right", f"{count - self.wrong:,}"),
            ("Wrong", f"{self.wrong:,}"),
            ("Accuracy", f"{self.accuracy:.2%}"),
            ("Error rate", f"{1 - self.accuracy:.2%}"),
            ("Error rate, 95% interval", f"{low:.2%} to {high:.2%}"),
            ("Uncertain", f"{uncertain.sum():,}"),
            ("Wrong and not uncertain", f"{np.sum(self.mistaken & ~uncertain):,}"),
        ]

    def by_digit(self) -> list[tuple[str, ...]]:
        """A row of DIGIT_HEADERS for each digit. A score with nothing to count is a dash."""
        counts = self.confusion()
        rows: list[tuple[str, ...]] = []
        for digit in range(DIGITS):
            right, true, answered = (
                counts[digit, digit],
                counts[digit].sum(),
                counts[:, digit].sum(),
            )
            wholes = (answered, true, (answered + true) / 2)
            scores = (f"{right / whole:.3f}" if whole else "-" for whole in wholes)
            rows.append((str(digit), f"{true:,}", *scores))
        return rows


def evaluate(model: Predictor, digits: Dataset) -> Evaluation:
    return Evaluation(digits, read_inks(model, digits.inks))


def errors_by_k(model: Predictor, digits: Dataset) -> dict[int, int]:
    errors = {}
    for k in sorted({1, 2, 3, 5, 7, 9, 15, model.k}):
        other = copy(model)
        other.k = k
        errors[k] = evaluate(other, digits).wrong
    return errors


def wilson_interval(events: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a rate."""
    z = 1.96
    centre = (events + z * z / 2) / (trials + z * z)
    reach = z * (events * (trials - events) / trials + z * z / 4) ** 0.5 / (trials + z * z)
    return max(centre - reach, 0), min(centre + reach, 1)
