"""Fits a correction to a district's own answers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.hyperparameters import (
    Hyperparameters,
)
from inkledger.budget.learning.descent import (
    EncodedRows,
    Rates,
    Vocabulary,
    choose_vocabulary,
    fit_network,
    random_units,
)
from inkledger.budget.model.adapted import Adapted
from inkledger.budget.model.features import Features, FeatureType, Lines
from inkledger.budget.model.network import Floats, Network, by_type, rounded
from inkledger.budget.model.operating import OperatingRule, operating_rule
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.model.targets import frequencies
from inkledger.budget.model.trust import Trust
from inkledger.progress import Report

EMPHASIS = by_type(
    {
        FeatureType.WORD: 0.5,
        FeatureType.WORD_PAIR: 0.15,
        FeatureType.PREFIX: 0.2,
        FeatureType.LETTERS: 0.15,
        FeatureType.PHRASE: 0.5,
        FeatureType.WORD_IN_FIELD: 0.5,
        FeatureType.PHRASE_PAIR: 0.25,
        FeatureType.SIZE: 2.0,
        FeatureType.VALUE: 0.2,
        FeatureType.FIELD: 1.3,
    }
)
HIDDEN_SHARE = np.float32(0.4)
MOST_STEPS = 1_600_000


@dataclass(frozen=True)
class Lesson:
    """Answered rows, beside what the prior says of them."""

    prior: Predictor
    operating: OperatingRule
    features: Features
    beliefs: Floats
    targets: Floats
    chosen: Hyperparameters

    def __len__(self) -> int:
        return len(self.targets)

    def take(self, rows: NDArray[np.intp]) -> "Lesson":
        features = self.features.take(rows)
        return replace(
            self, features=features, beliefs=self.beliefs[rows], targets=self.targets[rows]
        )

    @property
    def passes(self) -> float:
        return min(self.chosen.passes, max(MOST_STEPS / len(self), 2))

    def fit_linear(self, rate: float, passes: float, report: Report) -> Network:
        rates = Rates(table=rate, feature_dropout=0.05)
        no_units = np.empty((0, self.targets.shape[1]), np.float32)
        return fit_network(*self._encoded, no_units, rates, round(passes * len(self)), report)

    def learn(self, rate: float, passes: float, trust: Trust, report: Report) -> Adapted:
        network = self._fit(rate, passes, report)
        habit = network.read(self.features)[0].mean(0, dtype=np.float64)
        shares = frequencies(self.prior.schema, self.targets, self.prior.predict_proba([{}])[0])
        return Adapted(self.prior, self.operating, network, trust, habit.astype(np.float32), shares)

    def _fit(self, rate: float, passes: float, report: Report) -> Network:
        """The mean of a linear correction and one whose hidden units move labels together."""
        linear = self.fit_linear(rate, passes, lambda done, total: report(done, 2 * total))
        known = self.prior.units
        units = (
            random_units(self.chosen.hidden_units, len(linear.bias))
            if known is None
            else known[: self.chosen.hidden_units] / np.float32(2)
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
    def _encoded(self) -> tuple[Vocabulary, EncodedRows]:
        vocabulary = choose_vocabulary(self.features, EMPHASIS, self.chosen.max_features)
        offsets = self.operating.logits_if_operating(self.beliefs)
        targets = self.operating.targets_if_operating(self.targets, self.prior.schema)
        return vocabulary, vocabulary.examples(self.features, offsets, targets, self.prior.edges)


def lesson_of(prior: Predictor, lines: Lines, targets: Floats, chosen: Hyperparameters) -> Lesson:
    operating = operating_rule(prior.schema, targets)
    return Lesson(prior, operating, lines.features, prior.probabilities(lines), targets, chosen)


def unreported(done: int, total: int) -> None:
    """The report of a fit that nobody watches."""
