"""Where a cell is, as its owner sees it: rows count from 1, and columns are lettered."""

from functools import reduce
from typing import NamedTuple

from inkledger.errors import excerpt


class Area(NamedTuple):
    """A rectangle of cells with both ends included. Rows are numbers; column A is 0."""

    top: int
    left: int
    bottom: int
    right: int


def column_letters(index: int) -> str:
    """A for 0, AA for 26."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def column_index(letters: str) -> int:
    return reduce(lambda index, letter: 26 * index + ord(letter) - 64, letters, 0) - 1


def row_place(sheet: str | None, row: int) -> str:
    return f"row {row}" if sheet is None else f"sheet {excerpt(sheet)}, row {row}"
