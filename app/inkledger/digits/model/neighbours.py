"""The default recipe: the nearest stored digits of each class, under a learned distance.

Each image is worked out by itself, with no BLAS call, so that its answer is the same to the
last bit alone and in any batch.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from inkledger.digits.model.features import describe
from inkledger.images.arrays import DIGITS, NOT_A_DIGIT, Doubles, Floats, Integers
from inkledger.store.trained import State

# The principal axes and their offset, the first layer and its bias, the second layer, and the
# scale of the plain coordinates. Each matrix has a row for each of its outputs.
Metric = tuple[Floats, Floats, Floats, Floats, Floats, Floats]
# Places are small whole numbers: quick to search, and equal distances come out exactly equal.
Places = NDArray[np.int8]

CLASSES = NOT_A_DIGIT + 1
# So many steps make a distance of one.
UNIT = 100
# The squared distance to a class with no stored example.
FAR = 1e9
# The search takes this many coordinates in each pass, so their number must be a multiple of it.
STRIDE = 8
# So many digits share each reading of the stored ones.
TOGETHER = 4


class NeighbourPredictor:
    """Stored examples are in order of class, and `points` has a column for each."""

    def __init__(self, state: State) -> None:
        self.labels, self.tiles, self.own = state["labels"], state["tiles"], state["own"]
        self.k, self.temperature = state["k"], state["temperature"]
        self._metric, self._points = state["metric"], state["points"]
        self._norms = np.square(self._points, dtype=np.float32).sum(axis=0)
        self._starts = np.searchsorted(self.labels, np.arange(CLASSES + 1))

    def class_distances(self, features: Floats) -> Doubles:
        """The mean squared distance to the k nearest examples of each class, (n, CLASSES)."""
        distances = np.empty((len(features), CLASSES))
        squared = np.zeros((TOGETHER, len(self._norms)), np.float32)
        places = embed(features, self._metric)
        for start in range(0, len(places), TOGETHER):
            part = slice(start, start + TOGETHER)
            _squared_distances(places[part], self._points, self._norms, squared)
            _mean_of_nearest(squared, self._starts, self.k, distances[part])
        return distances

    def predict_proba(self, inks: Floats) -> Doubles:
        features = describe(inks)
        probabilities = as_probabilities(self.class_distances(features), self.temperature)
        probabilities *= features.any(axis=1, keepdims=True)
        return probabilities

    def nearest(self, inks: Floats, count: int) -> tuple[Integers, Floats]:
        digits = self._starts[DIGITS]
        count = min(count, digits)
        found = np.empty((len(inks), count), np.int64)
        distances = np.empty(found.shape, np.float32)
        room = np.zeros((TOGETHER, len(self._norms)), np.float32)
        squared = room[0]
        for row, place in enumerate(embed(describe(inks), self._metric)):
            _squared_distances(place[None], self._points, self._norms, room)
            reach = np.partition(squared[:digits], count - 1)[count - 1]
            close = np.flatnonzero(squared[:digits] <= reach)
            found[row] = close[np.argsort(squared[close], kind="stable")[:count]]
            distances[row] = np.sqrt(squared[found[row]]) / UNIT
        return found, distances


def embed(features: Floats, metric: Metric) -> Places:
    """Features to the space in which distances are measured."""
    _, offset, _, bias, second, plain = metric
    places = np.empty((len(features), len(second) + len(plain)), np.int8)
    layers = np.empty_like(offset), np.empty_like(bias), np.empty(len(second), np.float32)
    _embed(features, metric, layers, places)
    return places


def as_probabilities(distances: Doubles, temperature: float) -> Doubles:
    """Shape (n, 10). The chance that it is no digit at all is shared evenly among the ten."""
    probabilities = np.empty((len(distances), DIGITS))
    _soften(distances, temperature, probabilities)
    return probabilities


@njit(cache=True, nogil=True, error_model="numpy")
def _soften(distances: Doubles, temperature: float, probabilities: Doubles) -> None:
    for row in range(len(distances)):
        least = FAR
        for distance in distances[row]:
            least = min(least, distance)
        shared = np.exp((least - distances[row, NOT_A_DIGIT]) / temperature) / DIGITS
        total = 0.0
        for digit in range(DIGITS):
            odds = np.exp((least - distances[row, digit]) / temperature) + shared
            probabilities[row, digit] = odds
            total += odds
        for digit in range(DIGITS):
            probabilities[row, digit] /= total


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _embed(
    features: Floats, metric: Metric, layers: tuple[Floats, Floats, Floats], places: Places
) -> None:
    axes, offset, first, bias, second, plain = metric
    components, hidden, learned = layers
    for row in range(len(features)):
        _multiply(axes, features[row], components)
        for i in range(len(components)):
            components[i] += offset[i]
        _multiply(first, components, hidden)
        for i in range(len(hidden)):
            hidden[i] = max(hidden[i] + bias[i], np.float32(0))
        _multiply(second, hidden, learned)
        length = 1e-12
        for value in learned:
            length += value * value
        for i in range(len(learned)):
            places[row, i] = np.rint(UNIT * learned[i] / np.sqrt(length))
        for i in range(len(plain)):
            steps = np.rint(UNIT * components[i] * plain[i])
            places[row, len(learned) + i] = min(max(steps, -127), 127)


@njit(cache=True, nogil=True, fastmath=True)
def _multiply(matrix: Floats, vector: Floats, product: Floats) -> None:
    for i in range(len(matrix)):
        total = np.float32(0)
        for j in range(len(vector)):
            total += matrix[i, j] * vector[j]
        product[i] = total


@njit(cache=True, nogil=True, fastmath=True)
def _squared_distances(places: Places, points: Places, norms: Floats, squared: Floats) -> None:
    """A row of `squared` for each of up to `TOGETHER` places."""
    factors = np.zeros((TOGETHER, places.shape[1]), np.float32)
    for row in range(len(places)):
        own = np.float32(0)
        for axis in range(places.shape[1]):
            value = np.float32(places[row, axis])
            own += value * value
            factors[row, axis] = -2 * value
        for i in range(len(norms)):
            squared[row, i] = norms[i] + own
    a, b, c, d = squared[0], squared[1], squared[2], squared[3]
    for first in range(0, places.shape[1], STRIDE):
        block = points[first : first + STRIDE]
        of_a, of_b = _stride(factors[0], first), _stride(factors[1], first)
        of_c, of_d = _stride(factors[2], first), _stride(factors[3], first)
        for i in range(len(norms)):
            to_a, to_b, to_c, to_d = a[i], b[i], c[i], d[i]
            for axis in range(STRIDE):
                value = np.float32(block[axis, i])
                to_a += value * of_a[axis]
                to_b += value * of_b[axis]
                to_c += value * of_c[axis]
                to_d += value * of_d[axis]
            a[i], b[i], c[i], d[i] = to_a, to_b, to_c, to_d


@njit(inline="always")
def _stride(values: Floats, first: int) -> tuple[np.float32, ...]:
    """As a tuple, which stays in registers."""
    v = values[first:]
    return v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _mean_of_nearest(squared: Floats, starts: Integers, k: int, distances: Doubles) -> None:
    """Passes with no branch, each for the next least distance, beat one pass that keeps k."""
    whole = np.empty(squared.shape[1], np.uint32)
    for row in range(len(distances)):
        for label in range(CLASSES):
            members = squared[row, starts[label] : starts[label + 1]]
            for i in range(len(members)):
                whole[i] = np.int32(members[i])
            wanted = left = min(k, len(members))
            total, floor = 0, np.uint32(0)
            while left > 0:
                # Those below the floor wrap round, and so become the furthest.
                rise = np.uint32(2**32 - 1)
                for i in range(len(members)):
                    rise = min(rise, np.uint32(whole[i] - floor))
                least, equals = np.uint32(floor + rise), np.int32(0)
                for i in range(len(members)):
                    equals = np.int32(equals + np.int32(whole[i] == least))
                total += np.int64(least) * min(equals, left)  # type: ignore
                left, floor = left - equals, np.uint32(least + 1)  # type: ignore
            distances[row, label] = total / (wanted * UNIT * UNIT) if wanted else FAR
