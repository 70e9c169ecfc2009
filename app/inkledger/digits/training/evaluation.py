"""Score a model on labelled digits."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from inkledger.digits.model.recipes import Predictor
from inkledger.digits.reading import Readings, read_inks
from inkledger.digits.training.datasets import Dataset
from inkledger.images.arrays import DIGITS, Integers
from inkledger.listing import Listing
from inkledger.scoring import Scored


@dataclass(frozen=True)
class Evaluation(Scored):
    digits: Dataset
    readings: Readings

    def confusion(self) -> Integers:
        """Shape (10, 11): true digits down, answers across, and blanks in the last column."""
        counts = np.zeros((DIGITS, DIGITS + 1), np.int64)
        np.add.at(counts, (self.digits.labels, self.readings.labels), 1)
        return counts

    def by_digit(self) -> Listing:
        """A score with nothing to count is a dash."""
        counts, rows = self.confusion(), []
        for digit in range(DIGITS):
            true, answered = counts[digit].sum(), counts[:, digit].sum()
            wholes = (answered, true, (answered + true) / 2)
            scores = (f"{counts[digit, digit] / whole:.3f}" if whole else "-" for whole in wholes)
            rows.append([str(digit), f"{true:,}", *scores])
        return Listing(["Digit", "Count", "Precision", "Recall", "F1"], rows, "")


def evaluate(model: Predictor, digits: Dataset) -> Evaluation:
    found = read_inks(model, digits.inks)
    return Evaluation(
        found.labels != digits.labels, found.confidence, found.uncertain, digits, found
    )


def errors_by_k(model: Predictor, digits: Dataset) -> dict[int, int]:
    errors = {}
    for k in sorted({1, 2, 3, 5, 7, 9, 15, model.k}):
        other = copy(model)
        other.k = k
        errors[k] = evaluate(other, digits).wrong
    return errors
