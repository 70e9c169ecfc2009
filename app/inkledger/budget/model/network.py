"""A small network over hashed features: a table of weights, a sum, and one hidden layer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import TYPES, Counts, Features, FeatureType
from inkledger.budget.model.index import Positions
from inkledger.budget.model.kernels import kernel, kernel_part
from inkledger.budget.model.sums import Adder, add_lines, add_scaled
from inkledger.store.trained import State

Floats = NDArray[np.float32]


def by_type(weights: Mapping[FeatureType, float]) -> Floats:
    """A weight for each type of feature, zero where none is given."""
    table = np.zeros(TYPES, np.float32)
    table[list(weights)] = list(weights.values())
    return table


@dataclass(frozen=True, eq=False)
class Network:
    """A row sums its features' lines of `table`, divided by the length of its feature vector.

    The first columns of the sum are hidden units, which reach the logits through `output`.
    Any further columns add to the logits directly.
    """

    keys: NDArray[np.int64]  # (features,)
    emphasis: Floats  # (types,) How much each type of feature counts in a vector's length.
    table: NDArray[np.int8]  # (features, width) Bytes, since reading it is most of the work.
    steps: Floats  # (features,) What a one in each line of the table stands for.
    bias: Floats  # (width,)
    output: Floats  # (hidden, columns)

    @property
    def weights(self) -> Floats:
        return np.multiply(self.table, self.steps[:, None], dtype=np.float32)

    @cached_property
    def _adder(self) -> Adder:
        return Adder(self.keys, self.table, self.steps)

    def read(self, features: Features) -> tuple[Floats, Floats]:
        """Each row's logits, and how many of its features of each type the network knows."""
        sums = self._adder.add(features)
        logits = np.zeros((len(sums), self.output.shape[1]), np.float32)
        scratch = np.empty_like(self.bias), np.empty(len(self.output), np.uint32)
        _forward(sums, features.counts, self.emphasis, self.bias, self.output, *scratch, logits)
        return logits, sums[:, -TYPES:]

    def state(self) -> State:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    __getstate__ = state  # A copy starts with nothing remembered.

    def __setstate__(self, state: State) -> None:
        # joblib hands read-only arrays to its workers, for which each would compile the kernels.
        vars(self).update({name: np.array(array) for name, array in state.items()})


def rounded(weights: Floats, levels: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """A network's `table` and `steps`."""
    steps = np.abs(weights).max(axis=1, initial=1e-12) / levels
    return np.rint(weights / steps[:, None]).astype(np.int8), steps


@kernel_part
def scale_of(counts: Counts, emphasis: Floats) -> np.float32:
    # Unknown features count in the length, so the less of a row is known, the less is claimed.
    squares = 1e-9
    for kind, count in enumerate(counts):
        squares += count * emphasis[kind] ** 2
    return np.float32(1 / math.sqrt(squares))


@kernel_part
def add_logits(logits: Floats, sums: Floats, output: Floats, active: Positions) -> None:
    """`active` is room to list the hidden units."""
    count = 0
    for unit in range(len(output)):
        active[np.uint64(count)] = unit
        count += sums[unit] > 0
    add_lines(logits, output, active[:count], sums)
    if len(sums) > len(output):
        add_scaled(logits, sums[len(output) :], np.float32(1))


@kernel
def _forward(
    sums: Floats,
    counts: Counts,
    emphasis: Floats,
    bias: Floats,
    output: Floats,
    units: Floats,
    active: Positions,
    logits: Floats,
) -> None:
    # One row at a time, so that its answer is the same in any batch.
    for row in range(len(sums)):
        scale = scale_of(counts[row], emphasis)
        for column in range(len(units)):
            units[column] = bias[column] + sums[row, column] * scale
        add_logits(logits[row], units, output, active)


# No class is less than a millionth as likely as the likeliest.
_WIDEST_GAP = np.float32(math.log(1e6))


def softmax(logits: Floats, edges: NDArray[np.int64]) -> Floats:
    """Each label's probabilities. NumPy takes many powers at once, and Numba only one."""
    shares = logits.copy()
    subtract_highest(shares, edges)
    normalise(np.exp(shares, out=shares), edges)
    return shares


@kernel
def subtract_highest(logits: Floats, edges: NDArray[np.int64]) -> None:
    for row in range(len(logits)):
        for label in range(len(edges) - 1):
            columns = range(np.uint64(edges[label]), np.uint64(edges[label + 1]))
            highest = np.float32(-np.inf)
            for column in columns:
                highest = max(highest, logits[row, column])
            for column in columns:
                logits[row, column] = max(logits[row, column] - highest, -_WIDEST_GAP)


@kernel
def normalise(shares: Floats, edges: NDArray[np.int64]) -> None:
    """Make each label's shares add up to one, in place."""
    for row in range(len(shares)):
        for label in range(len(edges) - 1):
            columns = range(np.uint64(edges[label]), np.uint64(edges[label + 1]))
            total = np.float32(0)
            for column in columns:
                total += shares[row, column]
            for column in columns:
                shares[row, column] /= total
