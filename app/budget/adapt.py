"""Corrects a model with a district's own answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app.budget.descent import (
    Examples,
    Rates,
    Vocabulary,
    choose_vocabulary,
    fit_network,
    random_units,
)
from app.budget.features import Features, Kind, Lines
from app.budget.gate import Gate, gate_of
from app.budget.network import Floats, Network, by_kind, rounded
from app.budget.predictor import Predictor
from app.budget.targets import frequencies, targets_of
from app.budget.taxonomy import Answers, Rows
from app.budget.trust import Evidence, Trust, Weights, familiarity_of
from app.progress import Report
from app.trained import State

EMPHASIS = by_kind(
    {
        Kind.WORD: 0.5,
        Kind.WORD_PAIR: 0.15,
        Kind.PREFIX: 0.2,
        Kind.LETTERS: 0.15,
        Kind.PHRASE: 0.5,
        Kind.WORD_IN_FIELD: 0.5,
        Kind.PHRASE_PAIR: 0.25,
        Kind.SIZE: 2.0,
        Kind.VALUE: 0.2,
        Kind.FIELD: 1.3,
    }
)
MOST_FEATURES = 80_000
HIDDEN = 64
HIDDEN_SHARE = np.float32(0.4)
PASSES = 16
MOST_STEPS = 1_600_000

# For answers about the very file that will be predicted, where every line is of the same district.
REVIEW_RATE = 1.8
REVIEW_TRUST = Trust(np.zeros(1), np.array([Weights(1, 1, 1, 0.01)]))
# The answers speak for a class once the prior gave one of their lines this much of it.
COVERING_BELIEF = np.float32(0.25)


class Adapted(Predictor):
    def __init__(
        self,
        prior: Predictor,
        gate: Gate,
        network: Network,
        trust: Trust,
        habit: Floats,
        shares: Floats,
    ) -> None:
        super().__init__(prior.schema)
        self.prior = prior
        self.gate = gate
        self.network = network
        self.trust = trust
        self.habit = habit
        self.shares = shares
        self.units = prior.units

    def probabilities(self, lines: Lines) -> Floats:
        evidence = self.evidence(lines.features, self.prior.probabilities(lines))
        probabilities = self.trust.blend(evidence, self.gate, self.edges)
        if self.schema.text:
            probabilities[~lines.features.has_words] = self.shares
        return probabilities

    def evidence(self, features: Features, beliefs: Floats) -> Evidence:
        positions = self.network.index.find(features.keys)
        familiarity = familiarity_of(features, positions, self.trust.least_wording)
        return Evidence(beliefs, self.habit, self.network.logits(features, positions), familiarity)

    def known_keys(self) -> NDArray[np.int64]:
        return np.concatenate([self.prior.known_keys(), self.network.keys])

    def state(self) -> State:
        return {
            "prior": self.prior.state(),
            "gate": self.gate._asdict(),
            "network": self.network.state(),
            "trust": vars(self.trust),
            "habit": self.habit,
            "shares": self.shares,
        }


class Reviewed(Adapted):
    """Adapted to answers that need not be a fair sample of their file.

    If only custodians were answered, all that they share with other lines, such as a school's name,
    points to their class. So the correction counts, label by label, as far as the prior saw
    something like this line among the answered ones, or as far as the wording is theirs.
    """

    def __init__(self, model: Adapted, lesson: "Lesson") -> None:
        super().__init__(
            model.prior, model.gate, model.network, model.trust, model.habit, model.shares
        )
        implied = self.gate.targets_if_operating(lesson.targets, self.schema)
        answered = self._by_label(lesson.targets + implied) > 0
        self._covered = np.minimum((lesson.beliefs * answered).max(axis=0) / COVERING_BELIEF, 1)

    def evidence(self, features: Features, beliefs: Floats) -> Evidence:
        evidence = super().evidence(features, beliefs)
        # Squared, so that only a firm belief holds out against the answers.
        uncovered = self._by_label(beliefs**2 * (1 - self._covered))
        reach = 1 - uncovered * (1 - evidence.familiarity[:, None] ** 2)
        return evidence._replace(correction=evidence.correction * reach)

    def _by_label(self, values: Floats) -> Floats:
        """Under each class, the sum over its label."""
        sums = np.add.reduceat(values, self.edges[:-1], axis=1)
        return np.repeat(sums, np.diff(self.edges), axis=1)


@dataclass(frozen=True)
class Lesson:
    """Answered rows, beside what the prior says of them."""

    prior: Predictor
    gate: Gate
    features: Features
    beliefs: Floats
    targets: Floats

    def __len__(self) -> int:
        return len(self.targets)

    def take(self, rows: NDArray[np.intp]) -> "Lesson":
        features = self.features.take(rows)
        return Lesson(self.prior, self.gate, features, self.beliefs[rows], self.targets[rows])

    @property
    def passes(self) -> float:
        return min(PASSES, max(MOST_STEPS / len(self), 2))

    def fit_linear(self, rate: float, passes: float, report: Report) -> Network:
        rates = Rates(table=rate, feature_dropout=0.05)
        no_units = np.empty((0, self.targets.shape[1]), np.float32)
        return fit_network(*self._encoded, no_units, rates, round(passes * len(self)), report)

    def learn(self, rate: float, passes: float, trust: Trust, report: Report) -> Adapted:
        network = self._fit(rate, passes, report)
        habit = network.logits(self.features, self._encoded[1].positions).mean(0, dtype=np.float64)
        shares = frequencies(self.prior.schema, self.targets, self.prior.predict_proba([{}])[0])
        return Adapted(self.prior, self.gate, network, trust, habit.astype(np.float32), shares)

    def _fit(self, rate: float, passes: float, report: Report) -> Network:
        """The mean of a linear correction and one whose hidden units move labels together."""
        linear = self.fit_linear(rate, passes, lambda done, total: report(done, 2 * total))
        known = self.prior.units
        units = (
            random_units(HIDDEN, len(linear.bias))
            if known is None
            else known[:HIDDEN] / np.float32(2)
        )
        rates = Rates(table=0.6 * rate, output=0.003, feature_dropout=0.2, hidden_dropout=0.2)
        steps = round(passes * len(self))
        deep = fit_network(
            *self._encoded, units, rates, steps, lambda done, total: report(total + done, 2 * total)
        )
        return Network(
            linear.keys,
            EMPHASIS,
            *rounded(np.hstack([deep.weights, linear.weights * (1 - HIDDEN_SHARE)])),
            np.hstack([deep.bias, linear.bias * (1 - HIDDEN_SHARE)]),
            deep.output * HIDDEN_SHARE,
        )

    @cached_property
    def _encoded(self) -> tuple[Vocabulary, Examples]:
        vocabulary = choose_vocabulary(self.features, EMPHASIS, MOST_FEATURES)
        offsets = self.gate.logits_if_operating(self.beliefs)
        targets = self.gate.targets_if_operating(self.targets, self.prior.schema)
        return vocabulary, vocabulary.examples(self.features, offsets, targets, self.prior.edges)


def lesson_of(prior: Predictor, lines: Lines, targets: Floats) -> Lesson:
    gate = gate_of(prior.schema, targets)
    return Lesson(prior, gate, lines.features, prior.probabilities(lines), targets)


def unreported(done: int, total: int) -> None:
    """The report of a fit that nobody watches."""


def adapt(predictor: Predictor, rows: Rows, answers: Answers) -> Predictor:
    """A new predictor for the district that gave the answers. `predictor` is left as it was."""
    targets = targets_of(predictor.schema, answers)
    if not targets.any():
        return predictor
    lesson = lesson_of(predictor, Lines(predictor.schema, rows), targets)
    return Reviewed(lesson.learn(REVIEW_RATE, lesson.passes, REVIEW_TRUST, unreported), lesson)
