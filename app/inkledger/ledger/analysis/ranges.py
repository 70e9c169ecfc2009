"""The doubt beside a sum of lines: what may not belong, what might join, and a 90% range.

The lines of one wording are right or wrong together, and different wordings apart. The range
reaches down as far as the errors that would lower the total, with no help from those that would
raise it, and the same upwards: a model that misjudges a class errs one way throughout a ledger.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaincinv

from inkledger.ledger.review.labelled import Classes
from inkledger.ledger.review.wordings import Doubles, Indices

TAIL = 0.05
# How many times too low the model's odds of being wrong may be. Set with
# scripts/bench/review_accuracy.py, so that nine ranges in ten hold the true total.
WRONG_ODDS = 2.5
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
    shape = groups, len(classes.names)
    leaving, joining = np.zeros((2, *shape))
    falls, rises = np.zeros((2, 2, 3, *shape))
    used = np.flatnonzero(np.diff(nets.indptr))
    for part in np.array_split(used, 1 + len(used) // WORDINGS_AT_ONCE):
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
    """The mean and variance of the dollars that move, and the most that can."""
    chance = WRONG_ODDS * chance / (1 + (WRONG_ODDS - 1) * chance)
    variance = sizes.power(2) @ (chance * (1 - chance))
    return np.array([sizes @ chance, variance, sizes @ np.sign(chance)])


def _reach(mean: Doubles, variance: Doubles, most: Doubles) -> Doubles:
    """The upper tail of the gamma curve with these moments. A few large lines make it lopsided."""
    shape = np.maximum(mean**2 / np.maximum(variance, 1e-12), 1e-12)
    return np.asarray(np.minimum(mean * np.interp(np.log(shape), *_tails()), most))


@cache
def _tails() -> tuple[Doubles, Doubles]:
    """For the logarithm of a gamma curve's shape, how many times its mean the tail starts at."""
    shapes = np.geomspace(1e-3, 1e6, 400)
    return np.log(shapes), gammaincinv(shapes, 1 - TAIL) / shapes
