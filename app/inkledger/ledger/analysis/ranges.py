"""The doubt beside a sum of lines: what may not belong, what might join, and a 90% range.

A model that misjudges a class errs one way throughout a ledger. So the range reaches down as far
as the doubtful wordings may lower the total, with no help from those that would raise it, and the
same upwards. Each wording is right or wrong whole.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from inkledger.ledger.review.duplicates import Doubles, Indices
from inkledger.ledger.review.labelled import Classes

# The model's chances may themselves be wrong, most of all where they are smallest. So a range
# reaches further, by this much of each wording's dollars times the cube root of its chance. Set
# with scripts/bench/review_accuracy.py, so that nine ranges in ten hold the true total.
MARGIN = 0.25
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
    nets = csr_array((dollars, (wording, group)), shape=(len(classes.of_wording), groups))
    width = len(classes.names)
    # By figure, group, debit or credit, leaving or joining, and class.
    sums = np.zeros((4, groups, 2, 2, width))
    step = FIGURES_AT_ONCE // width
    for start in range(0, len(classes.of_wording), step):
        some = slice(start, start + step)
        is_in = classes.of_wording[some, None] == np.arange(width)
        wrong = np.abs(is_in - classes.probabilities[some].astype(np.float32)).clip(max=1)
        moves = np.hstack([wrong * is_in, wrong * ~is_in])
        net = nets[some].tocoo()
        places = 2 * net.col + (net.data < 0), net.row
        sizes = csr_array((np.abs(net.data), places), shape=(2 * groups, len(moves)))
        mean, variance = sizes @ moves, sizes.power(2) @ (moves * (1 - moves))
        margin, most = MARGIN * (sizes @ np.cbrt(moves)), sizes @ np.sign(moves)
        sums += np.reshape([mean, variance, margin, most], sums.shape)
    (debits_out, debits_in), (credits_out, credits_in) = np.moveaxis(sums, (2, 3), (0, 1))
    may_leave, may_join = sums[0].sum(axis=1).swapaxes(0, 1)
    below, above = (
        # A curve for both moves together could pass what the two reach apart.
        np.minimum(_reach(*(one + other)), _reach(*one) + _reach(*other))
        for one, other in ((debits_out, credits_in), (debits_in, credits_out))
    )
    return Doubt(may_leave, may_join, below, above)


def _reach(mean: Doubles, variance: Doubles, margin: Doubles, most: Doubles) -> Doubles:
    # Where the top 5% of a gamma curve starts, by Wilson and Hilferty's rule.
    spread = np.sqrt(variance) / np.maximum(3 * mean, 1e-12)
    tail = mean * np.maximum(1 + TOP_TWENTIETH * spread - spread**2, 0) ** 3
    return np.asarray(np.minimum(tail + margin, most))
