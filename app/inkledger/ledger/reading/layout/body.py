"""What each row of a stack is, and the facts about its cells that decide it."""

import re
from collections.abc import Collection, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from inkledger.ledger.reading.amounts import decimal_marks, is_number, readings
from inkledger.ledger.reading.kinds import FIGURES, ColumnType, kind_of
from inkledger.ledger.reading.layout.sheets import Stack

Mask = NDArray[np.bool_]

SURELY_A_NUMBER = re.compile(r"-?\$?\d[\d,]*(?:\.\d+)?")
SUMMED_COLUMNS = 3


class Role(IntEnum):
    LINE = 0
    BLANK = 1
    HEADER = 2
    TITLE = 3
    REPEATED_HEADER = 4
    HEADING = 5
    FOOTER = 6
    TOTAL = 7
    REVENUE = 8
    BALANCE = 9


REASONS = {
    Role.TITLE: "title",
    Role.REPEATED_HEADER: "repeated header",
    Role.HEADING: "section heading",
    Role.FOOTER: "footer or note",
    Role.TOTAL: "total",
    Role.REVENUE: "revenue",
    Role.BALANCE: "fund balance",
}


def among(cells: Sequence[str], wanted: Collection[str]) -> Mask:
    if not wanted:
        return np.zeros(len(cells), bool)
    return np.fromiter(map(wanted.__contains__, cells), bool, len(cells))


def rows_of(mask: Mask) -> list[int]:
    rows: list[int] = np.flatnonzero(mask).tolist()
    return rows


class Body:
    """Every row starts as a line, unless it is blank or is, or stands above, a header."""

    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.filled = {
            name: np.fromiter(map(bool, cells), bool, len(cells))
            for name, cells in stack.columns.items()
        }
        self.roles = np.zeros(len(stack), np.uint8)
        for part in stack.parts:
            self.roles[part.start : part.header.start] = Role.TITLE
            self.roles[part.header.start : part.header.stop] = Role.HEADER
        self.roles[self.count(stack.columns) == 0] = Role.BLANK

    @property
    def lines(self) -> Mask:
        lines: Mask = self.roles == Role.LINE
        return lines

    @property
    def priced(self) -> Mask:
        """The lines that have a figure."""
        return self.lines & self.has_figures

    def count(self, names: Collection[str]) -> NDArray[np.int32]:
        """How many of the named columns each row fills."""
        return sum((self.filled[name] for name in names), np.zeros(len(self.stack), np.int32))

    @cached_property
    def kinds(self) -> dict[str, ColumnType]:
        # Titles and footers fill few cells, and in a short report they outnumber a column's lines.
        counts = self.count(self.stack.columns)
        wide = self.lines & (counts > 1)
        kinds = {}
        for name, cells in self.stack.columns.items():
            rows = wide if self.filled[name][wide].any() else self.lines
            header = "" if name in self.stack.unnamed else name
            kinds[name] = kind_of(header, list(compress(cells, rows.tobytes())))
        return kinds

    @cached_property
    def figures(self) -> list[str]:
        kinds = list(self.kinds.values())
        words_end = (
            len(kinds) - kinds[::-1].index(ColumnType.TEXT) if ColumnType.TEXT in kinds else 0
        )
        # Unexplained numbers among the words, when the money is elsewhere, are codes.
        codes_end = words_end if ColumnType.MONEY in kinds else 0
        return [
            name
            for position, (name, kind) in enumerate(self.kinds.items())
            if kind in FIGURES and (kind is not ColumnType.NUMBER or position >= codes_end)
        ]

    @cached_property
    def wording(self) -> list[str]:
        """The columns that are not figures."""
        figures = set(self.figures)
        return [name for name in self.kinds if name not in figures]

    @cached_property
    def has_figures(self) -> Mask:
        found = np.zeros(len(self.stack), bool)
        for name in self.figures:
            cells = self.stack.columns[name]
            # Most rows are settled by the first column, and the others need not be parsed.
            open_rows = self.filled[name] & ~found
            doubtful = set(compress(cells, open_rows.tobytes()))
            doubtful = {cell for cell in doubtful if not SURELY_A_NUMBER.fullmatch(cell)}
            others = {cell for cell in doubtful if not (is_number(cell) or cell[0] == "=")}
            found |= open_rows & ~among(cells, others)
        return found

    def usual(self, rows: Mask, share: float) -> list[str]:
        """The columns of wording that at least a `share` of `rows` fill."""
        least = max(share * rows.sum(), 1)
        return [name for name in self.wording if self.filled[name][rows].sum() >= least]

    @cached_property
    def money(self) -> NDArray[np.float64]:
        """The fullest columns of amounts, shape (columns, rows), with zero for any other cell."""
        ranks = [[name for name in self.figures if self.kinds[name] is kind] for kind in FIGURES]
        names = next(filter(None, ranks), [])
        names.sort(key=lambda name: -len(set(self.stack.columns[name][:5000])))
        money = np.zeros((len(names[:SUMMED_COLUMNS]), len(self.stack)))
        for amounts, name in zip(money, names, strict=False):
            found = {cell: readings(cell) for cell in set(self.stack.columns[name])}
            side = decimal_marks(found.values()) == {","}
            values = {cell: both[side] or 0.0 for cell, both in found.items()}
            amounts[:] = list(map(values.__getitem__, self.stack.columns[name]))
        return money.clip(-1e15, 1e15)

    def after_gaps(self) -> Mask:
        """The rows that come after an empty row, or start a sheet."""
        gaps: Mask = np.diff(self.stack.row_numbers, prepend=0) != 1
        gaps[1:] |= self.roles[:-1] == Role.BLANK
        return gaps

    def breaks(self) -> Mask:
        """The rows that a group of lines could start on."""
        breaks: Mask = self.after_gaps() | ~self.priced
        indents = self.stack.indents
        parents = [row - 1 for row in indents if row and indents[row] > indents.get(row - 1, 0)]
        breaks[parents] = True
        return breaks

    def shape(self, row: int) -> tuple[bool, ...]:
        """Which columns of wording a row fills."""
        return tuple(bool(self.stack.columns[name][row]) for name in self.wording)
