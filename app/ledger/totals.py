"""Tells totals from lines, by their label, their shape and their arithmetic."""

import re
from collections import defaultdict
from enum import IntEnum
from itertools import compress

import numpy as np

from app.budget.words import words
from app.ledger import terms
from app.ledger.body import Body, Mask, Role, among, rows_of
from app.ledger.sums import digits, sums_above, sums_below

MAY_BE_LABEL = re.compile(r"total|\bsum|gesamt|overall|^all\b|\bcount\b", re.IGNORECASE)
LONGEST_LABEL = 200
BARE = terms.TOTALS | {"grand", "sub", "overall", "report", "page", "all", "for", "of"}
ROW_COUNT = re.compile(r"(?:record|row|line) count\W*", re.IGNORECASE)
COLUMN_SUM = re.compile(r"=\+?(?:SUM\(|SUBTOTAL\(\d+, ?)\$?([A-Z]+)\$?\d+:\$?\1\$?\d", re.I)
# Totals with no mark at all are looked for only in short reports of a few columns.
UNMARKED_ROWS = 20_000


class Label(IntEnum):
    NONE = 0
    LOOSE = 1  # Total Quality Training, All Schools
    GENERAL = 2  # Total Expenditures
    NAMED = 3  # Alder High Total, where Alder High is a group
    BARE = 4  # Grand Total


def mark_totals(body: Body) -> list[int]:
    """Give totals their role. Returns those that stand above their lines, as headings."""
    if not body.figures:
        return []
    labels = _labels(body)
    priced = body.lines & body.has_figures
    plain = priced & (labels == Label.NONE)
    needed = body.usual(plain, 0.9)
    sparse = body.count(needed) < len(needed)
    narrow = len(body.usual(plain, 0.3)) <= 1
    last = np.zeros_like(priced)
    last[rows_of(priced)[-1:]] = True
    certain = (
        (sparse & (labels >= Label.GENERAL))
        | (narrow & (labels >= Label.NAMED))
        | (last & (labels >= (Label.GENERAL if narrow else Label.BARE)))
        | _summing_formulas(body, priced)
    )
    body.roles[certain & body.lines] = Role.TOTAL

    usual = body.usual(plain, 0.55)
    tried = priced & ~certain & ((labels > Label.NONE) | (body.count(usual) < max(len(usual), 1)))
    headings = _mark_sums(body, tried, labels, last | narrow) if tried.any() else []
    # A labelled row in the shape of the totals is one, though its figure is stale.
    shapes = {_shape(body, row) for row in rows_of((body.roles == Role.TOTAL) & sparse)}
    for row in rows_of(body.lines & sparse & (labels > Label.NONE) & priced):
        if _shape(body, row) in shapes:
            body.roles[row] = Role.TOTAL
    if len(body.stack) <= UNMARKED_ROWS and len(body.usual(plain, 0.3)) <= 2:
        headings += _mark_unmarked(body)
    return headings


def group_name(cell: str) -> str:
    """What a total's label and its group's name have in common."""
    found = [word for word in words(cell) if word not in BARE and word not in terms.GROUPS]
    return " ".join([word for word in found if not word.isdigit()] or found)


def _labels(body: Body) -> np.ndarray:
    labels = np.zeros(len(body.stack), np.uint8)
    columns = body.stack.columns
    unpriced = (~body.has_figures).tobytes()
    for name, cells in columns.items():
        # A label may stand in a column of figures, just left of the figure that it names.
        distinct = set(cells)
        if name in body.figures:
            distinct = {cell for cell in distinct if cell[:1].isalpha()}
        found = {
            cell: label for cell in filter(MAY_BE_LABEL.search, distinct) if (label := _label(cell))
        }
        rows = among(cells, found) & body.lines
        # A column that says "Total" on every line is describing them.
        if not rows.any() or rows.sum() > 0.9 * (body.lines & body.has_figures).sum():
            continue
        groups = {part.sheet or "" for part in body.stack.parts}
        for other in body.wording:
            # In the column that describes each line, only a heading names a group.
            is_detail = other == name and body.usual(body.lines, 0.6)[-1:] == [name]
            groups.update(compress(columns[other], unpriced) if is_detail else columns[other])
        names = {group_name(cell) for cell in groups - found.keys()} if len(groups) < 50_000 else ()
        for cell, label in found.items():
            if label < Label.NAMED and "total" in cell.lower() and group_name(cell) in names:
                found[cell] = Label.NAMED
        for row in rows_of(rows):
            labels[row] = max(labels[row], found[cells[row]])
    return labels


def _label(cell: str) -> Label:
    said = words(cell[:LONGEST_LABEL])
    if ROW_COUNT.fullmatch(cell):
        return Label.BARE
    if terms.TOTALS.isdisjoint(said):
        return Label.LOOSE if said[:1] in (["all"], ["overall"]) else Label.NONE
    if BARE.issuperset(said):
        return Label.BARE
    if re.search(
        r"sub[- ]?total|grand total|totals? for\b|[-:,] +totals?\W*$|^\W*totals? ?:", cell, re.I
    ):
        return Label.NAMED
    if all(word in terms.TOTALLED or word.isdigit() for word in said):
        return Label.GENERAL
    return Label.LOOSE


def _summing_formulas(body: Body, priced: Mask) -> Mask:
    found = np.zeros_like(priced)
    if body.stack.parts[0].sheet is not None:
        for name in body.figures:
            cells = body.stack.columns[name]
            found |= among(cells, set(filter(COLUMN_SUM.match, set(cells))))
    return found


def _shape(body: Body, row: int) -> tuple[bool, ...]:
    return tuple(bool(body.stack.columns[name][row]) for name in body.wording)


def _breaks(body: Body) -> Mask:
    """The rows that a group of lines could start on."""
    breaks: Mask = body.after_gaps() | ~(body.lines & body.has_figures)
    return breaks


def _mark_sums(body: Body, tried: Mask, labels: np.ndarray, telling: Mask) -> list[int]:
    """Mark the tried rows that add up, where that is more than chance."""
    lines, breaks = body.lines & body.has_figures, _breaks(body)
    kinds: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for row in rows_of(tried):
        kinds[bool(labels[row]), _shape(body, row)].append(row)

    def is_credible(rows: list[int], found: dict[int, int]) -> bool:
        first = rows[0]
        matched = [row for row in rows if row in found]
        if labels[rows].max() >= Label.NAMED or not (labels[first] or any(_shape(body, first))):
            return True
        sums = [row for row in matched if found[row] > 1]
        nonzero = body.money[:, rows].any(axis=0).sum()
        if not labels[first] and len(matched) < 0.75 * nonzero:
            return False
        return len(sums) > 1 or any(telling[r] or _evidence(body, r) > 3 for r in sums)

    outcomes = []
    for search in (sums_above, sums_below):
        found = search(body.money, lines, tried, breaks)
        credible = np.zeros_like(tried)
        for rows in kinds.values():
            credible[rows] = is_credible(rows, found)
        if (credible != tried).any():
            found = search(body.money, lines, credible, breaks)
        outcomes.append(found)
    above, below = outcomes
    heads = sum(below.values()) > sum(above.values()) and len(below) >= len(above)
    found = below if heads else above
    shapes = {_shape(body, row) for row in found}
    for row in rows_of(tried):
        is_zero = not body.money[:, row].any()
        if (row in found and not (
            found[row] == 1 and labels[row] == Label.LOOSE and _is_full(body, row)
        )) or (is_zero and _shape(body, row) in shapes and not _is_full(body, row)):
            body.roles[row] = Role.TOTAL
    _mark_grand_total(body, tried)
    return [row for row in found if heads and not labels[row]]


def _is_full(body: Body, row: int) -> bool:
    """Whether a row fills every column of wording that the row above it does."""
    return all(
        mine >= its for mine, its in zip(_shape(body, row), _shape(body, row - 1), strict=True)
    )


def _evidence(body: Body, row: int) -> int:
    return max(map(digits, body.money[:, row].tolist()))


def _mark_grand_total(body: Body, tried: Mask) -> None:
    """A grand total may be at the other end of the file from where its subtotals put it."""
    lines = rows_of(body.lines & body.has_figures)
    whole = body.money[:, lines].sum(axis=1)
    for row in {*lines[:1], *lines[-1:]} if len(lines) > 3 else ():
        is_half = np.allclose(2 * body.money[:, row], whole, rtol=0, atol=0.011)
        if tried[row] and is_half and _evidence(body, row) > 2:
            body.roles[row] = Role.TOTAL


def _mark_unmarked(body: Body) -> list[int]:
    """Mark totals that look just like lines, if they account for every line of the file."""
    lines, breaks = body.lines & body.has_figures, _breaks(body)
    rows = rows_of(lines)
    for search, end in ((sums_above, rows[-1:]), (sums_below, rows[:1])):
        found = search(body.money, lines, lines, breaks)
        evidence = sum(_evidence(body, row) + 1 for row, count in found.items() if count > 1)
        if end and end[0] in found and evidence >= 7 and not _has_reversals(body, lines, found):
            body.roles[list(found)] = Role.TOTAL
            return list(found) if search is sums_below else []
    return []


def _has_reversals(body: Body, lines: Mask, found: dict[int, int]) -> bool:
    """An entry that is posted, reversed and posted again equals the sum of those before it."""
    amounts = body.money[0]
    several = [row for row, count in found.items() if count > 1]
    others = lines.copy()
    others[several] = False
    return bool(np.isin(np.abs(amounts[several]), np.abs(amounts[others])).all())
