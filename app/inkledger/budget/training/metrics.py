"""How good a set of probabilities is. A label without an answer is left out of every measure."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.network import Floats
from inkledger.budget.taxonomy import Schema

CLIP = 1e-14
CONFIDENCE_BINS = 10


@dataclass(frozen=True)
class Decisions:
    """One entry for each answer: its row, the true and chosen columns, and their probabilities."""

    rows: NDArray[np.intp]
    truth: NDArray[np.intp]
    chosen: NDArray[np.intp]
    truth_probability: NDArray[np.float64]
    confidence: NDArray[np.float64]

    @property
    def losses(self) -> NDArray[np.float64]:
        return -np.log(np.maximum(self.truth_probability, CLIP))

    @property
    def log_loss(self) -> float:
        return float(self.losses.mean())

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.truth == self.chosen))

    def reliability(self) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.float64]]:
        """The count, mean confidence and accuracy in each tenth of confidence that is used."""
        bins = np.minimum(self.confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
        _, bins, counts = np.unique(bins, return_inverse=True, return_counts=True)
        right = np.bincount(bins, self.truth == self.chosen)
        return counts, np.bincount(bins, self.confidence) / counts, right / counts

    @property
    def calibration_error(self) -> float:
        counts, confidence, accuracy = self.reliability()
        return float(np.average(abs(confidence - accuracy), weights=counts))


@dataclass(frozen=True)
class Scores:
    schema: Schema
    probabilities: Floats
    targets: Floats

    @cached_property
    def labels(self) -> dict[str, Decisions]:
        """The labels that have any answer."""
        found = {}
        for label, part in self.schema.slices.items():
            rows, truth = np.nonzero(self.targets[:, part])
            if len(rows):
                shares = self.probabilities[rows, part].astype(np.float64)
                shares /= shares.sum(axis=1, keepdims=True)
                found[label] = Decisions(
                    rows,
                    part.start + truth,
                    part.start + shares.argmax(axis=1),
                    shares[np.arange(len(rows)), truth],
                    shares.max(axis=1),
                )
        return found

    @cached_property
    def pooled(self) -> Decisions:
        parts = zip(*(vars(label).values() for label in self.labels.values()), strict=True)
        return Decisions(*map(np.concatenate, parts))

    def summary(self) -> dict[str, float]:
        wrong = self.pooled.rows[self.pooled.truth != self.pooled.chosen]
        edges = self.schema.edges
        asked = np.add.reduceat(self.targets, edges[:-1], axis=1).repeat(np.diff(edges), axis=1) > 0
        return {
            "log_loss": float(np.mean([label.log_loss for label in self.labels.values()])),
            "accuracy": float(np.mean([label.accuracy for label in self.labels.values()])),
            "calibration_error": self.pooled.calibration_error,
            "row_accuracy": 1 - len(np.unique(wrong)) / len(np.unique(self.pooled.rows)),
            "binary_log_loss": binary_log_loss(self.probabilities[asked], self.targets[asked]),
        }

    def subset(self, rows: NDArray[np.bool_]) -> "Scores":
        return Scores(self.schema, self.probabilities[rows], self.targets[rows])


def binary_log_loss(probabilities: NDArray[np.floating], truth: NDArray[np.floating]) -> float:
    """The tutorial's measure, which takes every column for a question of yes or no."""
    clipped = probabilities.astype(np.float64).clip(CLIP, 1 - CLIP)
    return float(-np.log(np.where(truth, clipped, 1 - clipped)).mean())
