"""The rows that `--year` and `--where` keep."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import polars as pl

from inkledger.errors import InputError, closest, excerpt
from inkledger.ledger.distinct import Distinct, Mask, mask_of
from inkledger.ledger.plan import ROW, Holds, Kind, Plan, Role
from inkledger.ledger.reading.dates import dates_of
from inkledger.ledger.reading.planning.amounts import ALL_YEARS
from inkledger.ledger.reading.rows.verdicts import Verdicts
from inkledger.ledger.reading.stack import require_column, rows_of
from inkledger.ledger.reading.survey import Survey
from inkledger.ledger.years import year_of
from inkledger.tables.numbers import parse_numbers
from inkledger.tables.table import find_column
from inkledger.text import name_key

# Stands between the values of a filter that has several.
EITHER = "|"


class Filter(NamedTuple):
    column: str
    keeps: bool
    value: str


def filter_of(text: str) -> Filter:
    if not (match := re.fullmatch(r"(.+?)(!?)=(.*)", text, re.DOTALL)):
        raise InputError(
            f"--where takes COLUMN=A, COLUMN!=A or COLUMN=LOW..HIGH, not {excerpt(text)}.",
            option="--where",
        )
    return Filter(match[1].strip(), not match[2], match[3].strip())


def is_filtered(where: Sequence[str], name: str) -> bool:
    return any(find_column(filter_of(text).column, [name]) for text in where)


def unselected(survey: Survey, plan: Plan) -> Verdicts:
    verdicts = Verdicts(len(survey.stack))
    amounts = {*plan.named(Role.AMOUNT, Role.CREDIT)}
    lacking = [
        i for i, names in enumerate(survey.stack.names) if amounts.isdisjoint(names.values())
    ]
    if amounts and lacking:
        why = "its sheet lacks the column of amounts"
        verdicts.mark(np.isin(survey.stack.sheet, lacking), Kind.UNSELECTED, why)
    cells = survey.cells
    if amounts and all(rows_of(cells[name], survey.lines).null_count() for name in amounts):
        telling = [c.name for c in plan.columns if c.holds is not Holds.MONEY or c.name in amounts]
        is_empty = cells.select(pl.all_horizontal(pl.col(telling).is_null())).to_series()
        verdicts.mark(mask_of(is_empty), Kind.NOTE, "it has no words and no amount")
    if plan.year not in (None, ALL_YEARS) and (years := survey.years) is not None:
        verdicts.mark(mask_of(years.is_null()), Kind.UNSELECTED, "it has no year")
        verdicts.mark(mask_of(years != year_of(str(plan.year))), Kind.UNSELECTED, "another year")
    for text in plan.where:
        found = filter_of(text)
        if not (plan.wide and find_column(found.column, [plan.wide.name])):
            verdicts.mark(_rows(survey, found) != found.keeps, Kind.UNSELECTED, f"--where {text}")
    return verdicts


def _rows(survey: Survey, found: Filter) -> Mask:
    names = list(survey.columns)
    if name_key(found.column) == name_key(ROW) and not find_column(ROW, names):
        return _numbered(survey, found.value)
    name = require_column(found.column, names, survey.file, "--where")
    column = survey.columns[name]
    rows = matching(survey.distinct(name), found, column.holds, column.role) & survey.lines
    values = [] if rows.any() or ".." in found.value else survey.values(name) or [""]
    if values and (found.keeps or get_close_matches(found.value[:200], values, cutoff=0.8)):
        raise InputError(
            f"No line of {survey.file} has {excerpt(found.value)} under {excerpt(name)}; the "
            f"closest is {excerpt(closest(found.value, values))}.",
            option="--where",
            choices=[f"{name}={value}" for value in values],
        )
    return rows


def matching(cells: Distinct, found: Filter, holds: Holds, role: Role) -> Mask:
    """The cells that equal one of a filter's values, or lie in its range."""
    if not found.value:
        return mask_of(cells.cells.is_null())
    values, parts = cells.values, [part.strip() for part in found.value.split(EITHER)]
    keys = {name_key(found.value), *map(name_key, parts)}
    is_kept = np.array([name_key(value) in keys for value in values], bool)
    for part in filter(None, parts):
        is_kept |= _within(values, part, holds, role)
    return cells.rows(is_kept)


def _within(values: pl.Series, span: str, holds: Holds, role: Role) -> Mask:
    """The values from `LOW..HIGH`, or equal to one figure, as dates, years, numbers or words."""
    low, is_range, high = span.partition("..")
    bounds = pl.Series(
        [low.strip() or None, (high if is_range else low).strip() or None], dtype=pl.String
    )

    def measured(texts: pl.Series) -> pl.Series:
        if holds is Holds.DATES:
            return dates_of(Distinct(texts))
        if role is Role.YEAR:
            return pl.Series([text and year_of(text) for text in texts], dtype=pl.Int32)
        leading = texts.str.extract(r"^(\d+(?:\.\d+)?)(?:$|[\s:]|-\D)").cast(pl.Float64)
        return parse_numbers(texts).point.fill_null(leading)

    limits, sizes = measured(bounds), measured(values)
    if limits.null_count() > bounds.null_count():
        limits, sizes = bounds.str.to_lowercase(), values.str.to_lowercase()
    is_kept = sizes.is_not_null()
    is_kept &= True if limits[0] is None else sizes >= limits[0]
    is_kept &= True if limits[1] is None else sizes <= limits[1]
    return mask_of(is_kept)


def _numbered(survey: Survey, value: str) -> Mask:
    """The rows of `7`, `7,9..12` or `Budget!7`."""
    stack = survey.stack
    sheet, _, numbers = value.rpartition("!")
    rows = np.zeros(len(stack), bool)
    for part in numbers.split(","):
        if not (match := re.fullmatch(r"(\d{1,9})(?:\.\.(\d{1,9}))?", part.strip())):
            raise InputError(f"{excerpt(value)} is not rows such as 7,9..12.", option="--where")
        rows |= (stack.row >= int(match[1])) & (stack.row <= int(match[2] or match[1]))
    if sheet:
        names = [str(grid.sheet) for grid in stack.grids]
        if not (found := find_column(sheet, names)):
            raise InputError(f"{survey.file} has no sheet {excerpt(sheet)}.", option="--where")
        rows &= stack.sheet == names.index(found)
    return rows
