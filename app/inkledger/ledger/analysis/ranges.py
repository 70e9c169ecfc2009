"""The doubt beside a sum of lines: what may not belong, what might join, and a 90% range.

A model that misjudges a class errs one way throughout a ledger. So the range reaches down by a
multiple of the doubtful dollars that would lower the total, with no help from those that would
raise it, and the same upwards. It reaches further for large wordings, each right or wrong whole.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from inkledger.ledger.review.labelled import Classes
from inkledger.ledger.review.wordings import Doubles, Indices

# For a gamma curve of shape 2**key, how many times its mean the top 5% starts at. Importing
# scipy.special for this would take longer than a whole comparison's ranges.
TAILS = {
    -8: 0.0, -7: 0.1, -6.5: 0.5, -6: 1.4, -5.5: 2.69, -5: 4.02, -4.5: 5.05,
    -4: 5.65, -3.5: 5.83, -3: 5.68, -2: 4.84, -1: 3.84, 0: 3.0, 1: 2.37,
    2: 1.94, 3: 1.64, 4: 1.44, 6: 1.21, 8: 1.1, 12: 1.03, 20: 1.0,
}  # fmt: skip
# Set with scripts/bench/review_accuracy.py, so that nine ranges in ten hold the true total.
SHARED_ERROR = 2.5
# A large wording's odds of being wrong are WRONG_ODDS times the model's, to this power: the model
# keeps a little doubt even about a classroom teacher's salary.
WRONG_ODDS, SHARPNESS = 2.0, 1.5
FIGURES_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Doubt:
    """Dollars, none negative, each of shape (groups, classes)."""

    may_leave: Doubles  # Each counted line, times the chance that it does not belong.
    may_join: Doubles  # Each other line, times the chance that it does.
    below: Doubles  # How far the 90% range reaches under the sum of the class's lines,
    above: Doubles  # and over it.


def doubt(
    classes: Classes, wording: Indices, group: Indices, dollars: Doubles, groups: int
) -> Doubt:
    """Each item of the arrays is some dollars of one wording in one group.

    For a difference, give one group, with the other side's dollars negative: what both sides
    share then cancels out.
    """
    nets = csr_array((dollars, (wording, group)), shape=(len(classes.of_wording), groups))
    shape = groups, len(classes.names)
    leaving, joining = np.zeros((2, *shape))
    falls, rises = np.zeros((2, 2, 4, *shape))
    used = np.flatnonzero(np.diff(nets.indptr))
    for part in np.array_split(used, 1 + len(used) * shape[1] // FIGURES_AT_ONCE):
        is_in = classes.of_wording[part, None] == np.arange(shape[1])
        wrong = np.abs(is_in - classes.probabilities[part].astype(np.float64)).clip(max=1)
        leaves, joins = wrong * is_in, wrong * ~is_in
        debits, credits = nets[part].maximum(0).T, (-nets[part]).maximum(0).T
        leaving += (debits + credits) @ leaves
        joining += (debits + credits) @ joins
        falls += [_moments(debits, leaves), _moments(credits, joins)]
        rises += [_moments(debits, joins), _moments(credits, leaves)]
    # A curve for both moves together could pass what the two reach apart.
    below, above = (
        np.minimum(_reach(*(one + other)), _reach(*one) + _reach(*other))
        for one, other in (falls, rises)
    )
    return Doubt(leaving, joining, below, above)


def _moments(sizes: csr_array, chance: Doubles) -> Doubles:
    """The doubtful dollars, the mean and variance of those that move, and the most that can."""
    if not sizes.nnz:
        return np.zeros((4, sizes.shape[0], chance.shape[1]))
    odds = WRONG_ODDS * chance**SHARPNESS
    sharp = odds / (odds + (1 - chance) ** SHARPNESS)
    variance = sizes.power(2) @ (sharp * (1 - sharp))
    return np.array([sizes @ chance, sizes @ sharp, variance, sizes @ np.sign(chance)])


def _reach(doubtful: Doubles, mean: Doubles, variance: Doubles, most: Doubles) -> Doubles:
    # The upper tail of the gamma curve with these moments. A few large lines make it lopsided.
    shape = np.maximum(mean**2 / np.maximum(variance, 1e-12), 1e-12)
    tail = mean * np.interp(np.log2(shape), list(TAILS), list(TAILS.values()))
    return np.asarray(np.minimum(SHARED_ERROR * doubtful + tail, most))
