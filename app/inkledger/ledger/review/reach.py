"""Keeps answers from overruling the model on far more dollars than they speak for."""

import numpy as np
from numpy.typing import NDArray

from inkledger.ledger.review.answers import NONE
from inkledger.ledger.review.duplicates import Doubles, Indices

# One corrected wording may draw this many times its dollars into its class. Each further one that
# agrees adds as much to the multiple, since agreement is what shows a rule.
REACH = 2


def overreached(
    before: NDArray[np.int16],
    after: NDArray[np.int16],
    sureness: NDArray[np.float16],
    sizes: Doubles,
    answered: Indices,
    lessons: NDArray[np.int16],
) -> NDArray[np.bool_]:
    """Where a wording's move to an answered class does not fit. The surest moves come first.

    The first three and the result are (wordings, labels). `before` is NONE where there was nothing
    to overrule. `lessons` has the classes of the `answered` wordings.
    """
    is_moved = (before != after) & (before != NONE)
    is_moved[answered] = False
    # Accepting a guess says nothing against the model's other guesses.
    is_correction = (lessons != NONE) & (lessons != before[answered])
    is_over: NDArray[np.bool_] = is_moved & ~is_correction.any()
    for label, taught in enumerate(lessons.T):
        for index in np.unique(taught[taught != NONE]):
            agrees, corrects = taught == index, (taught == index) & is_correction[:, label]
            # The later labels follow a district's habits. Once a correction has shown one,
            # accepted guesses bear it out.
            teachers = answered[agrees if label and corrects.any() else corrects]
            room = REACH * len(teachers) * sizes[teachers].sum()
            moved = np.flatnonzero(is_moved[:, label] & (after[:, label] == index))
            moved = moved[np.argsort(-sureness[moved, label], kind="stable")]
            # One that is too large by itself takes no room from the rest.
            fits = sizes[moved] <= room
            is_over[moved, label] = ~fits | (np.cumsum(sizes[moved] * fits) > room)
    return is_over
