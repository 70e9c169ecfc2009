"""Tells totals from lines, by their label, their shape and their arithmetic."""

import re
from collections import Counter, defaultdict

import numpy as np

from app.ledger.layout.body import Body, Mask, Role, among, rows_of
from app.ledger.layout.sums import Search, Sums, sums_above, sums_below, surprise
from app.ledger.layout.total_labels import Label, Labels, total_labels

COLUMN_SUM = re.compile(r"=\+?(?:SUM\(|SUBTOTAL\(\d+, ?)\$?([A-Z]+)\$?\d+:\$?\1\$?\d", re.I)
RECAP = re.compile(r"\b(?:summary|recap|recapitulation|totals? by)\b", re.IGNORECASE)
# The digits of surprise that it takes to believe in a sum: one with some mark, and those with none.
MARKED_SURPRISE = 2.5
UNMARKED_SURPRISE = 4.5
# The share of the rows of one shape that must add up for that to be the shape of a total.
MOST = 0.75


def mark_totals(body: Body) -> list[int]:
    """Give totals their role. Returns those that stand above their lines, as headings."""
    if not body.figures or not body.priced.any():
        return []
    labels = total_labels(body)
    priced = body.priced
    plain = priced & (labels == Label.NONE) & (body.count(body.wording) > 0)
    needed = body.usual(plain, 0.9)
    sparse = body.count(needed) < len(needed)
    width = len(body.usual(plain, 0.3))
    last = np.zeros_like(priced)
    last[np.flatnonzero(priced)[-1:]] = True
    # A last row that is smaller than a line is from a vendor called Total.
    closing = last & (labels >= (Label.GENERAL if width <= 1 else Label.BARE))
    if closing.any():
        closing &= np.abs(body.money[0]) >= np.abs(body.money[0, plain]).max(initial=0)
    certain = (
        (sparse & (labels >= Label.GENERAL))
        | ((width <= 1) & (labels >= Label.NAMED))
        | closing
        | _summing_formulas(body)
    )
    body.roles[certain & body.lines] = Role.TOTAL

    _mark_outer_column(body)
    headings = _mark_indented(body) if body.stack.indents else []
    usual = body.usual(plain, 0.35)
    tried = body.priced & ((labels > Label.NONE) | (body.count(usual) < max(len(usual), 1)))
    if tried.any():
        headings += _mark_sums(body, tried, labels, last)
        _mark_grand_total(body, tried)
    if (stale := body.priced & sparse & (labels > Label.NONE)).any():
        _mark_stale(body, stale)
    _mark_recaps(body)
    return headings + _mark_unmarked(body)


def _summing_formulas(body: Body) -> Mask:
    found = np.zeros(len(body.stack), bool)
    if body.stack.parts[0].sheet is not None:
        for name in body.figures:
            cells = body.stack.columns[name]
            found |= among(cells, set(filter(COLUMN_SUM.match, set(cells))))
    return found


def _shape(body: Body, row: int) -> tuple[bool, ...]:
    return tuple(bool(body.stack.columns[name][row]) for name in body.wording)


def _breaks(body: Body) -> Mask:
    """The rows that a group of lines could start on."""
    breaks: Mask = body.after_gaps() | ~body.priced
    indents = body.stack.indents
    breaks[[row - 1 for row in indents if row and indents[row] > indents.get(row - 1, 0)]] = True
    return breaks


def _mark_outer_column(body: Body) -> None:
    """Mark wordless rows whose figures stand in columns that no line with words uses."""
    wordless = body.priced & (body.count(body.wording) == 0)
    if wordless.any() and (worded := body.priced & ~wordless).any():
        inner = [name for name in body.figures if body.filled[name][worded].any()]
        body.roles[wordless & (body.count(inner) == 0)] = Role.TOTAL


def _mark_recaps(body: Body) -> None:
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


def _mark_indented(body: Body) -> list[int]:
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
        found = search(body.money, priced, tried, _breaks(body))
        zeros = tried & ~body.money.any(axis=0)
        if len(found) >= MOST * (tried & ~zeros).sum() and max(found.values(), default=0) > 1:
            totals = [*found, *rows_of(zeros)]
            body.roles[totals] = Role.TOTAL
            return totals if search is sums_below else []
    return []


def _mark_sums(body: Body, tried: Mask, labels: Labels, last: Mask) -> list[int]:
    """Mark the tried rows that add up, where that is more than chance."""
    priced, breaks, surprises = body.priced, _breaks(body), surprise(body.money)
    alike: dict[tuple[bool, tuple[bool, ...]], list[int]] = defaultdict(list)
    for row in rows_of(tried):
        alike[bool(labels[row]), _shape(body, row)].append(row)

    known = Counter(_shape(body, row) for row in rows_of(body.roles == Role.TOTAL))

    def is_credible(rows: list[int], found: Sums) -> bool:
        labelled = labels[rows].max()
        if labelled >= Label.GENERAL or not (labelled or any(_shape(body, rows[0]))):
            return True
        matched = [row for row in rows if row in found]
        if labelled and known[_shape(body, rows[0])] > 1:
            return True
        if len(matched) < (0.5 if labelled else MOST) * body.money[:, rows].any(axis=0).sum():
            return False
        sums = [row for row in matched if found[row] > 1]
        # The more lines a sum has, and the more such sums there are, the less it is chance.
        weights = [surprises[row] + min(found[row] - 2, 2) / 2 + last[row] for row in sums]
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
    shapes = {_shape(body, row) for row in totals}
    zeros = rows_of(tried & ~body.money.any(axis=0))
    totals += [row for row in zeros if _shape(body, row) in shapes and not _is_full(body, row)]
    body.roles[totals] = Role.TOTAL
    return [row for row in totals if heads and not labels[row]]


def _mark_stale(body: Body, rows: Mask) -> None:
    """A labelled row in the shape of the totals is one, unless the next total counts it in."""
    totals = body.roles == Role.TOTAL
    shapes = {_shape(body, row) for row in rows_of(totals)}
    sound = sums_above(body.money, body.priced | totals, totals, _breaks(body) & ~totals)
    positions, passed = np.flatnonzero(totals), np.cumsum(body.priced)
    for row in rows_of(rows):
        following = positions[np.searchsorted(positions, row) :][:1].tolist()
        is_counted = any(sound.get(total, 0) > passed[total] - passed[row] for total in following)
        if _shape(body, row) in shapes and not is_counted:
            body.roles[row] = Role.TOTAL


def _is_full(body: Body, row: int) -> bool:
    """Whether a row has words, in every column where the row above has them."""
    pairs = list(zip(_shape(body, row), _shape(body, row - 1), strict=True))
    return any(mine for mine, _ in pairs) and all(mine >= above for mine, above in pairs)


def _mark_grand_total(body: Body, tried: Mask) -> None:
    """A grand total may be at the other end of the file from where its subtotals put it."""
    rows = rows_of(body.priced)
    whole = body.money[:, rows].sum(axis=1)
    for row in (rows[0], rows[-1]) if len(rows) > 3 else ():
        is_half = np.allclose(2 * body.money[:, row], whole, rtol=0, atol=0.011)
        if tried[row] and is_half and surprise(body.money)[row] >= MARKED_SURPRISE:
            body.roles[row] = Role.TOTAL


def _mark_unmarked(body: Body) -> list[int]:
    """Mark totals that look just like lines, if they account for every line of the file."""
    priced = body.priced
    rows = rows_of(priced)
    for search, order in ((sums_above, rows), (sums_below, rows[::-1])):
        amounts = body.money[0, order]
        # Most files are settled at once: no row sums all those before it.
        if not (np.abs(np.cumsum(amounts)[:-1] - amounts[1:]) < 3).any():
            continue
        found = search(body.money, priced, priced, _breaks(body))
        lines = [row for row in order if row not in found]
        # An entry that is posted, reversed and posted again equals the sum of those before it.
        entries = set(np.abs(body.money[0, lines]).tolist())
        sums = [
            r for r, count in found.items() if count > 1 and abs(body.money[0, r]) not in entries
        ]
        weights = surprise(body.money)[sums] + [min(found[row] - 2, 2) / 2 for row in sums]
        if weights.sum() >= UNMARKED_SURPRISE and _cover_all(body, order, found):
            body.roles[list(found)] = Role.TOTAL
            return list(found) if search is sums_below else []
    return []


def _cover_all(body: Body, order: list[int], found: Sums) -> bool:
    """Whether every line with money is in one of the sums."""
    has_money = body.money.any(axis=0)
    owed = 0
    for row in reversed(order):
        if row not in found and not owed and has_money[row]:
            return False
        owed = max(owed, found[row]) if row in found else max(owed - 1, 0)
    return True
