"""Deals rows into folds."""

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.network import Floats


def stratified_folds(targets: Floats, folds: int, seed: int = 0) -> NDArray[np.intp]:
    """Each row's fold. The rarest classes are dealt first, so that each reaches several folds."""
    order = np.random.default_rng(seed).permutation(len(targets))
    members = (targets[order] > 0).T
    fold_of = np.full(len(targets), -1)
    everyone = np.ones(len(targets), bool)
    for in_class in (*members[np.argsort(members.sum(axis=1), kind="stable")], everyone):
        dealt = fold_of >= 0
        held = np.bincount(fold_of[in_class & dealt], minlength=folds)
        emptiest_first = np.lexsort((np.bincount(fold_of[dealt], minlength=folds), held))
        waiting = in_class & ~dealt
        fold_of[waiting] = np.resize(emptiest_first, waiting.sum())
    return fold_of[np.argsort(order)]
