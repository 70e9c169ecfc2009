"""A file's lines, by column, and the rows that were not lines."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from inkledger.errors import InputError, LimitError, closest, excerpt
from inkledger.text import name_key

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class StoredNumber(str):
    """A number that a workbook holds as a number, so its point is certainly a decimal point."""

    __slots__ = ()


def column_letters(index: int) -> str:
    """A spreadsheet's name for a column: A for 0, AA for 26."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def row_place(sheet: str | None, row: int) -> str:
    return f"row {row}" if sheet is None else f"sheet {excerpt(sheet)}, row {row}"


@dataclass(frozen=True)
class SetAside:
    """A row that is not a line, or a whole sheet of `count` rows."""

    place: str
    reason: str
    text: str
    count: int = 1


@dataclass(frozen=True)
class Origin:
    """The sheet that a run of lines came from, and the position of each column on it."""

    first_line: int
    sheet: str | None
    positions: dict[str, int]


@dataclass
class Table:
    """Every cell is stripped text, and a blank cell is the empty string."""

    name: str
    columns: dict[str, Sequence[str]]
    row_numbers: Sequence[int]
    origins: list[Origin]
    set_aside: list[SetAside] = field(default_factory=list)
    delimiter: str | None = None
    # The columns that have been read as numbers, by header and decimal marks.
    parsed: dict[tuple[str | None, ...], NDArray[np.float64]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {name_key(header): header for header in reversed(self.columns)}

    def find(self, name: str) -> str | None:
        """The header that `name` means, in any letter case or spacing."""
        return name if name in self.columns else self._by_key.get(name_key(name))

    def require(self, name: str, option: str | None = None) -> str:
        header = self.find(name)
        if header is None:
            raise InputError(
                f"{self.name} has no column {excerpt(name)}; "
                f"the closest is {excerpt(closest(name, self.columns))}.",
                field=name,
                option=option,
                choices=self.columns,
            )
        return header

    def place(self, line: int, header: str | None = None) -> str:
        """Where a line or cell is, as its owner sees it in a spreadsheet."""
        origin = self.origins[bisect_right(self.origins, line, key=lambda o: o.first_line) - 1]
        row = int(self.row_numbers[line])
        place = f"{self.name}, {row_place(origin.sheet, row)}"
        if header is not None:
            place += f", column {excerpt(header)}"
        if header in origin.positions:
            place += f" (cell {column_letters(origin.positions[header])}{row})"
        return place

    def check_length(self, header: str, most: int) -> None:
        cells = self.columns[header]
        if max(map(len, cells), default=0) > most:
            line = next(line for line, cell in enumerate(cells) if len(cell) > most)
            raise LimitError(
                f"Too many characters in {self.place(line, header)}: the limit is {most:,} "
                "(INKLEDGER_MAX_FIELD_CHARACTERS).",
                row=line,
                field=header,
            )

    def set_aside_counts(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for entry in self.set_aside:
            counts[entry.reason] += entry.count
        return dict(counts.most_common())
