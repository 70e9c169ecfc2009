"""A column's different cells. A rule about words is worked out once for each, not for each row."""

import re
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Ints = NDArray[np.int64]

# Python matches this many cells in the time that Polars takes to compile a pattern.
FEW = 200


class Distinct:
    def __init__(self, cells: pl.Series) -> None:
        self.cells = cells
        self.values = cells.unique().drop_nulls().sort()

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def of_row(self) -> NDArray[np.unsignedinteger]:
        """Each row's place among the values. Blanks have the place after the last."""
        places = self.cells.cast(pl.Enum(self.values)).to_physical()
        return places.fill_null(len(self)).to_numpy()

    def rows(self, which: Mask) -> Mask:
        """The rows that hold some of the values."""
        if not which.any():
            return np.zeros(len(self.cells), bool)
        return np.append(which, False).take(self.of_row)

    def saying(self, pattern: str, unless: str | None = None) -> Mask:
        """The rows whose cell has a pattern."""
        found = says(self.values, pattern)
        if unless and found.any():
            found[found] = ~says(self.values.filter(found), unless)
        return self.rows(found)

    def among(self, rows: Mask) -> Mask:
        """The values that some rows hold."""
        held = np.zeros(len(self) + 1, bool)
        held[self.of_row[rows]] = True
        return held[:-1]

    def sums(self, figures: Ints) -> Ints:
        """The sum of each value's rows."""
        return np.bincount(self.of_row, figures, len(self) + 1)[:-1].astype(np.int64)

    def spread(self, results: pl.Series) -> pl.Series:
        """For each row, what goes with its value."""
        return results.extend_constant(None, 1).gather(pl.Series(self.of_row))

    def map(self, rule: pl.Expr) -> pl.Series:
        """For each row, a rule about `pl.first()`."""
        return self.spread(self.values.to_frame().select(rule).to_series())


def says(texts: pl.Series, pattern: str) -> Mask:
    if len(texts) > FEW:
        return mask_of(texts.str.contains(pattern))
    search = re.compile(pattern).search
    return np.array([bool(text and search(text)) for text in texts.to_list()], bool)


def mask_of(flags: pl.Series) -> Mask:
    return (flags.fill_null(False) if flags.has_nulls() else flags).to_numpy(writable=True)
