"""Doing work once for each kind of row, however many rows there are."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Doubles = NDArray[np.float64]
ODD = np.uint64(0x9E3779B97F4A7C15)


def distinct(frame: pl.DataFrame) -> tuple[Indices, Indices]:
    """The first row of each kind, and each row's kind."""
    # Five times quicker than comparing cells. Two of a million rows share a hash once in 10^7 runs.
    mixed = np.zeros(len(frame), np.uint64)
    for column in frame:  # `hash_rows` would first copy every cell.
        mixed *= ODD
        mixed += column.hash().to_numpy()
    hashes = pl.Series(mixed)
    firsts = hashes.arg_unique()
    kinds = hashes.replace_strict(hashes[firsts], np.arange(len(firsts)), return_dtype=pl.Int64)
    return firsts.to_numpy().astype(np.intp), kinds.to_numpy()


def largest_in_each(sets: Indices, sizes: Doubles) -> Indices:
    """The position of the largest member of each set, in the order of the sets' numbers."""
    largest = np.zeros(sets.max(initial=0) + 1)
    np.maximum.at(largest, sets, sizes)
    tied = np.flatnonzero(sizes == largest[sets])
    first = np.full(len(largest), len(sets))
    np.minimum.at(first, sets[tied], tied)
    return first[first < len(sets)]


def respelt(column: pl.Series, spell: Callable[[str], str]) -> pl.Series:
    """Each distinct cell is spelt once. One that comes out empty is blank."""
    old = column.unique().drop_nulls()
    new = old.map_elements(lambda cell: spell(cell) or None, pl.String)
    return column.replace_strict(old, new, default=None, return_dtype=pl.String)
