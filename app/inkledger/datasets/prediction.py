"""Reads a table whose columns are a model's fields. Every row under the header is predicted."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import polars as pl

from inkledger.budget.rows import ID, Row, match_fields
from inkledger.budget.taxonomy import Schema
from inkledger.ledger.added_columns import added_headers
from inkledger.limits import Limits
from inkledger.tables.grid import filled_rows
from inkledger.tables.source import Source
from inkledger.tables.table import Table, read_tables

UNAMBIGUOUS = "write it with two decimal places, or four"


def fields_to_predict(
    source: Source,
    schema: Schema,
    limits: Limits,
    *,
    sheets: Sequence[str] = (),
    encoding: str | None = None,
    line_limit: str = "max_ledger_lines",
) -> pl.DataFrame:
    """A column for each field that the file has, and for its ids if it has any."""
    tables = read_tables(
        source,
        limits,
        encoding,
        expected=(ID, *schema.text, *schema.numeric),
        sheets=sheets,
        line_limit=line_limit,
        # Only its position ties a row with no id to its result, so an empty one stays.
        keep_empty=True,
    )
    return pl.concat([_fields(table, schema) for table in tables], how="diagonal")


def as_rows(fields: pl.DataFrame) -> list[Row]:
    names = fields.columns
    return [dict(zip(names, row, strict=False)) for row in fields.rows()]


def _fields(table: Table, schema: Schema) -> pl.DataFrame:
    headers = _matched(tuple(table.headers), schema)
    numeric = {field: header for field, header in headers.items() if field in schema.numeric}
    columns = {field: table[header] for field, header in headers.items()}
    columns |= zip(numeric, _numbers(table, list(numeric.values())), strict=True)
    # A file of nothing but labels still has rows.
    fields = pl.DataFrame(columns or {schema.text[0]: table.grid.cells[:, 0].clear(len(table))})
    if ID not in fields or not fields[ID].has_nulls():
        return fields
    return fields.filter(filled_rows(table.grid)).with_columns(pl.col(ID).fill_null(""))


@lru_cache(maxsize=64)
def _matched(headers: tuple[str, ...], schema: Schema) -> dict[str, str]:
    added = added_headers(headers)
    return match_fields([header for header in headers if header not in added], schema)


def _numbers(table: Table, headers: Sequence[str]) -> Iterator[pl.Series]:
    """As in JSON, 1.234 is a little over one, unless other cells or semicolons hint otherwise."""
    columns = [table.grid.numbers(table.letters[header]) for header in headers]
    proved = set().union(*(numbers.marks for numbers in columns))
    usual = proved.pop() if len(proved) == 1 else None if table.grid.delimiter == ";" else "."
    for header, numbers in zip(headers, columns, strict=True):
        place = partial(table.place, header=header)
        yield numbers.checked(None if numbers.marks else usual, place, header, UNAMBIGUOUS)
