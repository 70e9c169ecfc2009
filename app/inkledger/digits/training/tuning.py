"""Cross-validate the classic recipe."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkledger.digits.estimators import ClassicClassifier
from inkledger.digits.inks import CHUNK, Ink
from inkledger.digits.model.classic import as_bitmaps, vote
from inkledger.digits.training.datasets import Dataset
from inkledger.errors import InputError

FOLDS = 5
KS = (1, 2, 3, 4, 5, 7, 9, 11, 15)


class Candidate(NamedTuple):
    errors: int
    k: int


def cross_validate(digits: Dataset, ks: Sequence[int]) -> list[Candidate]:
    """The errors of each k that the data is large enough for.

    The metric needs no trial: on black and white pixels, both rank neighbours alike.
    """
    count = len(digits.labels)
    shuffled = np.random.default_rng(0).permutation(count)
    # Dealt out digit by digit, so that each fold has its share of each.
    dealt = shuffled[np.argsort(digits.labels[shuffled], kind="stable")]
    folds = [dealt[start::FOLDS] for start in range(FOLDS)]
    ks = [k for k in ks if k <= count - len(folds[0])]
    if count < FOLDS or not ks:
        raise InputError(f"{digits.source} has too few digits ({count}) to cross-validate.")

    bitmaps = np.concatenate([as_bitmaps(ink.pixels[None]) for ink in digits.inks]).astype(
        np.float32
    )
    near = np.empty((count, max(ks)), np.int64)
    for fold in folds:
        rest = np.setdiff1d(dealt, fold)
        fitted = ClassicClassifier(1).fit_inks(list(map(Ink, bitmaps[rest])), digits.labels[rest])
        for rows in np.array_split(fold, len(fold) // CHUNK + 1):
            places, _ = fitted.predictor_.nearest(bitmaps[rows], max(ks))
            near[rows] = digits.labels[rest[places]]
    return [
        Candidate(int(np.sum(vote(near[:, :k]).argmax(axis=1) != digits.labels)), k) for k in ks
    ]
