"""Train a digit model and describe it for the store."""

import hashlib

import numpy as np

from inkledger.digits.estimators import ClassicClassifier, DigitClassifier
from inkledger.digits.training.datasets import Dataset
from inkledger.digits.training.evaluation import evaluate
from inkledger.digits.training.tuning import cross_validate
from inkledger.images.labels import refuse
from inkledger.progress import Progress, silent
from inkledger.store.trained import Trained, TrainingData

BUILT_IN_DIGITS = "MNIST and UCI optical digits from installed packages, and generated digits"


def train(
    estimator: DigitClassifier,
    digits: Dataset | None,
    test: Dataset | None = None,
    progress: Progress = silent,
) -> Trained:
    """With no `digits`, the default recipe trains on the built-in ones."""
    digits = digits or Dataset("", [], [], np.empty(0, np.int64))
    named = zip(digits.names, digits.inks, strict=True)
    blanks = [name for name, ink in named if not ink.pixels.any()]
    refuse([f"{name} is blank, so it cannot teach a digit. Remove it." for name in blanks])
    estimator.fit_inks(digits.inks, digits.labels, progress)

    scores = dict(estimator.scores_)
    if isinstance(estimator, ClassicClassifier):
        for errors in cross_validate(digits, [estimator.k]).values():
            scores["cross_validated_accuracy"] = 1 - errors / len(digits.labels)
    if test:
        tested = evaluate(estimator.predictor_, test)
        scores["test_digits"] = len(test.labels)
        scores["test_errors"] = tested.wrong
        scores["test_accuracy"] = tested.accuracy
    stored = estimator.predictor_
    sources = [digits.source, "" if stored.own.all() else BUILT_IN_DIGITS]
    fingerprint = hashlib.sha256(stored.tiles.tobytes() + stored.labels.tobytes()).hexdigest()
    data = TrainingData("; ".join(filter(None, sources)), len(stored.tiles), fingerprint)
    return Trained(estimator.recipe, estimator.get_params(), estimator.state_, data, scores)
