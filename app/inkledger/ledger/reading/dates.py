"""Columns of dates and of years, as values."""

import polars as pl

from inkledger.ledger.reading.stack import by_value
from inkledger.ledger.years import year_of

_FORMATS = ("%m/%d/%y", "%m/%d/%Y", "%Y-%m-%d", "%d.%m.%Y", "%d-%b-%y", "%d-%b-%Y", "%m-%d-%Y")
# The month in which a school's fiscal year starts, where only dates tell the year.
JULY = 7


def dates_of(cells: pl.Series) -> pl.Series:
    day = pl.first().str.replace(r"[ T]\d\d?:.*", "")
    return by_value(cells, pl.coalesce(day.str.to_date(f, strict=False) for f in _FORMATS))


def fiscal_years(dates: pl.Series) -> pl.Series:
    return dates.dt.year() + (dates.dt.month() >= JULY)


def years_named(cells: pl.Series) -> pl.Series:
    values = cells.unique().drop_nulls()
    years = pl.Series([year_of(value) for value in values], dtype=pl.Int32)
    return cells.replace_strict(values, years, default=None)
