"""The default recipe: the nearest stored digits of each class, under a learned distance.

Each image is worked out by itself, with no BLAS call, so that its answer is the same to the
last bit alone and in any batch.
"""

import numpy as np
from numba import njit

from app.digits.arrays import DIGITS, NOT_A_DIGIT, Doubles, Floats, Integers
from app.digits.features import describe
from app.trained import State

CLASSES = NOT_A_DIGIT + 1
# The distance to a class with no stored example.
FAR = 1e9


class NeighbourPredictor:
    """Stored examples are in order of class, and `points` has a column for each."""

    def __init__(self, state: State) -> None:
        self.labels, self.tiles, self.own = state["labels"], state["tiles"], state["own"]
        self.k, self.temperature = state["k"], state["temperature"]
        self._metric = state["metric"]
        self._points = state["points"]
        self._starts = np.searchsorted(self.labels, np.arange(CLASSES + 1))

    def class_distances(self, features: Floats) -> Doubles:
        """The mean squared distance to the k nearest examples of each class, (n, CLASSES)."""
        distances = np.empty((len(features), CLASSES))
        squared, best = np.empty(len(self.labels), np.float32), np.empty(self.k, np.float32)
        places = embed(features, self._metric)
        _class_distances(places, self._points, self._starts, squared, best, distances)
        return distances

    def predict_proba(self, inks: Floats) -> Doubles:
        features = describe(inks)
        probabilities = as_probabilities(self.class_distances(features), self.temperature)
        return np.asarray(probabilities * features.any(axis=1, keepdims=True))

    def nearest(self, inks: Floats, count: int) -> tuple[Integers, Floats]:
        digits = self._starts[DIGITS]
        count = min(count, digits)
        found = np.empty((len(inks), count), np.int64)
        distances = np.empty(found.shape, np.float32)
        squared = np.empty(len(self.labels), np.float32)
        for row, place in enumerate(embed(describe(inks), self._metric)):
            _squared_distances(place, self._points, squared)
            reach = np.partition(squared[:digits], count - 1)[count - 1]
            close = np.flatnonzero(squared[:digits] <= reach)
            found[row] = close[np.argsort(squared[close], kind="stable")[:count]]
            distances[row] = np.sqrt(squared[found[row]])
        return found, distances


def as_probabilities(distances: Doubles, temperature: float) -> Doubles:
    """Shape (n, 10). The chance that it is no digit at all is shared evenly among the ten."""
    odds = np.exp((distances.min(axis=1, keepdims=True) - distances) / temperature)
    shares = odds[:, :DIGITS] + odds[:, DIGITS:] / DIGITS
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def embed(features: Floats, metric: State) -> Floats:
    """Features to the space in which distances are measured."""
    hidden = _layer(features - metric["centre"], metric["first"])
    hidden += metric["bias"]
    places = _layer(np.maximum(hidden, 0, out=hidden), metric["second"])
    return np.asarray(places / np.sqrt((places * places).sum(axis=1, keepdims=True) + 1e-12))


def _layer(inputs: Floats, weights: Floats) -> Floats:
    outputs = np.zeros((len(inputs), weights.shape[1]), np.float32)
    _multiply(inputs, weights, outputs)
    return outputs


@njit(cache=True, nogil=True, fastmath=True)
def _multiply(inputs: Floats, weights: Floats, outputs: Floats) -> None:
    for i in range(len(inputs)):
        for j in range(inputs.shape[1]):
            value = inputs[i, j]
            for column in range(weights.shape[1]):
                outputs[i, column] += value * weights[j, column]


@njit(cache=True, nogil=True, fastmath=True)
def _squared_distances(place: Floats, points: Floats, squared: Floats) -> None:
    for i in range(len(squared)):
        squared[i] = 0
    for axis in range(len(place)):
        value = place[axis]
        for i in range(len(squared)):
            squared[i] += (points[axis, i] - value) ** 2


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _class_distances(
    places: Floats,
    points: Floats,
    starts: Integers,
    squared: Floats,
    best: Floats,
    distances: Doubles,
) -> None:
    for row in range(len(places)):
        _squared_distances(places[row], points, squared)
        for label in range(CLASSES):
            members = squared[starts[label] : starts[label + 1]]
            k = min(len(best), len(members))
            for rank in range(k):
                best[rank] = FAR
            for value in members:
                if value < best[k - 1]:
                    for rank in range(k):
                        best[rank], value = min(best[rank], value), max(best[rank], value)
            total = 0.0
            for rank in range(k):
                total += best[rank]
            distances[row, label] = total / k if k else FAR
