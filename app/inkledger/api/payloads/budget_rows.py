"""Reads the rows of a budget request, and checks them against the fields of the model."""

import msgspec
from starlette.exceptions import HTTPException

from inkledger.api.http.parsing import Item, json_type, parse_items
from inkledger.budget.rows import Row, RowChecker
from inkledger.budget.taxonomy import Schema
from inkledger.errors import InputError
from inkledger.limits import Limits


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
    # A worker that only ever gets JSON does without the code for tables.
    from inkledger.ledger.reading.reader import read_table
    from inkledger.ledger.reading.rows import prediction_rows
    from inkledger.tables.workbook import SIGNATURES

    if body.startswith(SIGNATURES):
        raise HTTPException(415, "This is a workbook, not CSV. Send it to /budget/classify.")
    table = read_table(
        body, name="the request", limits=limits, every_row=True, line_limit="max_batch"
    )
    ids, rows = prediction_rows(table, schema, limits)
    for row, name in zip(rows, ids or (), strict=False):
        row.setdefault("id", name)
    return rows
