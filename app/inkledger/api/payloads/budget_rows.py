"""Reads the rows of a budget request, and checks them against the fields of the model."""

import msgspec
from starlette.exceptions import HTTPException

from inkledger.api.http.parsing import Item, json_type, parse_items
from inkledger.budget.rows import Row, RowChecker
from inkledger.budget.taxonomy import Schema
from inkledger.datasets.request_body import rows_in_csv
from inkledger.errors import InputError
from inkledger.limits import Limits
from inkledger.tables.source import is_workbook


class RowList(msgspec.Struct, forbid_unknown_fields=True):
    rows: list[Item]


def parse_rows(body: bytes, schema: Schema, limits: Limits) -> list[Row]:
    checker = RowChecker(schema, limits)

    def check(row: object, position: int) -> Row:
        if type(row) is not dict:
            raise InputError(f"rows[{position}] is {json_type(row)}, not an object.", row=position)
        return checker.check(row, position)

    # With the hook, 1e999 becomes infinity, and so an error that can name its field.
    return parse_items(body, RowList, check, limits, float_hook=float)


def parse_csv(body: bytes, schema: Schema, limits: Limits) -> list[Row]:
    if is_workbook(body):
        raise HTTPException(415, "This is a workbook, not CSV. Send it to /budget/classify.")
    return rows_in_csv(body, schema, limits)
