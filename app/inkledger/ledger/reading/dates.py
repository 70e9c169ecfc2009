"""Columns of dates and of years, as values."""

import polars as pl

from inkledger.ledger.distinct import Distinct
from inkledger.ledger.years import year_of

_FORMATS = (
    *("%m/%d/%y", "%m/%d/%Y", "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m-%d-%Y", "%Y%m%d"),
    *("%d-%b-%y", "%d-%b-%Y", "%d %B %Y", "%B %d, %Y", "%d/%m/%Y"),
)
# The month in which a school's fiscal year starts, where only dates tell the year.
JULY = 7


def dates_of(cells: Distinct) -> pl.Series:
    day = pl.first().str.replace(r"[ T]\d\d?:.*", "").str.replace(r"^(\d{6})$", "${1}01")
    return cells.map(pl.coalesce(day.str.to_date(form, strict=False) for form in _FORMATS))


def fiscal_years(dates: pl.Series) -> pl.Series:
    return dates.dt.year() + (dates.dt.month() >= JULY)


def years_named(cells: Distinct) -> pl.Series:
    return cells.spread(pl.Series([year_of(value) for value in cells.values], dtype=pl.Int32))
