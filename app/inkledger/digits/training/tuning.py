"""Cross-validate the classic recipe."""

from collections.abc import Sequence

import numpy as np

from inkledger.digits.model.classic import ClassicPredictor, classic_state, vote
from inkledger.digits.reading import CHUNK
from inkledger.digits.training.datasets import Dataset

FOLDS = 5
KS = (1, 2, 3, 4, 5, 7, 9, 11, 15)


def cross_validate(digits: Dataset, ks: Sequence[int]) -> dict[int, int]:
    """The errors of each k that the data is large enough for.

    The metric needs no trial: on black and white pixels, both rank neighbours alike.
    """
    labels, count = digits.labels, len(digits.labels)
    shuffled = np.random.default_rng(0).permutation(count)
    # Dealt out digit by digit, so that each fold has its share of each.
    dealt = shuffled[np.argsort(labels[shuffled], kind="stable")]
    folds = [dealt[start::FOLDS] for start in range(FOLDS)]
    ks = [k for k in ks if k <= count - len(folds[0])]
    if count < FOLDS or not ks:
        return {}

    state = classic_state([ink.pixels for ink in digits.inks], labels, max(ks), "euclidean")
    near = np.empty((count, max(ks)), np.int64)
    for fold in folds:
        rest = np.setdiff1d(dealt, fold)
        fitted = ClassicPredictor(state | {"labels": labels[rest], "tiles": state["tiles"][rest]})
        for rows in np.array_split(fold, len(fold) // CHUNK + 1):
            near[rows] = fitted.labels[fitted.nearest(state["tiles"][rows], max(ks))[0]]
    return {k: int(np.sum(vote(near[:, :k]).argmax(axis=1) != labels)) for k in ks}
