"""How far to believe what was learnt from a user's rows, given how much a line resembles them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import Counts, FeatureType
from inkledger.budget.model.network import Floats, by_type, softmax
from inkledger.budget.model.operating import OperatingRule

# Districts share their words. They differ in their phrases, and in where they put them.
TELLING = by_type(
    {FeatureType.WORD_IN_FIELD: 1.0, FeatureType.PHRASE: 1.0, FeatureType.PHRASE_PAIR: 1.0}
)


class Weights(NamedTuple):
    prior: float  # Of the prior's logits.
    habit: (
        float  # Of the mean correction, which is mostly the training districts' way of labelling.
    )
    particular: float  # Of the rest of the correction, which the line's own words bring.
    doubt: float  # The share of the probability that is left to the prior alone.


class Evidence(NamedTuple):
    """What there is to go on. The first three have shape (rows, columns), or broadcast to it."""

    prior: Floats
    habit: Floats
    correction: Floats
    familiarity: Floats


@dataclass(frozen=True)
class Trust:
    """`Weights` at a few levels of familiarity, interpolated between them."""

    levels: NDArray[np.float64]
    weights: NDArray[np.float64]  # (levels, 4)
    # A line with less wording than this is unlike the training rows, even if all of it is known.
    least_wording: float = 0.0

    def blend(
        self, evidence: Evidence, operating: OperatingRule, edges: NDArray[np.int64]
    ) -> Floats:
        prior, habit, correction, familiarity = evidence
        at_rows = [np.interp(familiarity, self.levels, weight) for weight in self.weights.T]
        of = Weights(*np.array(at_rows, np.float32)[:, :, None])
        logits = of.prior * operating.logits_if_operating(prior)
        logits += (of.habit - of.particular) * habit
        logits += of.particular * correction
        corrected = operating.apply(softmax(logits, edges))
        return np.asarray(corrected + of.doubt * (prior - corrected))


def wording_of(counts: Counts | Floats) -> Floats:
    """How many telling features each row has."""
    return np.asarray(counts @ TELLING, np.float32)
