"""Money that a file lists twice: a summary beside its detail, or a district beside its schools.

Arithmetic finds it. Where a label bears that out, the repeat is left out; where none does, the
same arithmetic is a reason to ask.
"""

import re
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from inkledger.ledger.distinct import Distinct, Ints, Mask
from inkledger.ledger.reading.rows.totals import rounding
from inkledger.ledger.reading.vocabulary import SUMMARY

MOST_VIEWS = 4
_WHOLE_GROUP = (
    r"(?i)\b(?:totals?|all|combined|consolidated)\b|(?:district|system|state).?(?:wide)?$"
)
_AGAIN = rf"{SUMMARY}|\b(?:grand|report|overall|at a glance|overview)\b|(?:^|[s ]|budget )by \w+"


def are_equal(one: int, other: int, lines: int) -> bool:
    return bool(one) and abs(one - other) <= rounding(one, other, lines)


def equal_stretches(cents: Ints) -> list[Ints]:
    """The rows of each stretch, if those that have an amount fall into a few of equal sum."""
    rows = np.flatnonzero(cents)
    added = np.cumsum(cents[rows])
    if not len(rows) or added[-1] <= 0:
        return []
    highest = np.maximum.accumulate(added)

    def cut_at(target: int) -> int:
        after = int(np.searchsorted(highest, target))
        return after + 1 - bool(after and target - added[after - 1] < added[after] - target)

    for count in range(2, MOST_VIEWS + 1):
        cuts = [0, *(cut_at(added[-1] * n // count) for n in range(1, count)), len(rows)]
        stretches = [rows[start:stop] for start, stop in pairwise(cuts)]
        first, *others = (int(cents[stretch].sum()) for stretch in stretches)
        if all(are_equal(first, other, len(rows)) for other in others):
            return stretches
    return []


def halves(sums: Ints, cents: Ints) -> list[int]:
    """Which of some groups' sums are as much as all the other rows."""
    whole, lines = int(cents.sum()), int(np.count_nonzero(cents))
    near = np.flatnonzero(abs(whole - 2 * sums) <= whole // 1000).tolist()
    return [value for value in near if are_equal(sums[value], whole - sums[value], lines)]


def listed_again(cents: Ints, labels: Mapping[int, str]) -> Ints:
    """The rows of summaries and of second views, such as `By object` after `By function`.

    `labels` are the headings and the totals' labels, by their rows.
    """
    said = sorted(row for row, text in labels.items() if re.search(_AGAIN, text))
    stretches = equal_stretches(cents) if said else []
    ends = [-1, *(rows[-1] for rows in stretches)]
    tops = [
        next((row for row in said if end < row < rows[0]), None)
        for end, rows in zip(ends, stretches, strict=False)
    ]
    # The stretch that is kept is the one with no such label, or else the longest.
    order = sorted(range(len(tops)), key=lambda n: (tops[n] is not None, -len(stretches[n])))
    if not order or any(tops[n] is None for n in order[1:]):
        return np.zeros(0, np.int64)
    return np.concatenate([np.arange(tops[n] or 0, stretches[n][-1] + 1) for n in order[1:]])


def whole_group(groups: Distinct, cents: Ints) -> Mask | None:
    """The rows of a group such as `All schools`, if they repeat all the others."""
    named = groups.saying(_WHOLE_GROUP)
    for value in halves(groups.sums(cents), cents) if named.any() else ():
        rows: Mask = named & (groups.of_row == value)
        if 1 < np.count_nonzero(cents[rows]) < np.count_nonzero(cents) / 2:
            return rows
    return None
