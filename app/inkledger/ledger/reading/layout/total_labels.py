"""How plainly each row's words say that it is a total."""

import re
from enum import IntEnum
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from inkledger.ledger.reading.layout.body import Body, Mask, among, rows_of
from inkledger.tables import terms
from inkledger.text import words

Labels = NDArray[np.uint8]

OTHER_STARTS = (
    *("all ", "overall", "sum", "gesamt"),
    *("record ", "row ", "line ", "number of ", "gross ", "net ", "excess "),
)
SET_OFF = re.compile(
    r"sub[- ]?total|^grand |totals\W*$|totals? for\b|[-:,] +totals?\W*$|^\W*totals? ?[-:]",
    re.IGNORECASE,
)
# Figures that are worked out from totals, and so are not spending either.
DERIVED = re.compile(
    r"(?:record|row|line) count\W*|number of (?:accounts|records|rows|lines)\W*"
    r"|gross profit|net (?:operating |other |ordinary )?(?:income|loss)"
    r"|excess .*revenues? .*expenditures?|net change in fund balances?",
    re.IGNORECASE,
)
BARE = terms.TOTALS | {"grand", "sub", "overall", "report", "page", "all", "for", "of"}
LONGEST_LABEL = 200
LABELLED_COLUMNS = 8
MOST_GROUPS = 50_000


class Label(IntEnum):
    NONE = 0
    LOOSE = 1  # Total Quality Training, All Schools
    GENERAL = 2  # Total Expenditures
    NAMED = 3  # Alder High Total, where Alder High is a group
    BARE = 4  # Total, which may also be a vendor
    PLAIN = 5  # Grand Total, Subtotal


def group_name(cell: str) -> str:
    """What a total's label and its group's name have in common."""
    found = [word for word in words(cell) if word not in BARE and word not in terms.GROUPS]
    return " ".join([word for word in found if not word.isdigit()] or found)


def total_labels(body: Body) -> Labels:
    labels = np.zeros(len(body.stack), np.uint8)
    searched = 0
    for name, cells in body.stack.columns.items():
        distinct = set(cells)
        if name in body.figures:
            # A label may stand just left of the figure that it names.
            distinct = {cell for cell in distinct if cell[:1].isalpha()}
        found = {cell: _label(cell) for cell in filter(_may_be_label, distinct)}
        found = {cell: label for cell, label in found.items() if label}
        rows = among(cells, found) & body.lines
        # A column that says "Total" on every line is describing them.
        if not rows.any() or rows.sum() > 0.9 * (body.lines & body.has_figures).sum():
            continue
        searched += 1
        groups = _groups(body, name, rows) - found.keys() if searched <= LABELLED_COLUMNS else set()
        names = set(map(group_name, groups)) if len(groups) < MOST_GROUPS else set()
        for cell, label in found.items():
            if label < Label.NAMED and "total" in cell.lower() and group_name(cell) in names:
                found[cell] = Label.NAMED
        labels[rows] = np.maximum(labels[rows], [found[cells[row]] for row in rows_of(rows)])
    labels[_repeats_heading(body) & (labels == Label.NONE)] = Label.GENERAL
    return labels


def _repeats_heading(body: Body) -> Mask:
    """The rows with figures that say just what the latest row of a single cell said."""
    found = np.zeros(len(body.stack), bool)
    lone = body.lines & ~body.has_figures & (body.count(body.stack.columns) == 1)
    if lone.any():
        latest = np.maximum.accumulate(np.where(lone, np.arange(len(lone)), 0))
        for name in body.wording:
            cells = np.array(body.stack.columns[name], object)
            found |= body.filled[name] & lone[latest] & (cells == cells[latest])
    # A line straight under its heading has nothing to sum.
    found &= body.priced & ~np.roll(lone, 1) & (body.count(body.wording) == 1)
    return found


def _may_be_label(cell: str) -> bool:
    cell = cell.lower()
    return "total" in cell or cell.startswith(OTHER_STARTS) or cell.endswith(" forward")


def _label(cell: str) -> Label:
    if len(cell) > LONGEST_LABEL:
        return Label.NONE
    said = words(cell)
    if DERIVED.fullmatch(cell):
        return Label.BARE
    if said[-2:] in (["carried", "forward"], ["brought", "forward"]):
        return Label.GENERAL
    if terms.TOTALS.isdisjoint(said):
        return Label.LOOSE if said[:1] in (["all"], ["overall"]) else Label.NONE
    if BARE.issuperset(said):
        return Label.BARE if cell.lower() in ("total", "sum") else Label.PLAIN
    if SET_OFF.search(cell):
        return Label.NAMED
    if said[-1] == "total" or all(word in terms.TOTALLED or word.isdigit() for word in said):
        return Label.GENERAL
    return Label.LOOSE


def _groups(body: Body, labelled: str, rows: Mask) -> set[str]:
    """The cells that could name a group whose total is labelled in the given column."""
    groups = {part.sheet or "" for part in body.stack.parts}
    # In the column that describes each line, only a heading names a group.
    is_detail = body.usual(body.priced & ~rows, 0.6)[-1:] == [labelled]
    for name in body.wording:
        cells = body.stack.columns[name]
        only_headings = is_detail and name == labelled
        groups.update(compress(cells, (~body.has_figures).tobytes()) if only_headings else cells)
    return groups
