"""The sheets that are read, one under another, with their columns lined up by name."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
import polars as pl

from inkledger.errors import InputError, closest, excerpt
from inkledger.ledger.distinct import Distinct, Ints, Mask
from inkledger.ledger.reading.headers import Headed
from inkledger.ledger.reading.vocabulary import is_plain_amount, scenario_in
from inkledger.ledger.years import year_in
from inkledger.tables.numbers import Numbers, parse_numbers
from inkledger.tables.table import find_column

Cells = TypeVar("Cells", pl.DataFrame, pl.Series)


class Stack:
    """Every row of the sheets, titles and headers too. Rows are known by their index here."""

    def __init__(self, sheets: Sequence[Headed]) -> None:
        self.grids = [sheet.grid for sheet in sheets]
        self.headers = [sheet.header for sheet in sheets]
        self.file = self.grids[0].file
        # For each sheet, its columns' names by their letters.
        self.names: list[dict[str, str]] = []
        for sheet in sheets:
            self.names.append(self._lined_up(sheet.names, bool(sheet.header)))
        self.starts = np.cumsum([0, *map(len, self.grids)])
        self.sheet = np.repeat(np.arange(len(sheets), dtype=np.int32), np.diff(self.starts))
        self.row = pl.concat([grid.rows for grid in self.grids]).to_numpy()
        self.cells = self._stacked([grid.cells for grid in self.grids])
        self._distinct: dict[str, Distinct] = {}
        self._numbers: dict[str, Numbers] = {}

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def in_body(self) -> Mask:
        """The rows under each sheet's header."""
        return self.row > np.array([max(rows, default=0) for rows in self.headers])[self.sheet]

    def numbers(self, name: str) -> Numbers:
        if name not in self._numbers:
            stored = None if self._stored is None else self._stored[name].fill_null(False)
            self._numbers[name] = parse_numbers(self.cells[name], stored)
        return self._numbers[name]

    def distinct(self, name: str) -> Distinct:
        if name not in self._distinct:
            self._distinct[name] = Distinct(self.cells[name])
        return self._distinct[name]

    def index(self, sheet: int, rows: Iterable[int]) -> Ints:
        """Where some of a sheet's row numbers are, or would be."""
        start, stop = self.starts[sheet : sheet + 2]
        found: Ints = start + np.searchsorted(self.row[start:stop], list(rows))
        return found

    def place(self, index: int, name: str | None = None) -> str:
        sheet = int(self.sheet[index])
        letters = next((key for key, known in self.names[sheet].items() if known == name), None)
        return self.grids[sheet].place(int(index - self.starts[sheet]), letters, name)

    @cached_property
    def _stored(self) -> pl.DataFrame | None:
        stored = [grid.stored for grid in self.grids if grid.stored is not None]
        return self._stacked(stored) if len(stored) == len(self.grids) else None

    def _stacked(self, frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
        named = (
            pl.DataFrame([frame[letters].alias(name) for letters, name in names.items()])
            for frame, names in zip(frames, self.names, strict=True)
        )
        return pl.concat(named, how="diagonal", rechunk=len(frames) > 1)

    def _lined_up(self, names: dict[str, str], has_header: bool) -> dict[str, str]:
        """Give a sheet's columns the names that the sheets before it use."""
        if not self.names or names == self.names[0]:
            return names
        if not has_header:
            return {letters: self.names[-1].get(letters, name) for letters, name in names.items()}
        known = list(dict.fromkeys(name for earlier in self.names for name in earlier.values()))
        lined: dict[str, str] = {}
        for letters, name in names.items():
            free = [other for other in known if other not in lined.values()]
            lined[letters] = find_column(name, free) or name
        for letters, name in lined.items():
            before = self.names[0].get(letters)
            if name not in known and before and before not in lined.values():
                lined[letters] = before if _is_same_money(name, before) else name
        return lined


def _is_same_money(one: str, other: str) -> bool:
    """`Amount` on one sheet may be `Cost` on the next, but `Budget` is not `Actual`."""
    scenarios = {scenario_in(one), scenario_in(other)} - {""}
    is_money = is_plain_amount(one) and is_plain_amount(other)
    return is_money and len(scenarios) < 2 and year_in(one) == year_in(other)


def require_columns(
    wanted: Iterable[str], names: Sequence[str], file: str, option: str, noun: str = "column"
) -> list[str]:
    """The names that are meant, or one error with each that is not there."""
    found = {name: find_column(name, names) for name in wanted}
    if missing := [name for name in found if found[name] is None]:
        said = (
            f"{file} has no {noun} {excerpt(name)}; the closest is {excerpt(closest(name, names))}."
            for name in missing
        )
        raise InputError("\n".join(said), option=option, choices=names)
    return list(dict.fromkeys(filter(None, found.values())))


def require_column(name: str, names: Sequence[str], file: str, option: str) -> str:
    return require_columns([name], names, file, option)[0]


def joined(cells: pl.DataFrame, separator: str = " | ") -> pl.Series:
    """Each row's filled cells as one text, which is null if there are none."""
    if cells.width == 1:
        return cells.to_series()
    text = pl.concat_str(pl.all(), separator=separator, ignore_nulls=True)
    return cells.select(text.replace("", None)).to_series()


def rows_of(cells: Cells, rows: Mask) -> Cells:
    """Some rows. Those of a flat file lie together, and need no copy."""
    first, count = int(rows.argmax()), int(rows.sum())
    return cells.slice(first, count) if rows[first : first + count].all() else cells.filter(rows)


def listed(names: Iterable[str], most: int = 12) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(excerpt, names[:most])) + more
