"""Fits a network by stochastic gradient descent, with AdaGrad steps and dropout."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from app.budget.features import KIND_MASK, Features, Kind
from app.budget.index import Index
from app.budget.network import Floats, Network, add_logits, add_scaled, measure, normalise

STEPS_BETWEEN_REPORTS = 20_000


class Rates(NamedTuple):
    table: float
    output: float = 0.0
    bias: float = 0.002
    damping: float = 0.5  # AdaGrad's first sum of squares, which keeps early steps short.
    word_dropout: float = 0.0
    feature_dropout: float = 0.0
    hidden_dropout: float = 0.0


class Examples(NamedTuple):
    """Training rows, as positions in a vocabulary."""

    starts: NDArray[np.int64]
    positions: NDArray[np.int32]
    scales: Floats  # (rows,)
    offsets: Floats  # (rows, columns) The logits that the network is to correct.
    targets: Floats  # (rows, columns) Zero throughout a label that has no answer.
    edges: NDArray[np.int64]


@dataclass(frozen=True)
class Vocabulary:
    """The features that a network will know, commonest first."""

    index: Index
    emphasis: Floats  # (kinds,)
    values: Floats  # (features,) Rarer features count for more.

    def examples(
        self, features: Features, offsets: Floats, targets: Floats, edges: NDArray[np.int64]
    ) -> Examples:
        positions = self.index.find(features.keys)
        scales, _ = measure(features.starts, features.keys, positions, self.emphasis)
        return Examples(features.starts, positions, scales, offsets, targets, edges)


def choose_vocabulary(
    features: Features, emphasis: Mapping[Kind, float], *, most: int, rarity: float
) -> Vocabulary:
    by_kind = np.array([emphasis.get(kind, 0) for kind in range(KIND_MASK + 1)], np.float32)  # type: ignore[call-overload]
    keys, counts = np.unique(features.keys, return_counts=True)
    weights = by_kind[keys & KIND_MASK]
    kept = np.argsort(-counts * weights, kind="stable")[: min(most, np.count_nonzero(weights))]
    rarities = np.log1p(len(features.has_words) / counts[kept]) ** rarity
    if len(kept):
        rarities /= math.sqrt(np.average(rarities**2, weights=counts[kept]))
    return Vocabulary(Index(keys[kept]), by_kind, (weights[kept] * rarities).astype(np.float32))


def fit_network(
    vocabulary: Vocabulary,
    examples: Examples,
    rates: Rates,
    *,
    hidden: int,
    steps: int,
    seed: int = 0,
    report: Callable[[int], None] = lambda steps_taken: None,
) -> Network:
    """A network with `hidden` units, or with none a linear one."""
    random = np.random.default_rng(seed)
    keys = vocabulary.index.keys
    rows, columns = examples.targets.shape
    table = np.zeros((len(keys), hidden or columns), np.float32)
    bias = np.full(hidden or columns, 0.1 if hidden else 0, np.float32)
    output = random.normal(0, 0.1, (hidden, columns)).astype(np.float32)
    squares = np.full(len(keys), rates.damping, np.float32)
    # A word's pieces follow it, and are dropped with it.
    stands_alone = ~np.isin(
        keys & KIND_MASK, [Kind.PREFIX, Kind.LETTERS, Kind.WORD_IN_FIELD, Kind.WORD_PAIR]
    )

    order = np.concatenate([random.permutation(rows) for _ in range(-(-steps // rows))])[:steps]
    slowing = np.minimum(1, np.linspace(2, 0, steps, endpoint=False, dtype=np.float32))
    weights = (table, bias, output, squares)
    for start in range(0, steps, STEPS_BETWEEN_REPORTS):
        part = slice(start, start + STEPS_BETWEEN_REPORTS)
        dice = random.integers(2**63, size=1, dtype=np.uint64)
        _descend(
            examples,
            order[part],
            slowing[part],
            vocabulary.values,
            stands_alone,
            weights,
            rates,
            dice,
        )
        report(len(order[part]))
    table *= vocabulary.values[:, None]
    return Network(keys, vocabulary.emphasis, table, bias, output)


@njit(cache=True, nogil=True, inline="always")
def _survives(dice: NDArray[np.uint64], dropout: float) -> bool:
    # Knuth's linear congruential generator: NumPy's would take a third of the whole fit.
    dice[0] = dice[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return bool(np.int64(dice[0] >> np.uint64(40)) >= dropout * 2**24)


@njit(cache=True, nogil=True, fastmath=True)
def _descend(
    examples: Examples,
    order: NDArray[np.int64],
    slowing: Floats,
    values: Floats,
    stands_alone: NDArray[np.bool_],
    weights: tuple[Floats, Floats, Floats, Floats],
    rates: Rates,
    dice: NDArray[np.uint64],
) -> None:
    table, bias, output, squares = weights
    kept_share = (1 - rates.word_dropout) * (1 - rates.feature_dropout)
    for step, row in enumerate(order):
        positions = examples.positions[examples.starts[row] : examples.starts[row + 1]]
        kept = _thin(positions, stands_alone, rates, dice)
        scale = np.float32(examples.scales[row] / kept_share)
        sums = bias.copy()
        for position in kept:
            add_scaled(sums, table[position], scale * values[position])
        for unit in range(len(output)):
            sums[unit] *= _survives(dice, rates.hidden_dropout) / (1 - rates.hidden_dropout)

        errors = examples.offsets[row].copy()
        add_logits(errors, sums, output)
        _to_errors(errors, examples.targets[row], examples.edges)

        slopes = np.zeros(len(output), np.float32) if len(output) else errors
        for unit in range(len(output)):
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


@njit(cache=True, nogil=True)
def _thin(
    positions: NDArray[np.int32],
    stands_alone: NDArray[np.bool_],
    rates: Rates,
    dice: NDArray[np.uint64],
) -> NDArray[np.int32]:
    """The known features that survive dropout."""
    kept = np.empty(len(positions), np.int32)
    count = 0
    word_survives = True
    for position in positions:
        if position >= 0:
            if stands_alone[position]:
                word_survives = _survives(dice, rates.word_dropout)
            kept[count] = position
            count += word_survives & _survives(dice, rates.feature_dropout)
    return kept[:count]


@njit(cache=True, nogil=True, fastmath=True)
def _to_errors(logits: Floats, targets: Floats, edges: NDArray[np.int64]) -> None:
    """Replace logits by the slope of the log loss."""
    normalise(logits, edges)
    for label in range(len(edges) - 1):
        answered = np.float32(0)
        for column in range(edges[label], edges[label + 1]):
            answered += targets[column]
        for column in range(edges[label], edges[label + 1]):
            logits[column] = logits[column] * answered - targets[column]


@njit(cache=True, nogil=True, fastmath=True)
def _dot(first: Floats, second: Floats) -> np.float32:
    total = np.float32(0)
    for column in range(len(first)):
        total += first[column] * second[column]
    return total
