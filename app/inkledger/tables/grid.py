"""The cells of one sheet, before anything is known about its layout."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from inkledger.errors import LimitError, excerpt
from inkledger.tables.numbers import Numbers, parse_numbers
from inkledger.tables.places import Area, row_place

# Titles and totals are not lines, so the limit on lines is checked loosely until they are known.
SPARE_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells are stripped text, and null where blank, in columns named A, B, C as on the sheet.

    Blank rows are left out. An error cell holds its text, such as `#REF!`, and a formula that was
    never calculated holds itself, such as `=B2*2`: neither is blank, and neither is a number.
    Evidence is keyed by row number, so it still holds for a part of the grid.
    """

    file: str
    sheet: str | None
    cells: pl.DataFrame
    # The number that the owner sees beside each row.
    rows: pl.Series
    delimiter: str | None = None
    # Which cells a workbook holds as numbers, in the shape of `cells`.
    stored: pl.DataFrame | None = None
    # Only the top left cell of a merged area has its value.
    merged: Sequence[Area] = ()
    # What each formula that only adds cells up adds, by its row number and column index.
    sums: Mapping[tuple[int, int], Sequence[Area]] = field(default_factory=dict)
    # How far a row's words are set in, by spaces or by style, where they are.
    indents: Mapping[int, int] = field(default_factory=dict)
    # Hidden rows are among the cells.
    hidden_rows: Sequence[int] = ()
    # Whether the sheet has a filter, which is then the likely reason for hidden rows.
    filtered: bool = False
    hidden: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: slice | pl.Series) -> Grid:
        """Some of the rows, by a slice, a mask or their indices."""

        def part(frame: pl.DataFrame) -> pl.DataFrame:
            is_mask = isinstance(which, pl.Series) and which.dtype == pl.Boolean
            return frame.filter(which) if is_mask else frame[which]  # type: ignore[arg-type]

        stored = None if self.stored is None else part(self.stored)
        rows = part(self.rows.to_frame()).to_series()
        return replace(self, cells=part(self.cells), rows=rows, stored=stored)

    def is_used(self, column: str) -> bool:
        return self.cells[column].null_count() < len(self)

    def numbers(self, column: str) -> Numbers:
        stored = None if self.stored is None else self.stored[column]
        return parse_numbers(self.cells[column], stored)

    def place(self, index: int, column: str | None = None, header: str | None = None) -> str:
        """Where the row at `index` is, or its cell under a column's letters, for a message."""
        row = self.rows[index]
        place = f"{self.file}, {row_place(self.sheet, row)}"
        if header is not None:
            place += f", column {excerpt(header)}"
        return place if column is None else f"{place} (cell {column}{row})"

    def check_lengths(self, most: int) -> None:
        # Counting bytes is free, and counting characters is not.
        sizes = self.cells.select(pl.max_horizontal(pl.all().str.len_bytes().max()))
        for column in self.cells if sizes.item() > most else ():
            if long := (column.str.len_chars() > most).arg_true().to_list():
                raise LimitError(
                    f"Too many characters in {self.place(long[0], column.name)}: the limit is "
                    f"{most:,} (INKLEDGER_MAX_FIELD_CHARACTERS)."
                )


def stripped(cells: pl.Expr) -> pl.Expr:
    return pl.when(cells.str.strip_chars() != "").then(cells.str.strip_chars())


def margin(cells: pl.Expr) -> pl.Expr:
    """How many spaces stand before words."""
    spaces = cells.str.len_chars() - cells.str.strip_chars_start().str.len_chars()
    return pl.when(cells.str.contains(r"^\s.*\p{L}")).then(spaces).otherwise(0)


def filled_rows(grid: Grid) -> pl.Series:
    return grid.cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
