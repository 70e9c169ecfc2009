"""Finds totals that no word gives away, by where they stand and by what they add up to."""

import re
from math import log2

import numpy as np

from inkledger.ledger.reading.layout.body import Body, Mask, Role, rows_of
from inkledger.ledger.reading.layout.sums import (
    MOST,
    Search,
    Sums,
    sums_above,
    sums_below,
    surprise,
)

RECAP = re.compile(r"\b(?:summary|recap|recapitulation|totals? by)\b", re.IGNORECASE)
# The digits of surprise that it takes to believe in sums that look just like lines.
UNMARKED_SURPRISE = 4.5


def counted_in_totals(body: Body) -> Mask:
    """The lines that a known total adds up, and which therefore are no totals themselves."""
    totals = body.roles == Role.TOTAL
    counted = np.zeros(len(totals), bool)
    if totals.any():
        lines = np.flatnonzero(body.priced & body.money.any(axis=0))
        found = sums_above(body.money, body.priced | totals, totals, body.breaks() & ~totals)
        done = 0
        for stop, count in zip(np.searchsorted(lines, list(found)), found.values(), strict=True):
            # The one row over a total may be the subtotal of its only group.
            if count > 1 or stop - done == 1:
                counted[lines[max(stop - count, done) : stop]] = True
            done = stop
    return counted


def mark_outer_column(body: Body) -> None:
    """Mark wordless rows whose figures stand in columns that no line with words uses."""
    wordless = body.priced & (body.count(body.wording) == 0)
    if wordless.any() and (worded := body.priced & ~wordless).any():
        inner = [name for name in body.figures if body.filled[name][worded].any()]
        body.roles[wordless & (body.count(inner) == 0)] = Role.TOTAL


def mark_recaps(body: Body) -> None:
    """Mark the rows under a heading such as `Summary by fund`, which list the money again."""
    few = (body.count(body.stack.columns) <= 2) & ~body.has_figures & (body.roles != Role.BLANK)
    starts = [row for row in rows_of(few) if RECAP.search(" ".join(body.stack.filled_cells(row)))]
    starts = [row for row in starts if body.roles[row] != Role.TITLE]
    if not starts or len(starts) > 10:
        return
    amounts = body.money[0] * body.priced
    once = amounts.sum() / (len(starts) + 1)
    for start in starts:
        ends = np.flatnonzero(np.abs(np.cumsum(amounts[start:]) - once) < 0.011)
        if once and len(ends):
            block = slice(start, start + ends[0] + 1)
            body.roles[block][body.lines[block]] = Role.TOTAL


def mark_indented(body: Body) -> list[int]:
    """Mark the rows that are set in or out from the lines that they sum."""
    priced = body.priced
    rows = rows_of(priced)
    indents = np.array([body.stack.indents.get(row, 0) for row in rows], int)
    ways: list[tuple[Search, Mask]] = [
        (sums_below, indents[:-1] < indents[1:]),
        (sums_above, indents[1:] < indents[:-1]),
        (sums_above, indents[1:] > indents[:-1]),
    ]
    for search, stands_out in ways:
        tried = np.zeros_like(priced)
        tried[rows[:-1] if search is sums_below else rows[1:]] = stands_out
        found = search(body.money, priced, tried, body.breaks())
        zeros = tried & ~body.money.any(axis=0)
        if len(found) >= MOST * (tried & ~zeros).sum() and max(found.values(), default=0) > 1:
            totals = [*found, *rows_of(zeros)]
            body.roles[totals] = Role.TOTAL
            return totals if search is sums_below else []
    return []


def mark_unmarked(body: Body) -> list[int]:
    """Mark totals that look just like lines, if they account for every line of the file."""
    priced = body.priced
    rows = rows_of(priced)
    for search, order in ((sums_above, rows), (sums_below, rows[::-1])):
        amounts = body.money[0, order]
        # Most files are settled at once: no row sums all those before it.
        if not (np.abs(np.cumsum(amounts)[:-1] - amounts[1:]) < 3).any():
            continue
        found = search(body.money, priced, priced & ~counted_in_totals(body), body.breaks())
        lines = [row for row in order if row not in found]
        # An entry that is posted, reversed and posted again equals the sum of those before it.
        entries = set(np.abs(body.money[0, lines]).tolist())
        sums = [
            r for r, count in found.items() if count > 1 and abs(body.money[0, r]) not in entries
        ]
        weights = surprise(body.money)[sums] + [log2(found[row] / 2) for row in sums]
        if weights.sum() >= UNMARKED_SURPRISE and _cover_all(body, order, found):
            body.roles[list(found)] = Role.TOTAL
            return list(found) if search is sums_below else []
    return []


def _cover_all(body: Body, order: list[int], found: Sums) -> bool:
    """Whether every line with money is in one of the sums."""
    has_money = np.count_nonzero(body.money, axis=0)
    owed = 0
    for row in reversed(order):
        if not has_money[row]:
            continue
        if row not in found and not owed:
            return False
        owed = max(owed, found[row]) if row in found else max(owed - 1, 0)
    return True
