"""What a printed report has around its lines: titles, headers, footers and rules."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from inkledger.ledger.distinct import Ints, Mask, mask_of
from inkledger.ledger.plan import Kind
from inkledger.ledger.reading.rows.verdicts import Verdicts
from inkledger.ledger.reading.stack import Stack, joined
from inkledger.ledger.reading.vocabulary import DATE

RULE = r"^[\W_]+$"
FOOTER = (
    r"(?i)(?:^|\| )(?:page:? (?:\| )?\d+(?: of \d+)?(?: \||$)|record count|(?:number|no\.?) of \w+:"
    r"|(?:printed|run|generated|prepared|created)(?: (?:on|by|at|date|time)\b|:| \d))"
    r"|end of report|(?:accrual|cash) basis"
)


class Titles(NamedTuple):
    """By their rows: the first page's titles that every page has, and all those that differ."""

    constant: dict[int, str]
    varying: dict[int, str]


def mark_pages(stack: Stack, money: list[str], has_figure: Mask, verdicts: Verdicts) -> Titles:
    """Mark the titles and the headers on every page."""
    pages: list[dict[int, int]] = []

    @cache
    def rows_saying(*said: tuple[str, str]) -> Ints:
        same = pl.all_horizontal(pl.col(name).eq(cell) for name, cell in said)
        return np.flatnonzero(mask_of(stack.cells.select(same).to_series()))

    def repeats_of(header: int, stop: int) -> list[int]:
        """The later rows that say what a header's row says over the money."""
        said = [(name, cell) for name, cell in stack.cells.row(header, named=True).items() if cell]
        telling = [(name, cell) for name, cell in said if name in money and not cell.isdecimal()]
        return [row for row in rows_saying(*telling or said) if header < row < stop] if said else []

    for sheet, header in enumerate(stack.headers):
        if not header:
            continue
        rows = stack.index(sheet, header)
        titles = {header[0] - stack.row[i]: i for i in range(stack.starts[sheet], rows[0])}
        pages.append(titles)
        verdicts.mark(rows, Kind.NOTE, "header")
        stop = stack.starts[sheet + 1]
        # A sheet with no header of its own may repeat this one.
        stop = stop if stop == len(stack) or stack.headers[sheet + 1] else len(stack)
        repeats = [repeats_of(int(row), int(stop)) for row in rows]
        verdicts.mark([row for found in repeats for row in found], Kind.NOTE, "header")
        for top in repeats[0] if titles else ():
            above = range(max(top - len(titles), 0), top)
            page = {stack.row[top] - stack.row[i]: i for i in above}
            if page.keys() == titles.keys() and all(
                not has_figure[row] or _wording(stack, row) == _wording(stack, titles[offset])
                for offset, row in page.items()
            ):
                pages.append(page)
    texts = {row: _wording(stack, row) for page in pages for row in page.values()}
    verdicts.mark(list(texts), Kind.NOTE, "title")
    everywhere = set.intersection(*({texts[row] for row in p.values()} for p in pages or [{}]))
    first = pages[0].values() if pages else ()
    varying = {row: text for row, text in texts.items() if text and text not in everywhere}
    return Titles({row: texts[row] for row in first if row not in varying}, varying)


def mark_footers(cells: pl.DataFrame, rows: Mask, verdicts: Verdicts) -> None:
    """Among some rows, mark those that number a page, date it, or only draw a line."""
    index = np.flatnonzero(rows)
    if not len(index):
        return
    some = cells[index]
    is_empty = [pl.all().str.contains(p).fill_null(True) for p in (DATE, RULE)]
    only = some.select(pl.all_horizontal(is_empty[0] | is_empty[1])).to_series()
    verdicts.mark(index[mask_of(only | joined(some).str.contains(FOOTER))], Kind.NOTE, "footer")


def _wording(stack: Stack, row: int) -> str:
    """A title without what changes on every page."""
    cells = [cell for cell in stack.cells.row(int(row)) if cell and not re.match(DATE, cell)]
    text = " ".join(cell for cell in cells if not re.search(FOOTER, cell))
    return re.sub(r"(?i)\W*\b(?:continued|cont'?d|p(?:age)?:? ?\d+)\W*$", "", text)
