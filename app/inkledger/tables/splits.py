"""Finds a cell that an unquoted delimiter has split, which moves the figures after it along."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from statistics import mode

from inkledger.errors import InputError, excerpt

SAMPLE_ROWS = 1000
FIGURE = re.compile(r"\W*\d[\d.,]*\W*")
YEAR = re.compile(r"\s*(?:19|20)\d\d\s*")
SPLIT_DOLLARS = re.compile(r"(?:^|;)\W*\d{1,3};\d{3}\.\d\d\b")


def refuse_split_cells(rows: Iterator[list[str]], widest: int, name: str, delimiter: str) -> None:
    """A row may be longer than the header by a note or by empty cells, but not by a figure."""
    sample = list(islice(rows, SAMPLE_ROWS))
    width = _proper_width([row for row in sample if any(row)] or [[""]])
    proper = (row for row in sample if len(row) <= width and not _is_header(row))
    places = set().union(*map(_figures, proper)) or set(range(width))
    for number, row in enumerate(chain(sample, rows) if widest > width else (), 1):
        if len(row) > width and (
            _figures(row) - places
            or (delimiter == "," and not row[-1] and SPLIT_DOLLARS.search(";".join(row)))
        ):
            raise InputError(
                f"{name}, row {number} has more cells than the header: put quotation marks "
                f"around a cell that holds a {excerpt(delimiter)}, or name every column."
            )


def _proper_width(rows: list[list[str]]) -> int:
    """The header's, unless there is none or a program ends every line with a delimiter."""
    usual = mode(map(len, rows))
    # Narrower words are a title, over a header of codes.
    header = max((len(r) for r in rows if len(r) > usual - 3 and _is_header(r)), default=usual)
    is_padded = 2 * sum(not row[-1].strip() for row in rows) >= len(rows)
    return max(header, usual) if is_padded else header


def _is_header(row: list[str]) -> bool:
    # A title has a space after its commas.
    is_divided = len(row) > 1 and not row[1].startswith(" ")
    return is_divided and all(YEAR.fullmatch(row[at]) for at in _figures(row))


def _figures(row: list[str]) -> set[int]:
    return {at for at, cell in enumerate(row) if FIGURE.fullmatch(cell)}
