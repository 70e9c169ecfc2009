"""The default recipe: a correction that picks its rate and trust on rows that it holds out."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, minimize

from inkledger.budget.hyperparameters import Hyperparameters
from inkledger.budget.learning.descent import Examples, Rates, examples_of, random_units
from inkledger.budget.learning.splits import stratified_folds
from inkledger.budget.model.adapted import Adapted, Evidence, Trust, Weights, wording_of
from inkledger.budget.model.features import Features, FeatureType, Lines
from inkledger.budget.model.network import Floats, Network, by_type, rounded, softmax
from inkledger.budget.model.operating import OperatingRule, operating_rule
from inkledger.budget.model.priors import Prior, Starter
from inkledger.budget.model.targets import frequencies
from inkledger.progress import Progress, Report, silent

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
# Where this share of the rows has no words, a user's own labels are learnt from their numbers.
WORDLESS_ENOUGH = 0.05
MOST_STEPS = 1_600_000

FOLDS = 5
SAMPLE_ROWS = 40_000
ENOUGH_HELD_OUT = 1_500
# The rate is the regularisation: with a fixed number of passes, it limits how far weights travel.
RATES = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
FIRST_RATE = 2.0

# The edge is the familiarity that nine held-out rows in ten reach. Trust is fitted from there up.
EDGE_QUANTILE = 0.1
HIGHEST_EDGE = 0.75
USUAL = Weights(prior=1.0, habit=0.9, particular=0.9, doubt=0.02)
LEAST = Weights(prior=0.0, habit=0.0, particular=0.05, doubt=0.002)
MOST = Weights(prior=1.5, habit=3.0, particular=3.0, doubt=0.9)
STIFFNESS = 10.0  # The penalty for leaving `USUAL`, which matters only with few rows.

# Held-out rows come from the training districts, so they cannot show how little carries over to
# another. Below the edge trust is therefore fixed, at these shares of the edge's familiarity.
BELOW_THE_EDGE = np.array([0.15, 0.4, 0.7])
STRANGE = Weights(prior=1.0, habit=0.03, particular=0.12, doubt=0.2)
FOREIGN = Weights(prior=1.15, habit=0.05, particular=0.45, doubt=0.3)
WITHOUT_STARTER = Weights(prior=1.0, habit=0.7, particular=0.7, doubt=0.15)

UNREPORTED = partial(silent, "")


@dataclass(frozen=True)
class Lesson:
    """Answered rows, beside what the prior says of them."""

    prior: Prior
    operating: OperatingRule
    features: Features
    beliefs: Floats
    targets: Floats
    chosen: Hyperparameters
    passes: float

    def __len__(self) -> int:
        return len(self.targets)

    def take(self, rows: NDArray[np.intp]) -> "Lesson":
        features = self.features.take(rows)
        return replace(
            self, features=features, beliefs=self.beliefs[rows], targets=self.targets[rows]
        )

    def fit_linear(self, rate: float, report: Report = UNREPORTED) -> Network:
        rates = Rates(table=rate, feature_dropout=0.05)
        no_units = np.empty((0, self.targets.shape[1]), np.float32)
        return self._examples.fit(no_units, rates, round(self.passes * len(self)), report)

    def learn(self, rate: float, trust: Trust, report: Report = UNREPORTED) -> Adapted:
        network = self._fit(rate, report)
        sample = self.features.take(np.arange(0, len(self), -(-len(self) // SAMPLE_ROWS)))
        habit = network.read(sample)[0].mean(0, dtype=np.float64)
        shares = frequencies(self.prior.schema, self.targets, self.prior.predict_proba([{}])[0])
        is_learnt = np.mean(~self.features.has_words) >= WORDLESS_ENOUGH
        wordless = None if is_learnt and not isinstance(self.prior, Starter) else shares
        parts = self.operating, network, trust, habit.astype(np.float32), wordless
        return Adapted(self.prior.schema, self.prior, *parts)

    def _fit(self, rate: float, report: Report) -> Network:
        """The mean of a linear correction and one whose hidden units move labels together."""
        linear = self.fit_linear(rate, lambda done, of: report(done, 2 * of))
        units = random_units(self.chosen.hidden_units, len(linear.bias))
        if isinstance(self.prior, Starter):  # Its units know which classes go together.
            known = self.prior.network.output[: len(units), self.prior.columns]
            units[: len(known)] = known / 2
        rates = Rates(table=0.6 * rate, output=0.003, feature_dropout=0.2, hidden_dropout=0.2)
        steps = round(self.passes * len(self))
        deep = self._examples.fit(units, rates, steps, lambda done, of: report(of + done, 2 * of))
        return Network(
            linear.keys,
            EMPHASIS,
            *rounded(np.hstack([deep.weights, linear.weights * (1 - HIDDEN_SHARE)])),
            np.hstack([deep.bias, linear.bias * (1 - HIDDEN_SHARE)]),
            deep.output * HIDDEN_SHARE,
        )

    @cached_property
    def _examples(self) -> Examples:
        offsets = self.operating.logits_if_operating(self.beliefs)
        targets = self.operating.targets_if_operating(self.targets, self.prior.schema)
        most = self.chosen.max_features
        return examples_of(self.features, EMPHASIS, most, offsets, targets, self.prior.edges)


Split = tuple[Lesson, Lesson]


def fit_default(
    prior: Prior, lines: Lines, targets: Floats, chosen: Hyperparameters, progress: Progress
) -> Adapted:
    progress("Reading the wording", 0, 0)
    operating = operating_rule(prior.schema, targets)
    beliefs = prior.probabilities(lines)
    passes = min(chosen.passes, max(MOST_STEPS / len(targets), 2))
    lesson = Lesson(prior, operating, lines.features, beliefs, targets, chosen, passes)
    splits = _splits(lesson)
    rate = chosen.learning_rate or (_choose_rate(splits, progress) if splits else FIRST_RATE)
    trust = _choose_trust(lesson, splits, rate, progress)
    return lesson.learn(rate, trust, partial(progress, "Fitting the default recipe"))


def _worded(lesson: Lesson) -> NDArray[np.intp]:
    """The rows with words, if there are any. The others are never familiar, whatever is tuned."""
    has_words = lesson.features.has_words
    return np.flatnonzero(has_words | ~has_words.any())


def _splits(lesson: Lesson) -> list[Split]:
    """As many of the folds as it takes to hold out enough rows. A single row has none."""
    sample = np.random.default_rng(0).permutation(_worded(lesson))[:SAMPLE_ROWS]
    fold_of = stratified_folds(lesson.targets[sample], FOLDS)
    wanted = -(-ENOUGH_HELD_OUT * FOLDS // len(sample))
    return [
        (lesson.take(sample[fold_of != fold]), lesson.take(sample[fold_of == fold]))
        for fold in np.unique(fold_of)[:wanted]
        if len(sample) > 1
    ]


def _choose_rate(splits: list[Split], progress: Progress) -> float:
    """Step along the rates while the held-out loss falls."""
    losses: dict[int, float] = {}
    # Telling two rates apart takes fewer rows than calibrating does.
    splits = splits[: -(-ENOUGH_HELD_OUT // (3 * len(splits[0][1])))]

    def loss_at(step: int) -> float:
        if step not in losses:
            progress("Choosing the regularisation", len(losses), len(RATES))
            losses[step] = sum(
                _linear_loss(seen.fit_linear(RATES[step]), held) for seen, held in splits
            )
        return losses[step]

    best = RATES.index(FIRST_RATE)
    for direction in (1, -1):
        while 0 <= best + direction < len(RATES) and loss_at(best + direction) < loss_at(best):
            best += direction
    progress("Choosing the regularisation", len(RATES), len(RATES))
    return RATES[best]


def _linear_loss(network: Network, held: Lesson) -> float:
    correction, _ = network.read(held.features)
    logits = USUAL.particular * (held.operating.logits_if_operating(held.beliefs) + correction)
    return _loss(held.operating.apply(softmax(logits, held.prior.edges)), held.targets)


def _choose_trust(lesson: Lesson, splits: list[Split], rate: float, progress: Progress) -> Trust:
    with_starter = isinstance(lesson.prior, Starter)
    below = [STRANGE, FOREIGN, FOREIGN] if with_starter else [WITHOUT_STARTER] * 3
    least = float(
        np.quantile(wording_of(lesson.features.counts)[_worded(lesson)], EDGE_QUANTILE / 2)
    )
    usual = np.tile(USUAL, 2)

    def trust_of(edge: float, fitted: NDArray[np.float64]) -> Trust:
        levels = np.array([*(BELOW_THE_EDGE * edge), edge, 1.0])
        return Trust(levels, np.array([*below, *fitted.reshape(2, -1)]), least)

    if not splits:
        return trust_of(HIGHEST_EDGE, usual)
    parts = []
    for done, (seen, held) in enumerate(splits):
        progress("Calibrating", done, len(splits))
        model = seen.learn(rate, trust_of(HIGHEST_EDGE, usual))
        evidence = model.evidence(held.features, held.beliefs)
        parts.append(evidence._replace(habit=np.tile(model.habit, (len(held), 1))))
    evidence = Evidence(*map(np.concatenate, zip(*parts, strict=True)))
    targets = np.concatenate([held.targets for _, held in splits])
    edge = min(float(np.quantile(evidence.familiarity, EDGE_QUANTILE)), HIGHEST_EDGE)

    def penalised(fitted: NDArray[np.float64]) -> float:
        blended = trust_of(edge, fitted).blend(evidence, lesson.operating, lesson.prior.edges)
        loss = _loss(blended, targets) / len(lesson.prior.schema.classes)
        return float(loss + STIFFNESS * np.sum((fitted - usual) ** 2) / 2) / len(targets)

    bounds = Bounds(np.tile(LEAST, 2), np.tile(MOST, 2))
    best = minimize(penalised, usual, bounds=bounds, options={"eps": 1e-3, "maxiter": 15})
    progress("Calibrating", len(splits), len(splits))
    return trust_of(edge, best.x)


def _loss(probabilities: Floats, targets: Floats) -> float:
    return -float(np.log(probabilities[targets > 0]).sum(dtype=np.float64))
