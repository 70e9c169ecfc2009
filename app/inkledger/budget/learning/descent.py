"""Fits a network by stochastic gradient descent, with AdaGrad steps and dropout."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import TYPE_MASK, Counts, Features, FeatureType, Keys
from inkledger.budget.model.index import Index, Known, Positions
from inkledger.budget.model.kernels import allocating_kernel, kernel_part
from inkledger.budget.model.network import (
    Floats,
    Network,
    add_logits,
    normalise,
    rounded,
    scale_of,
    subtract_highest,
)
from inkledger.budget.model.sums import add_lines, add_scaled
from inkledger.progress import Report

STEPS_BETWEEN_REPORTS = 20_000
DROPPED_WITH_THEIR_WORD = (
    FeatureType.PREFIX,
    FeatureType.LETTERS,
    FeatureType.CONSONANTS,
    FeatureType.WORD_IN_FIELD,
    FeatureType.WORD_IN_ROLE,
    FeatureType.WORD_PAIR,
)


class Rates(NamedTuple):
    table: float
    output: float = 0.0
    bias: float = 0.002
    damping: float = 0.5  # AdaGrad's first sum of squares, which keeps early steps short.
    word_dropout: float = 0.0
    feature_dropout: float = 0.0
    hidden_dropout: float = 0.0


class Examples(NamedTuple):
    """Training rows, and the features that a network will know, commonest first."""

    keys: Keys
    emphasis: Floats  # (types,)
    values: Floats  # (features,) Rarer features count for more.
    known: Known
    counts: Counts  # Of all features, known or not.
    offsets: Floats  # (rows, columns) The logits that the network is to correct.
    targets: Floats  # (rows, columns) Zero throughout a label that has no answer.
    edges: NDArray[np.int64]

    def fit(self, units: Floats, rates: Rates, steps: int, report: Report) -> Network:
        """`output` starts from `units`, shape (hidden, columns). With none, the fit is linear."""
        random = np.random.default_rng(len(units))
        rows, columns = self.targets.shape
        table = np.zeros((len(self.keys), len(units) or columns), np.float32)
        bias = np.full(table.shape[1], 0.1 if len(units) else 0, np.float32)
        output = units.copy()
        weights = (table, bias, output, np.full(len(table), rates.damping, np.float32))
        stands_alone = ~np.isin(self.keys & TYPE_MASK, DROPPED_WITH_THEIR_WORD)

        order = np.concatenate([random.permutation(rows) for _ in range(-(-steps // rows))])[:steps]
        slowing = np.minimum(1, np.linspace(2, 0, steps, endpoint=False, dtype=np.float32))
        dice = random.integers(2**63, size=1, dtype=np.uint64)
        for start in range(0, steps, STEPS_BETWEEN_REPORTS):
            part = slice(start, start + STEPS_BETWEEN_REPORTS)
            _descend(self, order[part], slowing[part], stands_alone, rates, weights, dice)
            report(min(part.stop, steps), steps)
        table *= self.values[:, None]
        return Network(self.keys, self.emphasis, *rounded(table), bias, output)


def examples_of(
    features: Features,
    emphasis: Floats,
    most: int,
    offsets: Floats,
    targets: Floats,
    edges: NDArray[np.int64],
) -> Examples:
    keys, counts = np.unique(features.keys, return_counts=True)
    weights = emphasis[keys & TYPE_MASK]
    kept = np.argsort(-counts * weights, kind="stable")[: min(most, np.count_nonzero(weights))]
    rarities = np.sqrt(np.log1p(len(targets) / counts[kept]))
    if len(kept):
        rarities /= math.sqrt(np.average(rarities**2, weights=counts[kept]))
    values = (weights[kept] * rarities).astype(np.float32)
    known = Index(keys[kept]).find(features)
    return Examples(keys[kept], emphasis, values, known, features.counts, offsets, targets, edges)


def random_units(hidden: int, columns: int) -> Floats:
    return np.random.default_rng(0).normal(0, 0.1, (hidden, columns)).astype(np.float32)


@kernel_part
def _survives(dice: NDArray[np.uint64], dropout: float) -> bool:
    # Knuth's linear congruential generator: NumPy's would take a third of the whole fit.
    dice[0] = dice[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return bool(np.int64(dice[0] >> np.uint64(40)) >= dropout * 2**24)


@allocating_kernel
def _descend(
    examples: Examples,
    order: NDArray[np.int64],
    slowing: Floats,
    stands_alone: NDArray[np.bool_],
    rates: Rates,
    weights: tuple[Floats, Floats, Floats, Floats],
    dice: NDArray[np.uint64],
) -> None:
    table, bias, output, squares = weights
    (starts, positions, _), values = examples.known, examples.values
    lines, active = np.empty(len(table), np.uint32), np.empty(len(bias), np.uint32)
    sums, logits = np.empty_like(bias), np.empty((1, examples.targets.shape[1]), np.float32)
    errors = logits[0]
    slopes = np.empty_like(bias) if len(output) else errors
    kept_share = (1 - rates.word_dropout) * (1 - rates.feature_dropout)
    for step, row in enumerate(order):
        own = positions[starts[row] : starts[row + 1]]
        kept = lines[: _thin(own, stands_alone, rates, dice, lines)]
        scale = np.float32(scale_of(examples.counts[row], examples.emphasis) / kept_share)
        for column in range(len(sums)):
            sums[column] = 0
        add_lines(sums, table, kept, values)
        for column in range(len(sums)):
            sums[column] = bias[column] + scale * sums[column]
        for unit in range(len(output)):
            sums[unit] *= _survives(dice, rates.hidden_dropout) / (1 - rates.hidden_dropout)

        for column in range(len(errors)):
            errors[column] = examples.offsets[row, column]
        add_logits(errors, sums, output, active)
        _to_errors(logits, examples.targets[row], examples.edges)

        for unit in range(len(output)):
            slopes[unit] = 0
            if sums[unit] > 0:
                slopes[unit] = _dot(output[unit], errors)
                rate = rates.output * slowing[step] * sums[unit]
                add_scaled(output[unit], errors, np.float32(-rate))
        add_scaled(bias, slopes, np.float32(-rates.bias * slowing[step]))
        steepness = _dot(slopes, slopes)
        stride = np.float32(-rates.table * slowing[step])
        for position in kept:
            value = scale * values[position]
            squares[position] += value * value * steepness
            add_scaled(table[position], slopes, stride * value / np.sqrt(squares[position]))


@kernel_part
def _thin(
    positions: Positions,
    stands_alone: NDArray[np.bool_],
    rates: Rates,
    dice: NDArray[np.uint64],
    kept: Positions,
) -> int:
    """Write the features that survive dropout, and return how many they are."""
    count = 0
    word_survives = True
    for position in positions:
        if stands_alone[position]:
            word_survives = _survives(dice, rates.word_dropout)
        kept[count] = position
        count += word_survives & _survives(dice, rates.feature_dropout)
    return count


@kernel_part
def _to_errors(logits: Floats, targets: Floats, edges: NDArray[np.int64]) -> None:
    """Replace logits, shape (1, columns), by the slope of the log loss."""
    subtract_highest(logits, edges)
    for column in range(len(targets)):
        logits[0, column] = math.exp(logits[0, column])
    normalise(logits, edges)
    for label in range(len(edges) - 1):
        answered = np.float32(0)
        for column in range(edges[label], edges[label + 1]):
            answered += targets[column]
        for column in range(edges[label], edges[label + 1]):
            logits[0, column] = logits[0, column] * answered - targets[column]


@kernel_part
def _dot(first: Floats, second: Floats) -> np.float32:
    total = np.float32(0)
    for column in range(len(first)):
        total += first[column] * second[column]
    return total
