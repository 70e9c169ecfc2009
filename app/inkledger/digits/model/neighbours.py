"""The default recipe: the nearest stored digits of each class, under a learned distance.

No BLAS call is made, so an image's answer is the same to the last bit alone and in any batch.
"""

from collections.abc import Iterator

import numpy as np
from numba import njit

from inkledger.digits.model.features import describe
from inkledger.images.arrays import DIGITS, NOT_A_DIGIT, Doubles, Floats, Integers
from inkledger.images.convolution import PIXELS, Convolution
from inkledger.store.trained import State

# The principal axes and their offset, the first layer and its bias, the second layer, and the
# scale of the plain coordinates. Each matrix has a row for each of its outputs.
Metric = tuple[Floats, Floats, Floats, Floats, Floats, Floats]

CLASSES = NOT_A_DIGIT + 1
# Places are whole numbers, so that equal distances are exactly equal. So many make a distance of 1.
UNIT = 100
# The squared distance to a class with no stored example.
FAR = 1e9
# The distances from so many digits to all the stored ones stay in the processor's cache.
TOGETHER = 2 * PIXELS
# A loop over a multiple of this many numbers runs wholly in vector registers.
ROUND = 64


class Embedding:
    """Takes features to their places in the space where distances are measured."""

    def __init__(self, metric: Metric) -> None:
        axes, offset, first, bias, second, self._plain = metric
        self._project = Convolution(axes.T, offset)
        self._first = Convolution(first.T, bias, rectified=True)
        self._second = Convolution(second.T, np.zeros(len(second), np.float32))
        self._hidden = len(bias)

    def __call__(self, features: Floats) -> Floats:
        components = self._project(features[None, None])
        learned = self._second(self._first(components)[..., : self._hidden])[0, 0]
        learned /= np.sqrt(np.square(learned).sum(axis=1, keepdims=True) + 1e-12)
        plain = components[0, 0, :, : len(self._plain)] * self._plain
        places: Floats = np.rint(UNIT * np.concatenate([learned, plain], axis=1))
        return np.minimum(np.maximum(places, -127), 127)


class NeighbourPredictor:
    """Stored examples are in order of class, and `points` has a column for each."""

    def __init__(self, state: State) -> None:
        self.labels, self.tiles, self.own = state["labels"], state["tiles"], state["own"]
        self.k, self.temperature = state["k"], state["temperature"]
        self._embed, points = Embedding(state["metric"]), state["points"]
        norms = np.square(points, dtype=np.float32).sum(axis=0)
        self._products = Convolution(points, norms)
        self._starts = np.searchsorted(self.labels, np.arange(CLASSES + 1))

    def class_distances(self, features: Floats) -> Doubles:
        """The mean squared distance to the k nearest examples of each class, (n, CLASSES)."""
        distances = np.empty((len(features), CLASSES))
        for rows, squared, own in self._compare(features):
            _mean_of_nearest(squared, own, self._starts, self.k, distances[rows])
        return distances

    def predict_proba(self, inks: Floats) -> Doubles:
        features = describe(inks)
        probabilities = as_probabilities(self.class_distances(features), self.temperature)
        probabilities *= features.any(axis=1, keepdims=True)
        return probabilities

    def nearest(self, inks: Floats, count: int) -> tuple[Integers, Floats]:
        digits = self._starts[DIGITS]
        found = np.zeros((len(inks), min(count, digits)), np.int64)
        distances = np.full(found.shape, np.inf, np.float32)
        for rows, squared, own in self._compare(describe(inks)):
            _keep_nearest(squared, digits, found[rows], distances[rows])
            distances[rows] += own[:, None]
        return found, np.asarray(np.sqrt(distances) / UNIT, np.float32)

    def _compare(self, features: Floats) -> Iterator[tuple[slice, Floats, Floats]]:
        """Some rows, their squared distances to all stored examples, and what each row's lack."""
        places = self._embed(features)
        doubled, own = -2 * places[None, None], np.square(places).sum(axis=1)
        for first in range(0, len(places), TOGETHER):
            rows = slice(first, first + TOGETHER)
            yield rows, self._products(doubled[:, :, rows])[0, 0], own[rows]


def as_probabilities(distances: Doubles, temperature: float) -> Doubles:
    """Shape (n, 10). The chance that it is no digit at all is shared evenly among the ten."""
    odds = np.exp((distances.min(axis=1, keepdims=True) - distances) / temperature)
    odds = odds[:, :DIGITS] + odds[:, NOT_A_DIGIT:] / DIGITS
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _mean_of_nearest(
    squared: Floats, own: Floats, starts: Integers, k: int, means: Doubles
) -> None:
    """Passes with no branch, each for the next least distance, beat one pass that keeps k."""
    whole = np.empty(squared.shape[1] + ROUND, np.uint32)
    for row in range(len(means)):
        for label in range(CLASSES):
            members = squared[row, starts[label] : starts[label + 1]]
            for i in range(len(members)):
                whole[i] = np.int32(members[i] + own[row])
            padded = (len(members) + ROUND - 1) // ROUND * ROUND
            for i in range(len(members), padded):
                whole[i] = FAR
            wanted = left = min(k, len(members))
            total, floor = 0, np.uint32(0)
            while left > 0:
                # Those below the floor wrap round, and so become the furthest.
                rise = np.uint32(2**32 - 1)
                for i in range(padded):
                    rise = min(rise, np.uint32(whole[i] - floor))
                least, equals = np.uint32(floor + rise), np.int32(0)
                for i in range(padded):
                    equals = np.int32(equals + np.int32(whole[i] == least))
                total += np.int64(least) * min(equals, left)  # type: ignore
                left, floor = left - equals, np.uint32(least + 1)  # type: ignore
            means[row, label] = total / (wanted * UNIT * UNIT) if wanted else FAR


@njit(cache=True, nogil=True)
def _keep_nearest(squared: Floats, stored: int, found: Integers, least: Floats) -> None:
    """An insertion sort, so that of two equally near the one stored first comes first."""
    for row in range(len(found)):
        for i in range(stored):
            if squared[row, i] < least[row, -1]:
                rank = found.shape[1] - 1
                while rank and squared[row, i] < least[row, rank - 1]:
                    least[row, rank], found[row, rank] = least[row, rank - 1], found[row, rank - 1]
                    rank -= 1
                least[row, rank], found[row, rank] = squared[row, i], i
