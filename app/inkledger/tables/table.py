"""A plain table: a header, and every row under it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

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
        return find_column(name, self.letters)

    def require(self, name: str) -> str:
        return _required(name, self.letters, f"{self.name} has no column", field=name)

    def place(self, index: int, header: str | None = None) -> str:
        return self.grid.place(index, None if header is None else self.letters[header], header)

    def numbers(
        self, header: str, decimal: str | None = None, usual: str | None = None
    ) -> pl.Series:
        """A column's values. 1.234 is read by `decimal`, the rest of the column, or `usual`."""
        numbers = self.grid.numbers(self.letters[header])
        mark = decimal or (None if numbers.marks else usual)
        return numbers.checked(mark, partial(self.place, header=header), header).alias(header)


def read_table(
    source: Source, limits: Limits, encoding: str | None = None, *, expected: Iterable[str] = ()
) -> Table:
    """The one table of a file."""
    first, *others = read_tables(source, limits, encoding, expected=expected)
    if others and others[0].headers == first.headers:
        sheets = f"{excerpt(first.grid.sheet)} and {excerpt(others[0].grid.sheet)}"
        raise InputError(f"{source.name} has a table on both {sheets}: keep one of those sheets.")
    return first


def read_tables(
    source: Source,
    limits: Limits,
    encoding: str | None = None,
    *,
    expected: Iterable[str] = (),
    sheets: Sequence[str] = (),
    line_limit: str = "max_ledger_lines",
    keep_empty: bool = False,
) -> list[Table]:
    """The table of each named sheet, or else of each shown one that has an `expected` header."""
    keys = _keys(tuple(expected))
    read = partial(read_grids, line_limit=line_limit, keep_empty=keep_empty)
    grids = read(source, limits, encoding)
    if grids[0].delimiter not in (None, ",") and _has_lone_header(grids[0], keys):
        # Under the header of a single column, other marks are part of the text.
        grids = read(source, limits, encoding, delimiter=",")
    chosen = [_sheet_named(grids, name) for name in sheets]
    chosen = chosen or [grid for grid in grids if not grid.hidden] or grids
    tables = [_table(grid, _header_index(grid, keys)) for grid in dict.fromkeys(chosen)]
    if len(tables) > 1 and not sheets:
        found = [len(keys.intersection(map(name_key, table.headers))) for table in tables]
        tables = [t for t, count in zip(tables, found, strict=True) if 2 * count >= max(found)]
    limits.check(line_limit, sum(map(len, tables)), f"lines in {source.name}")
    for table in tables:
        _refuse_cells_past_the_header(table)
    return tables


@lru_cache(maxsize=8)
def _keys(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(name_key, names)) - {""}


def _has_lone_header(grid: Grid, keys: frozenset[str]) -> bool:
    first = list(filter(None, grid.cells.row(0)))
    return len(first) == 1 and name_key(first[0]) in keys


def _sheet_named(grids: Sequence[Grid], name: str) -> Grid:
    by_name = {grid.sheet: grid for grid in grids if grid.sheet is not None}
    absent = f"{grids[0].file} has no sheet"
    return by_name[_required(name, by_name, absent, option="--sheet")] if by_name else grids[0]


def find_column(name: str, known: Collection[str]) -> str | None:
    """The known name that is meant, in any case, spacing or punctuation."""
    if name in known:
        return name
    key = name_key(name)
    return next((one for one in known if name_key(one) == key), None)


def _required(name: str, known: Collection[str], absent: str, **where: Any) -> str:
    if (found := find_column(name, known)) is None:
        message = f"{absent} {excerpt(name)}; the closest is {excerpt(closest(name, known))}."
        raise InputError(message, choices=known, **where)
    return found


def _header_index(grid: Grid, keys: frozenset[str]) -> int:
    """The first row that has several expected names, or one and no wide row above it.

    With none, it is the first wide row: titles are narrow.
    """
    rows = [list(filter(None, row)) for row in grid.cells.head(HEADER_ROWS).rows()]
    widest = max(map(len, rows))
    wide = next(index for index, row in enumerate(rows) if 2 * len(row) > widest)
    lone = None
    for index, row in enumerate(rows if keys else ()):
        known = sum(name_key(cell) in keys for cell in row)
        if known > 1:
            return index
        if known and index <= wide:
            lone = index
            if index == wide:
                break
    return wide if lone is None else lone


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
