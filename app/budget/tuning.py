"""The default recipe: an adapted model that picks its own rate and trust on rows it holds out."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from app.budget.adapt import Adapted, Lesson, lesson_of, unreported
from app.budget.features import Lines
from app.budget.network import Floats, Network, softmax
from app.budget.predictor import Predictor
from app.budget.priors import Starter
from app.budget.splits import stratified_folds
from app.budget.trust import Trust, familiarity_of, wording_of
from app.progress import Progress

FOLDS = 5
SAMPLE_ROWS = 40_000
ENOUGH_HELD_OUT = 1_500
# The rate is the regularisation: with a fixed number of passes, it limits how far weights travel.
RATES = (0.3, 0.6, 1.2, 2.4, 4.8, 9.6, 19.2)
FIRST_RATE = 2.4

# Weights as in `Trust`. Held-out rows come from the training districts, so they cannot show how
# little carries over to another district: that level is set here, and only the others are fitted.
FOREIGN_WITH_STARTER = (1.0, 0.5, 0.4)
FOREIGN_WITH_FREQUENCIES = (1.0, 0.7, 0.2)
FAMILIAR = (1.0, 0.9, 0.02)
# How many rows' worth of evidence it takes to move a weight from there.
STIFFNESS = 10.0
EDGE_QUANTILE = 0.1
FOREIGN_LEVEL = 0.6  # As a share of the familiarity at the edge.

Split = tuple[Lesson, Lesson]


def fit_default(prior: Predictor, lines: Lines, targets: Floats, progress: Progress) -> Adapted:
    progress("Reading the wording", 0, 0)
    lesson = lesson_of(prior, lines, targets)
    splits = _splits(lesson)
    rate = _choose_rate(splits, lesson.passes, progress) if splits else FIRST_RATE
    trust = _choose_trust(lesson, splits, rate, progress)
    return lesson.learn(rate, trust, partial(progress, "Fitting the default recipe"))


def _splits(lesson: Lesson) -> list[Split]:
    """As many of the folds as it takes to hold out enough rows. A single row has none."""
    sample = np.random.default_rng(0).permutation(len(lesson))[:SAMPLE_ROWS]
    fold_of = stratified_folds(lesson.targets[sample], FOLDS)
    wanted = -(-ENOUGH_HELD_OUT * FOLDS // len(sample))
    return [
        (lesson.take(sample[fold_of != fold]), lesson.take(sample[fold_of == fold]))
        for fold in np.unique(fold_of)[:wanted]
        if len(sample) > 1
    ]


def _choose_rate(splits: list[Split], passes: float, progress: Progress) -> float:
    """Step along the rates while the held-out loss falls."""
    losses: dict[int, float] = {}

    def loss_at(step: int) -> float:
        if step not in losses:
            progress("Choosing the regularisation", len(losses), len(RATES))
            losses[step] = sum(
                _linear_loss(seen.fit_linear(RATES[step], passes, unreported), held)
                for seen, held in splits
            )
        return losses[step]

    best = RATES.index(FIRST_RATE)
    for direction in (1, -1):
        while 0 <= best + direction < len(RATES) and loss_at(best + direction) < loss_at(best):
            best += direction
    progress("Choosing the regularisation", len(RATES), len(RATES))
    return RATES[best]


def _linear_loss(network: Network, held: Lesson) -> float:
    correction = network.logits(held.features, network.index.find(held.features.keys))
    logits = np.log(held.beliefs) + correction
    return _loss(softmax(np.float32(0.9) * logits, held.prior.edges), held.targets)


def _choose_trust(lesson: Lesson, splits: list[Split], rate: float, progress: Progress) -> Trust:
    starter = isinstance(lesson.prior, Starter)
    foreign = FOREIGN_WITH_STARTER if starter else FOREIGN_WITH_FREQUENCIES
    if not splits:
        return Trust(np.array([0.0, 1.0]), np.transpose([foreign, FAMILIAR]))

    some = splits[0][0].features
    _, wording = wording_of(some, np.zeros(len(some.keys), np.int32))
    least = float(np.quantile(wording, EDGE_QUANTILE / 2))
    parts = []
    for done, (seen, held) in enumerate(splits):
        progress("Calibrating", done, len(splits))
        network = seen.fit(rate, lesson.passes, unreported)
        positions = network.index.find(held.features.keys)
        correction = network.logits(held.features, positions)
        familiarity = familiarity_of(held.features, positions, least)
        parts.append((held.beliefs, correction, familiarity, held.targets))
    beliefs, correction, familiarity, targets = map(np.concatenate, zip(*parts, strict=True))

    edge = min(float(np.quantile(familiarity, EDGE_QUANTILE)), 0.9)
    levels = np.array([FOREIGN_LEVEL * edge - 0.001, edge, 1.0])
    usual = np.tile(FAMILIAR, 2)

    def trust_of(free: NDArray[np.float64]) -> Trust:
        return Trust(levels, np.column_stack([foreign, *free.reshape(2, 3)]), least)

    def penalised(free: NDArray[np.float64]) -> float:
        blended = trust_of(free).blend(beliefs, correction, familiarity, lesson.prior.edges)
        loss = _loss(blended, targets) / len(lesson.prior.schema.classes)
        return float(loss + STIFFNESS * np.sum((free - usual) ** 2) / 2) / len(targets)

    bounds = [(0.0, 1.5), (0.05, 3.0), (0.002, 0.9)] * 2
    best = minimize(penalised, usual, bounds=bounds, options={"eps": 1e-3, "maxiter": 20})
    progress("Calibrating", len(splits), len(splits))
    return trust_of(best.x)


def _loss(probabilities: Floats, targets: Floats) -> float:
    return -float(np.log(probabilities[targets > 0]).sum(dtype=np.float64))
