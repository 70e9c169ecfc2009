"""The doubt beside a sum of lines: what may not belong, what might join, and a 90% range.

A model that misjudges a class errs one way throughout a ledger. So the range reaches down as far
as the doubtful wordings may lower the total, with no help from those that would raise it, and the
same upwards. Each wording is right or wrong whole.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from inkledger.ledger.review.distinct import Doubles, Indices
from inkledger.ledger.review.labelled import Classes

# The model's odds count to this power, since it is wrong more often than it says where it is
# surest. Set with scripts/bench/review_accuracy.py, so that nine ranges in ten hold the true total.
CAUTION = 0.7
TOP_TWENTIETH = 1.645  # Of a normal curve, in standard deviations.
FIGURES_AT_ONCE = 200_000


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
    nets = csr_array((dollars, (wording, group)), shape=(len(classes.of_wording), groups)).tocoo()
    width = len(classes.names)
    # By group, debit or credit, figure, leaving or joining, and class.
    sums = np.zeros((groups, 2, 4, 2, width))
    step = FIGURES_AT_ONCE // width
    for start in range(0, len(classes.of_wording), step):
        some = slice(start, start + step)
        at = slice(*np.searchsorted(nets.row, [start, start + step]))
        rows, wordings, sizes = nets.col[at], nets.row[at] - start, nets.data[at]
        is_in = classes.of_wording[some, None] == np.arange(width)
        wrong = np.abs(is_in - classes.probabilities[some].astype(np.float32)).clip(max=1)
        odds = wrong**CAUTION
        moves = odds / (odds + (1 - wrong) ** CAUTION)
        sides = np.stack([is_in, ~is_in], axis=1)
        places = 2 * rows + (sizes < 0), wordings
        weights = csr_array((np.abs(sizes), places), shape=(2 * groups, len(wrong)))
        for figure, (weight, chance) in enumerate(
            [
                (weights, wrong),
                (weights, moves),
                (weights.power(2), moves * (1 - moves)),
                (weights, wrong > 0),
            ]
        ):
            found = weight @ (chance[:, None] * sides).reshape(len(wrong), -1)
            sums[:, :, figure] += found.reshape(groups, 2, 2, width)
    (debits_leaving, debits_joining), (credits_leaving, credits_joining) = sums.transpose(
        1, 3, 2, 0, 4
    )
    return Doubt(
        may_leave=debits_leaving[0] + credits_leaving[0],
        may_join=debits_joining[0] + credits_joining[0],
        below=_reach(debits_leaving[1:], credits_joining[1:]),
        above=_reach(debits_joining[1:], credits_leaving[1:]),
    )


def _reach(debits: Doubles, credits: Doubles) -> Doubles:
    # A curve for both moves together could pass what the two reach apart.
    return np.minimum(_tail(*(debits + credits)), _tail(*debits) + _tail(*credits))


def _tail(mean: Doubles, variance: Doubles, most: Doubles) -> Doubles:
    """Where the top 5% of a gamma curve starts, by Wilson and Hilferty's rule."""
    spread = np.sqrt(variance) / np.maximum(3 * mean, 1e-12)
    times = np.maximum(1 + TOP_TWENTIETH * spread - spread**2, 1) ** 3
    return np.asarray(np.minimum(times * mean, most))
