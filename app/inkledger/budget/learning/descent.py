"""Fits a network by stochastic gradient descent, with AdaGrad steps and dropout."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import TYPE_MASK, Features, FeatureType
from inkledger.budget.model.index import Index, Known, Positions
from inkledger.budget.model.kernels import kernel, kernel_part
from inkledger.budget.model.network import (
    Floats,
    Network,
    add_logits,
    normalise,
    rounded,
    scales_of,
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


class EncodedRows(NamedTuple):
    """Training rows, as positions in a vocabulary."""

    known: Known
    scales: Floats  # (rows,)
    offsets: Floats  # (rows, columns) The logits that the network is to correct.
    targets: Floats  # (rows, columns) Zero throughout a label that has no answer.
    edges: NDArray[np.int64]


class Room(NamedTuple):
    """What one step works in."""

    lines: Positions
    sums: Floats
    slopes: Floats
    errors: Floats  # (1, columns)
    active: Positions

    @classmethod
    def around(cls, examples: EncodedRows, width: int) -> "Room":
        lines = np.empty(np.diff(examples.known.starts).max(), np.uint32)
        sums, slopes = np.empty((2, width), np.float32)
        errors = np.empty(examples.targets[:1].shape, np.float32)
        return cls(lines, sums, slopes, errors, np.empty(width, np.uint32))


@dataclass(frozen=True)
class Vocabulary:
    """The features that a network will know, commonest first."""

    index: Index
    emphasis: Floats  # (kinds,)
    values: Floats  # (features,) Rarer features count for more.

    def examples(
        self, features: Features, offsets: Floats, targets: Floats, edges: NDArray[np.int64]
    ) -> EncodedRows:
        scales = scales_of(features, self.emphasis)
        return EncodedRows(self.index.find(features), scales, offsets, targets, edges)


def choose_vocabulary(features: Features, emphasis: Floats, most: int) -> Vocabulary:
    keys, counts = np.unique(features.keys, return_counts=True)
    weights = emphasis[keys & TYPE_MASK]
    kept = np.argsort(-counts * weights, kind="stable")[: min(most, np.count_nonzero(weights))]
    rarities = np.sqrt(np.log1p(len(features.counts) / counts[kept]))
    if len(kept):
        rarities /= math.sqrt(np.average(rarities**2, weights=counts[kept]))
    return Vocabulary(Index(keys[kept]), emphasis, (weights[kept] * rarities).astype(np.float32))


def random_units(hidden: int, columns: int) -> Floats:
    return np.random.default_rng(0).normal(0, 0.1, (hidden, columns)).astype(np.float32)


def fit_network(
    vocabulary: Vocabulary,
    examples: EncodedRows,
    units: Floats,
    rates: Rates,
    steps: int,
    report: Report,
) -> Network:
    """`units`, shape (hidden, columns), is where `output` starts. With none, the fit is linear."""
    random = np.random.default_rng(len(units))
    keys = vocabulary.index.keys
    rows, columns = examples.targets.shape
    table = np.zeros((len(keys), len(units) or columns), np.float32)
    bias = np.full(table.shape[1], 0.1 if len(units) else 0, np.float32)
    output = units.copy()
    weights = (table, bias, output, np.full(len(keys), rates.damping, np.float32))
    stands_alone = ~np.isin(keys & TYPE_MASK, DROPPED_WITH_THEIR_WORD)

    order = np.concatenate([random.permutation(rows) for _ in range(-(-steps // rows))])[:steps]
    slowing = np.minimum(1, np.linspace(2, 0, steps, endpoint=False, dtype=np.float32))
    dice = random.integers(2**63, size=1, dtype=np.uint64)
    fixed = vocabulary.values, stands_alone, rates
    room = Room.around(examples, len(bias))
    for start in range(0, steps, STEPS_BETWEEN_REPORTS):
        part = slice(start, start + STEPS_BETWEEN_REPORTS)
        _descend(examples, order[part], slowing[part], *fixed, weights, dice, room)
        report(min(part.stop, steps), steps)
    table *= vocabulary.values[:, None]
    return Network(keys, vocabulary.emphasis, *rounded(table), bias, output)


@kernel_part
def _survives(dice: NDArray[np.uint64], dropout: float) -> bool:
    # Knuth's linear congruential generator: NumPy's would take a third of the whole fit.
    dice[0] = dice[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return bool(np.int64(dice[0] >> np.uint64(40)) >= dropout * 2**24)


@kernel
def _descend(
    examples: EncodedRows,
    order: NDArray[np.int64],
    slowing: Floats,
    values: Floats,
    stands_alone: NDArray[np.bool_],
    rates: Rates,
    weights: tuple[Floats, Floats, Floats, Floats],
    dice: NDArray[np.uint64],
    room: Room,
) -> None:
    table, bias, output, squares = weights
    starts, positions, _ = examples.known
    sums, errors = room.sums, room.errors[0]
    slopes = room.slopes if len(output) else errors
    kept_share = (1 - rates.word_dropout) * (1 - rates.feature_dropout)
    for step, row in enumerate(order):
        own = positions[starts[row] : starts[row + 1]]
        kept = room.lines[: _thin(own, stands_alone, rates, dice, room.lines)]
        scale = np.float32(examples.scales[row] / kept_share)
        for column in range(len(sums)):
            sums[column] = 0
        add_lines(sums, table, kept, values)
        for column in range(len(sums)):
            sums[column] = bias[column] + scale * sums[column]
        for unit in range(len(output)):
            sums[unit] *= _survives(dice, rates.hidden_dropout) / (1 - rates.hidden_dropout)

        for column in range(len(errors)):
            errors[column] = examples.offsets[row, column]
        add_logits(errors, sums, output, room.active)
        _to_errors(room.errors, examples.targets[row], examples.edges)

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
