"""A plain table: a header, and every row under it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import polars as pl

from inkledger.errors import InputError, closest, excerpt
from inkledger.limits import Limits
from inkledger.tables.grid import Grid
from inkledger.tables.reader import read_grids
from inkledger.tables.source import Source
from inkledger.text import name_key

# Titles above a header are few.
HEADER_ROWS = 50


@dataclass(frozen=True, eq=False)
class Table:
    # The rows under the header.
    grid: Grid
    # The letters of each header's column. A column with no header is named "".
    letters: dict[str, str]
    header_row: int

    def __len__(self) -> int:
        return len(self.grid)

    def __getitem__(self, header: str) -> pl.Series:
        return self.grid.cells[self.letters[header]].alias(header)

    @property
    def name(self) -> str:
        return self.grid.file

    @property
    def headers(self) -> list[str]:
        return list(self.letters)

    @cached_property
    def cells(self) -> pl.DataFrame:
        return pl.DataFrame({header: self[header] for header in self.letters})

    def find(self, name: str) -> str | None:
        """The header that `name` means, in any letter case or spacing."""
        if name in self.letters:
            return name
        return next((header for header in self.letters if name_key(header) == name_key(name)), None)

    def require(self, name: str, option: str | None = None) -> str:
        header = self.find(name)
        if header is None:
            raise InputError(
                f"{self.name} has no column {excerpt(name)}; "
                f"the closest is {excerpt(closest(name, self.letters))}.",
                field=name,
                option=option,
                choices=self.letters,
            )
        return header

    def place(self, index: int, header: str | None = None) -> str:
        return self.grid.place(index, None if header is None else self.letters[header], header)

    def numbers(
        self, header: str, decimal: str | None = None, usual: str | None = None
    ) -> pl.Series:
        """A column's values. 1.234 is read by `decimal`, the rest of the column, or `usual`."""
        numbers = self.grid.numbers(self.letters[header])
        mark = decimal or (None if numbers.marks else usual)
        return numbers.checked(mark, lambda index: self.place(index, header), header).alias(header)


def read_table(
    source: Source,
    limits: Limits,
    encoding: str | None = None,
    *,
    expected: Iterable[str] = (),
    line_limit: str = "max_ledger_lines",
    keep_empty: bool = False,
) -> Table:
    """The table of a file. `expected` headers tell it from titles, and its sheet from others."""
    keys = set(map(name_key, expected)) - {""}
    read = partial(read_grids, line_limit=line_limit, keep_empty=keep_empty)
    grids = read(source, limits, encoding)
    first = list(filter(None, grids[0].cells.row(0)))
    if grids[0].delimiter not in (None, ",") and len(first) == 1 and name_key(first[0]) in keys:
        # Under the header of a single column, other marks are part of the text.
        grids = read(source, limits, encoding, delimiter=",")
    shown = [grid for grid in grids if not grid.hidden] or grids
    found = {grid: _header_of(grid, keys) for grid in shown}
    most = max(count for _, count in found.values())
    best = [grid for grid in shown if found[grid][1] == most]
    if len(best) > 1 and most:
        sheets = " and ".join(excerpt(grid.sheet) for grid in best[:2])
        raise InputError(f"{source.name} has a table on both {sheets}: keep one of those sheets.")
    table = _table(best[0], found[best[0]][0])
    limits.check(line_limit, len(table), f"lines in {source.name}")
    _refuse_cells_past_the_header(table)
    return table


def table_of(grid: Grid, expected: Iterable[str] = ()) -> Table:
    return _table(grid, _header_of(grid, set(map(name_key, expected)) - {""})[0])


def _header_of(grid: Grid, keys: set[str]) -> tuple[int, int]:
    """The header's index, and how many expected names it has."""
    rows = [list(filter(None, row)) for row in grid.cells.head(HEADER_ROWS).rows()]
    widest = max(map(len, rows))
    wide = next((index for index, row in enumerate(rows) if 2 * len(row) > widest), 0)
    known = [sum(name_key(cell) in keys for cell in row) for row in rows[: wide + 1]]
    return (known.index(max(known)) if any(known) else wide), max(known)


def _table(grid: Grid, index: int) -> Table:
    body = grid[index + 1 :]
    letters: dict[str, str] = {}
    for letter, name in grid.cells.row(index, named=True).items():
        if name or body.is_used(letter):
            header = name or (f"Column {letter}" if letters else "")
            letters[f"{header} ({letter})" if header in letters else header] = letter
    return Table(body, letters, grid.rows[index])


def _refuse_cells_past_the_header(table: Table) -> None:
    header, letter = list(table.letters.items())[-1]
    if table.grid.delimiter and header == f"Column {letter}":
        place = table.place(table[header].is_not_null().arg_true()[0])
        raise InputError(
            f"{place} has more cells than the header: put text that holds a "
            f"{excerpt(table.grid.delimiter)} in quotation marks, or name every column."
        )
