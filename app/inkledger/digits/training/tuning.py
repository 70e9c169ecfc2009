"""Cross-validate the classic recipe."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkledger.digits.estimators import ClassicClassifier
from inkledger.digits.model.classic import as_bitmaps, vote
from inkledger.digits.training.datasets import Dataset
from inkledger.errors import InputError
from inkledger.images.inputs import CHUNK

FOLDS = 5
KS = (1, 2, 3, 4, 5, 7, 9, 11, 15)


class Candidate(NamedTuple):
    errors: int
    k: int
    metric: str


def cross_validate(digits: Dataset, ks: Sequence[int], metrics: Sequence[str]) -> list[Candidate]:
    """The errors of each k that the data is large enough for, under each metric."""
    count = len(digits.labels)
    shuffled = np.random.default_rng(0).permutation(count)
    # Dealt out digit by digit, so that each fold has its share of each.
    dealt = shuffled[np.argsort(digits.labels[shuffled], kind="stable")]
    folds = [dealt[start::FOLDS] for start in range(FOLDS)]
    ks = [k for k in ks if k <= count - len(folds[0])]
    if count < FOLDS or not ks:
        raise InputError(f"{digits.source} has too few digits ({count}) to cross-validate.")

    bitmaps = np.concatenate([as_bitmaps(ink[None]) for ink in digits.inks]).astype(np.float32)
    trials = []
    for metric in metrics:
        near = np.empty((count, max(ks)), np.int64)
        for fold in folds:
            rest = np.setdiff1d(dealt, fold)
            fitted = ClassicClassifier(1, metric).fit_inks(list(bitmaps[rest]), digits.labels[rest])
            for rows in np.array_split(fold, len(fold) // CHUNK + 1):
                places, _ = fitted.predictor_.nearest(bitmaps[rows], max(ks))
                near[rows] = digits.labels[rest[places]]
        for k in ks:
            errors = np.sum(vote(near[:, :k]).argmax(axis=1) != digits.labels)
            trials.append(Candidate(int(errors), k, metric))
    return trials
