"""The cells of one sheet, before anything is known about its layout."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

# Rows are turned into columns this many at a time, so that repeated cells share one string.
CHUNK_ROWS = 8192
REMEMBERED_CELLS = 200_000


@dataclass
class Grid:
    sheet: str | None = None
    columns: list[list[str]] = field(default_factory=list)
    # Empty rows are left out, so each row keeps the number that its owner sees.
    row_numbers: list[int] = field(default_factory=list)
    hidden: bool = False
    delimiter: str | None = None
    # How many cells the first rows of a text file had before they were padded.
    widths: list[int] = field(default_factory=list)
    # The last column of each merged cell, by its row number and first column.
    spans: dict[tuple[int, int], int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def row(self, index: int) -> list[str]:
        return [column[index] for column in self.columns]

    def filled_rows(self, most: int) -> Iterator[tuple[int, Sequence[str]]]:
        """The index and cells of the first rows that are not blank."""
        rows = enumerate(zip(*self.columns, strict=True))
        return islice(((index, cells) for index, cells in rows if any(cells)), most)
