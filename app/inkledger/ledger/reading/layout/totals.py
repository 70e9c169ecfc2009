"""Tells totals from lines, by their label, their shape and their arithmetic."""

import re
from collections import Counter, defaultdict
from itertools import compress
from math import log2

import numpy as np

from inkledger.ledger.reading.layout.body import Body, Mask, Role, among, rows_of
from inkledger.ledger.reading.layout.sums import (
    MOST,
    Search,
    Sums,
    sums_above,
    sums_below,
    surprise,
)
from inkledger.ledger.reading.layout.total_labels import Label, Labels, total_labels
from inkledger.ledger.reading.layout.unlabelled import (
    counted_in_totals,
    mark_indented,
    mark_outer_column,
    mark_recaps,
    mark_unmarked,
)

COLUMN_SUM = re.compile(r"=\+?(?:SUM\(|SUBTOTAL\(\d+, ?)\$?([A-Z]+)\$?\d+:\$?\1\$?\d", re.I)
# The digits of surprise that it takes to believe in a sum with an odd shape or a loose label.
MARKED_SURPRISE = 2.5
SAMPLED_SHAPES = 2000


def mark_totals(body: Body) -> list[int]:
    """Give totals their role, the surest first. Returns those that head their lines."""
    if not body.figures or not body.priced.any():
        return []
    labels = total_labels(body)
    plain = body.priced & (labels == Label.NONE) & (body.count(body.wording) > 0)
    needed = body.usual(plain, 0.9)
    sparse = body.count(needed) < len(needed)
    last = np.zeros_like(plain)
    last[np.flatnonzero(body.priced)[-1:]] = True

    _mark_evident(body, labels, plain, sparse, last)
    mark_outer_column(body)
    headings = mark_indented(body) if body.stack.indents else []
    usual = body.usual(plain, 0.35)
    tried = body.priced & ((labels > Label.NONE) | (body.count(usual) < max(len(usual), 1)))
    tried &= ~counted_in_totals(body) & ~(plain & _of_commonest_shape(body, plain))
    if tried.any():
        headings += _mark_sums(body, tried, labels, last)
        _mark_grand_total(body, tried)
    _mark_stale(body, body.priced & (labels >= np.where(sparse, Label.LOOSE, Label.NAMED)))
    mark_recaps(body)
    return headings + mark_unmarked(body)


def _mark_evident(body: Body, labels: Labels, plain: Mask, sparse: Mask, last: Mask) -> None:
    """Mark the rows whose label and shape make them totals, whatever they add up to."""
    is_narrow = len(body.usual(plain, 0.3)) <= 1
    closing = last & (labels >= (Label.GENERAL if is_narrow else Label.BARE))
    if closing.any():
        # A last row that is smaller than a line is from a vendor called Total.
        closing &= np.abs(body.money[0]) >= np.abs(body.money[0, plain]).max(initial=0)
    labelled = labels >= np.where(sparse, Label.GENERAL, Label.NAMED if is_narrow else Label.PLAIN)
    body.roles[body.lines & (labelled | closing | _summing_formulas(body))] = Role.TOTAL


def _mark_stale(body: Body, labelled: Mask) -> None:
    """A labelled row in the shape of the totals is one, though its own figure is off."""
    if labelled.any():
        shapes = {body.shape(row) for row in rows_of(body.roles == Role.TOTAL)}
        rows = rows_of(labelled & ~counted_in_totals(body))
        body.roles[[row for row in rows if body.shape(row) in shapes]] = Role.TOTAL


def _summing_formulas(body: Body) -> Mask:
    found = np.zeros(len(body.stack), bool)
    if body.stack.parts[0].sheet is not None:
        for name in body.figures:
            cells = body.stack.columns[name]
            found |= among(cells, set(filter(COLUMN_SUM.match, set(cells))))
    return found


def _of_commonest_shape(body: Body, rows: Mask) -> Mask:
    """The rows that fill all the columns that the greatest number of `rows` fill together."""
    shapes = Counter(body.shape(row) for row in rows_of(rows)[:SAMPLED_SHAPES])
    commonest = max(shapes, key=lambda shape: (shapes[shape], sum(shape)), default=())
    names = list(compress(body.wording, commonest))
    found: Mask = body.count(names) == len(names)
    return found


def _mark_sums(body: Body, tried: Mask, labels: Labels, last: Mask) -> list[int]:
    """Mark the tried rows that add up, where that is more than chance."""
    priced, breaks, surprises = body.priced, body.breaks(), surprise(body.money)
    alike: dict[tuple[bool, tuple[bool, ...]], list[int]] = defaultdict(list)
    for row in rows_of(tried):
        alike[bool(labels[row]), body.shape(row)].append(row)

    known = Counter(body.shape(row) for row in rows_of(body.roles == Role.TOTAL))

    def is_credible(rows: list[int], found: Sums) -> bool:
        labelled = labels[rows].max()
        if labelled >= Label.GENERAL or not (labelled or any(body.shape(rows[0]))):
            return True
        matched = [row for row in rows if row in found]
        if labelled and known[body.shape(rows[0])] > 1:
            return True
        with_money = np.flatnonzero(np.count_nonzero(body.money[:, rows], axis=0))
        if len(matched) < (0.5 if labelled else MOST) * len(with_money):
            return False
        sums = [row for row in matched if found[row] > 1]
        if not labelled and len(matched) >= 3 and len(matched) == len(with_money):
            return True
        # The more lines a sum has, and the more such sums there are, the less it is chance.
        weights = [surprises[row] + log2(found[row] / 2) + last[row] for row in sums]
        return bool(sum(weights) >= MARKED_SURPRISE)

    def credible_sums(search: Search) -> Sums:
        found = search(body.money, priced, tried, breaks)
        credible = np.zeros_like(tried)
        for rows in alike.values():
            credible[rows] = is_credible(rows, found)
        return found if (credible == tried).all() else search(body.money, priced, credible, breaks)

    above, below = credible_sums(sums_above), credible_sums(sums_below)
    heads = sum(below.values()) > sum(above.values()) and len(below) >= len(above)
    found = below if heads else above
    # A line may happen to repeat the amount before it.
    several = sum(count > 1 and labels[row] == Label.LOOSE for row, count in found.items())
    totals = [
        row
        for row, count in found.items()
        if count > 1 or labels[row] != Label.LOOSE or several or not _is_full(body, row)
    ]
    shapes = {body.shape(row) for row in totals} | {(False,) * len(body.wording)}
    zeros = rows_of(tried & ~body.money.any(axis=0))
    zeros = [row for row in zeros if body.shape(row) in shapes]
    totals += [row for row in zeros if labels[row] >= Label.GENERAL or not _is_full(body, row)]
    body.roles[totals] = Role.TOTAL
    return [row for row in totals if heads and not labels[row]]


def _is_full(body: Body, row: int) -> bool:
    """Whether a row has words, in every column where the row above has them."""
    pairs = list(zip(body.shape(row), body.shape(row - 1), strict=True))
    return any(mine for mine, _ in pairs) and all(mine >= above for mine, above in pairs)


def _mark_grand_total(body: Body, tried: Mask) -> None:
    """A grand total may be at the other end of the file from where its subtotals put it."""
    rows = rows_of(body.priced)
    whole = body.money[:, rows].sum(axis=1)
    for row in (rows[0], rows[-1]) if len(rows) > 3 else ():
        is_half = np.allclose(2 * body.money[:, row], whole, rtol=0, atol=0.011)
        if tried[row] and is_half and surprise(body.money)[row] >= MARKED_SURPRISE:
            body.roles[row] = Role.TOTAL
