"""Fit the default recipe: make variants, learn the distance, calibrate, and store the digits."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.optimize import minimize_scalar

from inkledger.digits.drawing import draw_digits, draw_non_digits
from inkledger.digits.model.features import describe
from inkledger.digits.model.neighbours import Embedding, NeighbourPredictor, as_probabilities
from inkledger.digits.training.metric import COMPONENTS, MetricLearner
from inkledger.digits.training.variants import vary
from inkledger.handwriting.public import mnist_digits, optical_digits
from inkledger.images.arrays import DIGITS, NOT_A_DIGIT, Doubles, Flags, Floats, Integers
from inkledger.images.tiles import as_bytes
from inkledger.progress import Progress
from inkledger.store.trained import State

DRAWN = 5000
# A drawn digit has this many variants for each that a real digit has.
DRAWN_WEIGHT = 0.4
NON_DIGITS = 3000
# Generated examples are much alike, so this share of them is enough to store.
GENERATED_STORED = 0.3
NON_DIGIT_SHARE = 0.15
# Of the real digits, this share sits out the main fit, to score and calibrate it.
HELD_OUT = 0.1
# However few a user's digits are, they make up at least this share of the variants.
OWN_SHARE = 0.1
# From cross-validation. A few hundred held-out digits hold too few mistakes to set it by
# themselves, so they move it only as far as their evidence carries.
USUAL_TEMPERATURE = 0.19
LEEWAY = 0.06
SAMPLE = 15_000
CHUNK = 250


class Hyperparameters(NamedTuple):
    k: int
    variants: int
    epochs: int
    hidden_units: int
    learning_rate: float


@dataclass(frozen=True)
class LabelledTiles:
    tiles: Floats
    labels: Integers
    # Written by a person, not generated.
    real: Flags
    own: Flags

    @classmethod
    def of(
        cls, tiles: Floats, labels: Integers, *, real: bool = True, own: bool = False
    ) -> "LabelledTiles":
        return cls(tiles, labels, np.full(len(labels), real), np.full(len(labels), own))

    def __add__(self, other: "LabelledTiles") -> "LabelledTiles":
        columns = zip(vars(self).values(), vars(other).values(), strict=True)
        return LabelledTiles(*map(np.concatenate, columns))


def builtin_examples(random: Generator) -> LabelledTiles:
    drawn = LabelledTiles.of(*draw_digits(DRAWN, random), real=False)
    return LabelledTiles.of(*mnist_digits()) + LabelledTiles.of(*optical_digits()) + drawn


def fit_neighbours(
    digits: LabelledTiles, chosen: Hyperparameters, random: Generator, progress: Progress
) -> tuple[State, dict[str, float]]:
    """The fitted state, and scores on the digits that sat out the main fit."""
    non_digits = draw_non_digits(digits.tiles, NON_DIGITS, random)
    examples = digits + LabelledTiles.of(non_digits, np.full(NON_DIGITS, NOT_A_DIGIT), real=False)
    held = _hold_out(examples, random)
    sources = _choose_sources(examples, chosen.variants, random)
    features, labels = describe(examples.tiles), examples.labels[sources]
    sample = np.vstack(list(_varied_features(examples, sources[-SAMPLE:], random)))
    learner = MetricLearner(sample, chosen.hidden_units, random)

    inputs, done = np.empty((len(sources), COMPONENTS), np.float32), 0
    for chunk in chain([features], _varied_features(examples, sources[len(features) :], random)):
        inputs[done : done + len(chunk)] = learner.project(chunk)
        done += len(chunk)
        progress("Varying the digits", done, len(inputs))

    def state(rows: Integers, temperature: float) -> State:
        metric, shown = learner.metric(), rows[examples.labels[rows] < DIGITS]
        return {
            "k": int(chosen.k),
            "temperature": temperature,
            "metric": metric,
            "points": Embedding(metric)(features[rows]).T.astype(np.int8, order="C"),
            "labels": examples.labels[rows],
            "tiles": as_bytes(examples.tiles[shown]),
            "own": examples.own[shown],
        }

    seen, unseen = np.flatnonzero(~held[sources]), np.flatnonzero(held[sources])
    order = np.concatenate([random.permutation(seen) for _ in range(chosen.epochs)])
    rate = chosen.learning_rate
    learner.fit(inputs, labels, order, rate, partial(progress, "Learning the distance"))

    stored = _choose_stored(examples, random)
    distances = NeighbourPredictor(state(stored[~held[stored]], 1)).class_distances(features[held])
    temperature = _calibrate(distances, examples.labels[held])
    scores = _score(as_probabilities(distances, temperature), examples, held)

    order = random.permutation(np.concatenate([seen, unseen, unseen]))
    learner.fit(inputs, labels, order, rate / 4, partial(progress, "Adding held-out digits"))
    return state(stored, temperature), scores


def _hold_out(examples: LabelledTiles, random: Generator) -> Flags:
    """A share of each real digit, which always leaves some of that digit to learn from."""
    held = np.zeros(len(examples.labels), np.bool_)
    for source in (examples.own, examples.real & ~examples.own):
        for digit in range(DIGITS):
            rows = random.permutation(np.flatnonzero(source & (examples.labels == digit)))
            held[rows[: round(len(rows) * HELD_OUT)]] = True
    return held


def _choose_sources(examples: LabelledTiles, variants: int, random: Generator) -> Integers:
    """For each training row, the example that it comes from. Each example comes first as it is."""
    others = examples.labels == NOT_A_DIGIT
    weights = np.where(examples.real, 1, DRAWN_WEIGHT) * ~others
    weights[others] = NON_DIGIT_SHARE * weights.sum() / others.sum()
    if examples.own.any():
        weights[examples.own] = max(1, OWN_SHARE * weights.sum() / examples.own.sum())
    count = max(min(variants, 200 * examples.real.sum()), 5 * len(weights))
    varied = random.choice(len(weights), count, p=weights / weights.sum())
    return np.concatenate([np.arange(len(weights)), varied])


def _varied_features(
    examples: LabelledTiles, sources: Integers, random: Generator
) -> Iterator[Floats]:
    for start in range(0, len(sources), CHUNK):
        yield describe(vary(examples.tiles[sources[start : start + CHUNK]], random))


def _choose_stored(examples: LabelledTiles, random: Generator) -> Integers:
    """The examples to keep, in order of class."""
    rows = np.flatnonzero(examples.real | (random.random(len(examples.real)) < GENERATED_STORED))
    return rows[np.argsort(examples.labels[rows], kind="stable")]


def _log_loss(probabilities: Doubles, labels: Integers) -> float:
    return float(-np.log(probabilities[np.arange(len(labels)), labels] + 1e-12).mean())


def _calibrate(distances: Doubles, labels: Integers) -> float:
    """The likeliest temperature, given the held-out digits and what it usually is."""
    if len(labels) == 0:
        return 2 * USUAL_TEMPERATURE

    def surprise(change: float) -> float:
        probabilities = as_probabilities(distances, USUAL_TEMPERATURE * math.exp(change))
        return len(labels) * _log_loss(probabilities, labels) + (change / LEEWAY) ** 2 / 2

    return USUAL_TEMPERATURE * math.exp(minimize_scalar(surprise, bounds=(-1, 2)).x)


def _score(probabilities: Doubles, examples: LabelledTiles, held: Flags) -> dict[str, float]:
    """On the user's own digits if there are any, since those are what the user will ask about."""
    counted = examples.own[held] if examples.own.any() else np.ones(held.sum(), np.bool_)
    if not counted.any():
        return {}
    probabilities, labels = probabilities[counted], examples.labels[held][counted]
    return {
        "held_out_digits": len(labels),
        "held_out_accuracy": float(np.mean(probabilities.argmax(axis=1) == labels)),
        "held_out_log_loss": _log_loss(probabilities, labels),
    }
