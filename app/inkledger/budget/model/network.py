"""A small network over hashed features: a table of weights, a sum, and one hidden layer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from inkledger.budget.model.features import TYPE_MASK, Features, FeatureType
from inkledger.budget.model.index import Index
from inkledger.store.trained import State

Floats = NDArray[np.float32]


def by_type(weights: Mapping[FeatureType, float]) -> Floats:
    """A weight for each kind of feature, zero where none is given."""
    table = np.zeros(TYPE_MASK + 1, np.float32)
    table[list(weights)] = list(weights.values())
    return table


@dataclass(frozen=True, eq=False)
class Network:
    """A row sums its features' lines of `table`, divided by the length of its feature vector.

    The first columns of the sum are hidden units, which reach the logits through `output`.
    Any further columns add to the logits directly.
    """

    keys: NDArray[np.int64]  # (features,)
    emphasis: Floats  # (kinds,) How much each kind of feature counts in a vector's length.
    table: NDArray[np.int8]  # (features, width) Bytes, since reading it is most of the work.
    steps: Floats  # (features,) What a one in each line of the table stands for.
    bias: Floats  # (width,)
    output: Floats  # (hidden, columns)

    @property
    def weights(self) -> Floats:
        return np.multiply(self.table, self.steps[:, None], dtype=np.float32)

    @cached_property
    def index(self) -> Index:
        return Index(self.keys)

    def logits(self, features: Features, positions: NDArray[np.int32]) -> Floats:
        """Shape (rows, columns). `positions` are those of the features' keys in `index`."""
        scales = scales_of(features, positions, self.emphasis)
        logits = np.zeros((len(scales), self.output.shape[1]), np.float32)
        layers = self.table, self.steps, self.bias, self.output
        scratch = np.empty_like(self.bias), np.empty(len(positions) + len(self.output), np.int32)
        _forward(features.starts, positions, scales, *layers, *scratch, logits)
        return logits

    def state(self) -> State:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def rounded(weights: Floats, levels: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """A network's `table` and `steps`."""
    steps = np.abs(weights).max(axis=1, initial=1e-12) / levels
    return np.rint(weights / steps[:, None]).astype(np.int8), steps


def scales_of(features: Features, positions: NDArray[np.int32], emphasis: Floats) -> Floats:
    # Unknown features count in the length, so the less of a row is known, the less is claimed.
    _, whole = squared_lengths(features.starts, features.keys, positions, emphasis)
    return np.reciprocal(np.sqrt(whole))


def squared_lengths(
    starts: NDArray[np.int64],
    keys: NDArray[np.int64],
    positions: NDArray[np.int32],
    emphasis: Floats,
) -> tuple[Floats, Floats]:
    """Of the known part of each row's feature vector, and of the whole, which is never zero."""
    known = np.empty(len(starts) - 1, np.float32)
    whole = np.empty_like(known)
    _add_squares(starts, keys, positions, emphasis**2, known, whole)
    return known, whole


@njit(cache=True, nogil=True)
def _add_squares(
    starts: NDArray[np.int64],
    keys: NDArray[np.int64],
    positions: NDArray[np.int32],
    squares: Floats,
    known: Floats,
    whole: Floats,
) -> None:
    for row in range(len(known)):
        known_sum, whole_sum = 0.0, 1e-9
        for at in range(starts[row], starts[row + 1]):
            square = squares[keys[at] & TYPE_MASK]
            known_sum += square * (positions[at] >= 0)
            whole_sum += square
        known[row], whole[row] = known_sum, whole_sum


@register_jitable(fastmath=True)
def add_scaled(total: Floats, line: Floats | NDArray[np.int8], factor: np.float32) -> None:
    for column in range(len(total)):
        total[column] += factor * np.float32(line[column])


@register_jitable(fastmath=True)
def add_lines(
    total: Floats, table: Floats | NDArray[np.int8], lines: NDArray[np.int32], factors: Floats
) -> None:
    """Add `factors[line] * table[line]` for each of the lines: four at a time is twice as fast."""
    in_fours = len(lines) - len(lines) % 4
    for at in range(0, in_fours, 4):
        a, b, c, d = lines[at], lines[at + 1], lines[at + 2], lines[at + 3]
        of_a, of_b, of_c, of_d = factors[a], factors[b], factors[c], factors[d]
        for column in range(len(total)):
            total[column] += (
                of_a * np.float32(table[a, column])
                + of_b * np.float32(table[b, column])
                + of_c * np.float32(table[c, column])
                + of_d * np.float32(table[d, column])
            )
    for line in lines[in_fours:]:
        add_scaled(total, table[line], factors[line])


@register_jitable(fastmath=True)
def add_logits(logits: Floats, sums: Floats, output: Floats, active: NDArray[np.int32]) -> None:
    """`active` is room to list the hidden units."""
    count = 0
    for unit in range(len(output)):
        active[count] = unit
        count += sums[unit] > 0
    add_lines(logits, output, active[:count], sums)
    if len(sums) > len(output):
        add_scaled(logits, sums[len(output) :], np.float32(1))


@njit(cache=True, nogil=True, fastmath=True)
def _forward(
    starts: NDArray[np.int64],
    positions: NDArray[np.int32],
    scales: Floats,
    table: NDArray[np.int8],
    steps: Floats,
    bias: Floats,
    output: Floats,
    sums: Floats,
    known: NDArray[np.int32],
    logits: Floats,
) -> None:
    # One row at a time, so that its answer is the same in any batch.
    for row in range(len(scales)):
        count = 0
        for at in range(starts[row], starts[row + 1]):
            known[count] = positions[at]
            count += positions[at] >= 0
        for column in range(len(sums)):
            sums[column] = 0
        add_lines(sums, table, known[:count], steps)
        for column in range(len(sums)):
            sums[column] = bias[column] + sums[column] * scales[row]
        add_logits(logits[row], sums, output, known)


# No class is less than a millionth as likely as the likeliest.
_WIDEST_GAP = np.float32(math.log(1e6))


@register_jitable(fastmath=True)
def normalise(logits: Floats, edges: NDArray[np.int64]) -> None:
    """Turn one row's logits into each label's probabilities, in place."""
    for label in range(len(edges) - 1):
        part = logits[edges[label] : edges[label + 1]]
        highest = part[0]
        for logit in part:
            highest = max(highest, logit)
        total = np.float32(0)
        for column in range(len(part)):
            part[column] = math.exp(max(part[column] - highest, -_WIDEST_GAP))
            total += part[column]
        for column in range(len(part)):
            part[column] /= total


def softmax(logits: Floats, edges: NDArray[np.int64]) -> Floats:
    probabilities = logits.copy()
    _normalise_rows(probabilities, edges)
    return probabilities


@njit(cache=True, nogil=True)
def _normalise_rows(logits: Floats, edges: NDArray[np.int64]) -> None:
    for row in range(len(logits)):
        normalise(logits[row], edges)
