"""How far to believe what was learnt from a user's rows, given how much a line resembles them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.budget.features import Features, Kind
from app.budget.network import Floats, by_kind, softmax, squared_lengths

# Districts share their words. They differ in their phrases, and in where they put them.
TELLING = by_kind({Kind.WORD_IN_FIELD: 1.0, Kind.PHRASE: 1.0, Kind.PHRASE_PAIR: 1.0})


@dataclass(frozen=True)
class Trust:
    """Three weights, given at a few levels of familiarity and interpolated between them."""

    levels: NDArray[np.float64]
    # Shape (3, levels): the prior's logits, the correction, and the share left to the prior alone.
    weights: NDArray[np.float64]
    # A line with less wording than this is unlike the training rows, even if all of it is known.
    least_wording: float = 0.0

    def blend(
        self, prior: Floats, correction: Floats, familiarity: Floats, edges: NDArray[np.int64]
    ) -> Floats:
        at_rows = [np.interp(familiarity, self.levels, weight) for weight in self.weights]
        of_prior, of_correction, left = np.array(at_rows, np.float32)[:, :, None]
        corrected = softmax(of_prior * np.log(prior) + of_correction * correction, edges)
        return np.asarray(corrected + left * (prior - corrected))


def wording_of(features: Features, positions: NDArray[np.int32]) -> tuple[Floats, Floats]:
    """How much of each row's telling wording is known, and how much there is."""
    return squared_lengths(features.starts, features.keys, positions, TELLING)


def familiarity_of(features: Features, positions: NDArray[np.int32], least: float) -> Floats:
    known, whole = wording_of(features, positions)
    return known / np.maximum(whole, least)
