"""Finds the lines that are not spending, in a file that says which are revenue and which not."""

import re
from itertools import compress

import numpy as np

from inkledger.ledger.reading.kinds import header_words
from inkledger.ledger.reading.layout.body import Body, Mask, Role, among, rows_of
from inkledger.ledger.reading.layout.unlabelled import counted_in_totals
from inkledger.tables.terms import SHEET
from inkledger.text import words

QUALIFIERS = r"(?:(?:total|operating|estimated|budgeted|general fund|\d+) )*"
REVENUE = re.compile(
    QUALIFIERS + r"(?:revenues?|(?:other )?income|receipts|resources|other financing sources)"
    r"(?: (?:and )?other (?:financing )?sources| by source| totals?)?"
)
SPENDING = re.compile(
    QUALIFIERS + r"(?:expenditures?|(?:other )?expenses?|appropriations|disbursements|requirements)"
    r"(?: (?:and )?other (?:financing )?uses| by (?:function|object|program)| totals?)?"
)
BALANCE = re.compile(
    r"(?:beginning|ending|opening|closing) (?:fund |cash )?balances?"
    r"|fund balances? (?:at )?(?:beginning|end|ending|july|june)\b.*"
)
RESULT = re.compile(
    r"(?:net |operating )?(?:surplus|deficit|surplus deficit)|net"
    r"|(?:net )?revenues? (?:over|under|less|minus) .*(?:expenditures?|expenses?)"
)
LONGEST_LABEL = 60
# A column that says which side of the books a line is on has little else to say.
MOST_SIDES = 12


def mark_revenue(body: Body) -> None:
    """Mark revenue, and the result and balances that a statement of both sides closes with."""
    revenue = (_under_headings(body) | _by_column(body)) & body.lines
    if revenue.any():
        # A balance that a total includes is a reserve, budgeted as spending.
        loose = body.lines & ~counted_in_totals(body)
        for name in body.wording:
            cells = body.stack.columns[name]
            body.roles[loose & _saying(BALANCE, cells)] = Role.BALANCE
            body.roles[loose & _saying(RESULT, cells)] = Role.TOTAL
        body.roles[revenue] = Role.REVENUE


def _under_headings(body: Body) -> Mask:
    """The rows from a heading of revenue to its total, or to a heading of spending."""
    found = np.zeros(len(body.stack), bool)
    start, has_spending = None, False
    # The latest total of spending, and of either side.
    opened = closed = 0
    for row in rows_of(np.isin(body.roles, (Role.TITLE, Role.HEADING, Role.TOTAL))):
        is_total = body.roles[row] == Role.TOTAL
        names = body.wording if is_total else body.kinds
        label = " ".join(body.stack.columns[name][row] for name in names)
        spends, earns = _says(SPENDING, label), _says(REVENUE, label)
        has_spending |= spends
        if start is not None and (earns if is_total else spends):
            found[start:row], start = True, None
        elif earns and is_total:
            # With no heading, the total must say where its lines start.
            found[closed:row] |= _adds_up(body, closed, row)
        elif earns and start is None:
            start = row
        if is_total and spends:
            # What the total of spending includes is spending, whatever its heading.
            found[opened:row] &= not (_adds_up(body, opened, row) and body.money[:, row].any())
            opened = row
        if is_total and (earns or spends):
            closed = row
    if start is not None:
        # With nothing to close it, a section ends at the next row that is no line.
        found[start + 1 :] = np.logical_and.accumulate(body.lines[start + 1 :])
    return found if has_spending else np.zeros_like(found)


def _adds_up(body: Body, start: int, total: int) -> bool:
    """Whether a row is the sum of the lines from `start` down to it."""
    lines = body.money[:, start:total][:, body.roles[start:total] == Role.LINE]
    return np.allclose(lines.sum(axis=1), body.money[:, total], rtol=0, atol=0.011)


def _by_column(body: Body) -> Mask:
    """The rows that a column or a sheet's name calls revenue, where it calls others spending."""
    found = np.zeros(len(body.stack), bool)
    columns = body.stack.columns
    for name in {*body.wording, SHEET} & columns.keys():
        cells = columns[name]
        sides = set(compress(cells, body.lines.tobytes()))
        if sides == {"R", "E"} and not {"type", "t"}.isdisjoint(header_words(name)):
            found |= among(cells, {"R"})
        elif len(sides) <= MOST_SIDES and any(_says(SPENDING, side) for side in sides):
            found |= _saying(REVENUE, cells)
    return found


def _saying(pattern: re.Pattern[str], cells: list[str]) -> Mask:
    return among(cells, {cell for cell in set(cells) if _says(pattern, cell)})


def _says(pattern: re.Pattern[str], text: str) -> bool:
    return len(text) <= LONGEST_LABEL and bool(pattern.fullmatch(" ".join(words(text))))
