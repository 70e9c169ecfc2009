"""Finds a sheet's header, which may be several rows, and names its columns."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from inkledger.ledger.reading.vocabulary import DATE, FIGURE, HEADERS, YEAR, header_words
from inkledger.tables.grid import Grid
from inkledger.text import name_key

# A header is looked for this far down, and the rows under it tell what the columns hold.
TOP_ROWS = 120
UNNAMED = "Column "

Row = Sequence[str | None]
_is_year, _is_date = re.compile(YEAR).match, re.compile(DATE).match
_is_number = re.compile(FIGURE).match


class Headed(NamedTuple):
    """A sheet, the numbers of its header's rows, and its columns' names by their letters."""

    grid: Grid
    header: tuple[int, ...]
    names: dict[str, str]


def with_header(grid: Grid) -> Headed:
    rows, numbers = grid.cells.head(TOP_ROWS).rows(), grid.rows.head(TOP_ROWS).to_list()
    found = _header(rows, numbers)
    header = tuple(numbers[index] for index in found)
    cells = [list(rows[index]) for index in found]
    return Headed(grid, header, _names(grid, header, cells, found.stop))


def _header(rows: Sequence[Row], numbers: list[int]) -> range:
    """Which of the rows are the header. A table that starts with a line has none."""
    figures = _figure_columns(rows)
    widest = max(map(_width, rows), default=0)
    best, best_score, lines = None, (0, 0), 0
    for index, row in enumerate(rows):
        if any(map(_is_figure, row)):
            # A title may hold a figure, but it is seldom as wide as the table.
            lines += _width(row) > 0.7 * widest
            if lines > (0 if best_score[0] > 0.7 * widest else 8):
                break
        elif (_heads(row, figures) or not figures) and (not lines or 2 * _known(row) > _width(row)):
            score = (_width(row) + _known(row), _known(row))
            if score > best_score and not (best is not None and _is_line(row, figures)):
                best, best_score = index, score
            if not figures and _known(row) and _width(row) == widest:
                break
    if best is None:
        return range(0)

    def continues(index: int, beside: int) -> bool:
        if not (0 <= index < len(rows) and abs(numbers[index] - numbers[beside]) == 1):
            return False
        row = rows[index]
        if any(_is_figure(cell) and cell != "-" for cell in row) or _is_line(row, figures):
            return False
        if index > beside and _width(row) == _known(row) == 1 and not _heads(row, figures):
            # The name of a column that has none so far.
            return all(not above for cell, above in zip(row, rows[beside], strict=True) if cell)
        over = [cell for column in figures if column and (cell := row[column])]
        is_title = row[0] and rows[beside][0] and not any(map(_says_something, over))
        return bool(over) and not is_title and _heads(row, figures)

    first = last = best
    while last - first < 3 and continues(first - 1, first):
        first -= 1
    while last - first < 3 and continues(last + 1, last):
        last += 1
    return range(first, last + 1)


def _names(
    grid: Grid, header: Sequence[int], rows: list[list[str | None]], start: int
) -> dict[str, str]:
    """The name of each column that has a header or a cell. Lines begin at `start`."""
    for number, row, below in zip(header, rows, rows[1:], strict=False):
        _spread(row, below, [(a.left, a.right) for a in grid.merged if a.top == number])
    filled = [column.count() > 0 for column in grid.cells.slice(start)]
    said = [
        " ".join(word for row in rows for word in (row[i] or "").split() if word not in "$-")
        for i in range(grid.cells.width)
    ]
    for i in range(len(said) - 1):
        # A header merged over two columns, with its cells under the second.
        if said[i] and not filled[i] and not said[i + 1] and any(filled):
            said[i], said[i + 1] = ("", said[i]) if filled[i + 1] else (said[i], "")
    names: dict[str, str] = {}
    taken: set[str] = set()
    for letters, name, has_cells in zip(grid.cells.columns, said, filled, strict=True):
        if name or has_cells:
            # Polars would take `*` and `^…$` for patterns.
            name = name.lstrip("*^") or UNNAMED + letters
            key = name_key(name) + "%" * ("%" in name) + "#" * ("#" in name)
            names[letters] = f"{name} ({letters})" if key in taken else name
            taken.add(key)
    return names


def _spread(row: list[str | None], below: Row, merged: list[tuple[int, int]]) -> None:
    """Repeat a cell such as `2024-25` over each column that it spans."""
    for left, right in merged:
        row[left : right + 1] = [row[left]] * len(row[left : right + 1])
    if not merged and not any(map(all, pairwise(row[1:]))):
        for i in range(2, len(row)):
            if not row[i] and below[i] and below[i - 1]:
                row[i] = row[i - 1]


def _figure_columns(rows: Sequence[Row]) -> list[int]:
    """The columns that hold a number in many of the rows that hold any."""
    numbered = [[bool(cell and _is_number(cell)) for cell in row] for row in rows]
    counts = [sum(column) for column in zip(*numbered, strict=True)]
    return [i for i, count in enumerate(counts) if count and count >= 0.3 * max(counts)]


def _is_figure(cell: str | None) -> bool:
    return bool(cell and _is_number(cell) and not _is_year(cell))


def _heads(row: Row, figures: list[int]) -> bool:
    """Whether a row could name columns of figures. A title's date cannot; a row of months can."""
    dates = sum(bool(cell and _is_date(cell)) for cell in row)
    over = any(row[i] for i in figures if i or len(row) == 1 or _width(row) > 1)
    return over and (dates == 0 or dates > 2 or _known(row) > 2)


def _is_line(row: Row, figures: list[int]) -> bool:
    """Whether a row of words and years is a line whose amount only looks like a year."""
    over = [cell for i in figures if (cell := row[i])]
    odd = [c for c in over if c[0] in "#=" or c.upper() in ("TBD", "N/A") or c.isdecimal()]
    return bool(row[0] and over) and odd == over and not _known(row[:1])


def _says_something(cell: str) -> bool:
    return bool(_is_year(cell) or _known([cell]))


def _known(row: Row) -> int:
    """How many cells are made of the words that headers use."""
    said = [header_words(cell) for cell in row if cell]
    return sum(2 * sum(word in HEADERS for word in cell) > len(cell) for cell in said)


def _width(row: Row) -> int:
    return sum(map(bool, row))
