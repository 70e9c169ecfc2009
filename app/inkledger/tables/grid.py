"""The cells of one sheet, before anything is known about its layout."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

# Rows are turned into columns this many at a time, so that repeated cells share one string.
# With more, the rows would live long enough to set off the garbage collector.
CHUNK_ROWS = 500
# Only a printed report shows its outline by indents, and it is not long.
INDENTED_ROWS = 30_000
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

    # How far the words of a row are set in, by its row number, where they are.
    indents: dict[int, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def note_indents(self, row_numbers: Iterable[int], cells: Iterable[object]) -> None:
        """Remember the leading spaces of a column's cells, which are about to lose them."""
        for row, cell in zip(row_numbers, cells, strict=False):
            if isinstance(cell, str) and cell[:1].isspace() and any(map(str.isalpha, cell)):
                self.indents[row] = self.indents.get(row, 0) + len(cell) - len(cell.lstrip())

    def row(self, index: int) -> list[str]:
        return [column[index] for column in self.columns]

    def filled_rows(self, most: int) -> Iterator[tuple[int, Sequence[str]]]:
        """The index and cells of the first rows that are not blank."""
        rows = enumerate(zip(*self.columns, strict=True))
        return islice(((index, cells) for index, cells in rows if any(cells)), most)
