"""The doubt beside a sum of lines: what may not belong, what might join, and a 90% range.

The lines of one wording are right or wrong together. Different wordings err apart, except as far
as the model misjudges a class throughout a ledger, which answers put right.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaincinv

from inkledger.ledger.review.labelled import Classes
from inkledger.ledger.review.wordings import Doubles, Indices

TAIL = 0.05
# Set with scripts/bench/review_accuracy.py, so that nine ranges in ten hold the true total.
WRONG_ODDS = 1.0
SHARED_ERROR = 0.5
WORDINGS_AT_ONCE = 20_000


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
    nets.sum_duplicates()
    shape = groups, len(classes.names)
    # For the moves down and the moves up: their mean, their variance, and the most that they can be.
    moments = np.zeros((2, 3, *shape))
    leaving, joining = np.zeros(shape), np.zeros(shape)
    for start in range(0, nets.shape[0], WORDINGS_AT_ONCE):
        part = slice(start, start + WORDINGS_AT_ONCE)
        is_in = classes.of_wording[part, None] == np.arange(shape[1])
        wrong = np.abs(is_in - classes.probabilities[part].astype(np.float64)).clip(0, 1)
        for side, is_counted, expected in ((0, is_in, leaving), (1, ~is_in, joining)):
            chance = wrong * is_counted
            # A credit that leaves a class raises its total.
            for turned, sizes in enumerate((nets[part].maximum(0).T, (-nets[part]).maximum(0).T)):
                expected += sizes @ chance
                moments[side ^ turned] += _moments(sizes, chance)
    below, above = (_reach(*side) for side in moments)
    return Doubt(leaving, joining, below, above)


def _moments(sizes: csr_array, chance: Doubles) -> Doubles:
    chance = WRONG_ODDS * chance / (1 + (WRONG_ODDS - 1) * chance)
    return np.array(
        [sizes @ chance, sizes.power(2) @ (chance * (1 - chance)), sizes @ (chance > 0)]
    )


def _reach(mean: Doubles, variance: Doubles, most: Doubles) -> Doubles:
    """The upper tail of the gamma curve with these moments. A few large lines make it lopsided."""
    variance = variance + (SHARED_ERROR * mean) ** 2
    shape = np.maximum(mean**2 / np.maximum(variance, 1e-12), 1e-12)
    return np.asarray(np.minimum(mean * np.interp(np.log(shape), *_tails()), most))


@cache
def _tails() -> tuple[Doubles, Doubles]:
    """For the logarithm of a gamma curve's shape, how many times its mean the tail starts at."""
    shapes = np.geomspace(1e-3, 1e4, 400)
    return np.log(shapes), gammaincinv(shapes, 1 - TAIL) / shapes
