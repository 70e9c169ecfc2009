"""Refuses a row of text whose figures are in the wrong columns, for a delimiter too many or few."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import mode

import polars as pl

from inkledger.errors import InputError, excerpt

SAMPLE_ROWS = 500
FIGURE = re.compile(r"\W*\d[\d.,]*\W*")
CENTS = re.compile(r"^\W*\d[\d.,]*[.,]\d\d\W*$")
YEAR = re.compile(r"\s*(?:19|20)\d\d\s*")
SPLIT_DOLLARS = re.compile(r"(?:^|;)\W*\d{1,3};\d{3}\.\d\d\b")
SUMMING_UP = re.compile("total|balance", re.IGNORECASE)

Row = list[str]


def refuse_shifted_rows(cells: pl.DataFrame, rows: Iterator[Row], name: str, mark: str) -> None:
    """`rows` have as many cells as each really has. They are slow, so they are read last."""
    sample = list(islice(rows, SAMPLE_ROWS))
    width = _proper_width([row for row in sample if any(row)] or [[""]])
    lines = [row for row in sample if not _is_header(row)]
    money = _places(CENTS, (row for row in lines if len(row) == width))
    if cells.width <= width and not _has_stray_cents(cells, money):
        return
    figures = _places(FIGURE, (row for row in lines if len(row) <= width)) or set(range(width))
    before: Row = []
    for number, row in enumerate(chain(sample, rows), 1):
        if len(row) > width and _is_split(row, figures, mark):
            raise InputError(
                f"{name}, row {number} has more cells than the header: put quotation marks "
                f"around a cell that holds a {excerpt(mark)}, or name every column."
            )
        # One cell is missing from a row of the table, or a line break has cut the row in two.
        is_short = len(before) + len(row) in (2 * width - 1, width + 1) and 1 < len(row) < width
        if is_short and _is_adrift(row, money):
            raise InputError(
                f"{name}, row {number} has fewer cells than the header, so its amount is in "
                "another column: look there for a missing cell, a quotation mark or a line break."
            )
        before = row


def _proper_width(rows: list[Row]) -> int:
    """The header's, unless there is none or a program ends every line with a delimiter."""
    usual = mode(map(len, rows))
    # Narrower words are a title, over a header of codes.
    header = max((len(r) for r in rows if len(r) > usual - 3 and _is_header(r)), default=usual)
    is_padded = 2 * sum(not row[-1].strip() for row in rows) >= len(rows)
    return max(header, usual) if is_padded else header


def _is_header(row: Row) -> bool:
    # A title has a space after its commas.
    is_divided = len(row) > 1 and not row[1].startswith(" ")
    return is_divided and all(map(YEAR.fullmatch, filter(FIGURE.fullmatch, row)))


def _places(pattern: re.Pattern[str], rows: Iterable[Row]) -> set[int]:
    return {at for row in rows for at, cell in enumerate(row) if pattern.fullmatch(cell)}


def _is_split(row: Row, figures: set[int], mark: str) -> bool:
    """A row may be longer than the header by a note or by empty cells, but not by a figure."""
    is_split_amount = mark == "," and not row[-1] and SPLIT_DOLLARS.search(";".join(row))
    return bool(is_split_amount or _places(FIGURE, [row]) - figures)


def _is_adrift(row: Row, money: set[int]) -> bool:
    is_unpaid = money and not any(row[at].strip() for at in money if at < len(row))
    return bool(is_unpaid and _places(CENTS, [row]) and not SUMMING_UP.search(" ".join(row)))


def _has_stray_cents(cells: pl.DataFrame, money: set[int]) -> bool:
    """Whether a row with nothing in the columns of money has cents in another."""
    if not money:
        return False
    unpaid = cells.filter(pl.all_horizontal(pl.nth(sorted(money)).is_null()))
    return any(column.str.contains(CENTS.pattern).any() for column in unpaid)
