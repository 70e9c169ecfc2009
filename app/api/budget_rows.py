"""Reads the rows of a budget request, and checks them against the fields of the model."""

import sys
from typing import Any

import msgspec
from starlette.exceptions import HTTPException

from app.api.parsing import Item, json_type, parse_items
from app.budget.taxonomy import Schema
from app.errors import InputError, LimitError, closest, excerpt
from app.ledger.formats.workbook import SIGNATURES
from app.ledger.reading import read_table
from app.ledger.rows import Row, prediction_rows
from app.limits import Limits


class RowList(msgspec.Struct, forbid_unknown_fields=True):
    rows: list[Item]


def parse_rows(body: bytes, schema: Schema, limits: Limits) -> list[Row]:
    # With the hook, 1e999 becomes infinity, and so an error that can name its field.
    return parse_items(body, RowList, RowChecker(schema, limits).check, limits, float_hook=float)


def parse_csv(body: bytes, schema: Schema, limits: Limits) -> list[Row]:
    if body.startswith(SIGNATURES):
        raise HTTPException(415, "This is a workbook, not CSV. Send it to /budget/classify.")
    table = read_table(
        body, name="the request", limits=limits, every_row=True, line_limit="max_batch"
    )
    ids, rows = prediction_rows(table, schema, limits)
    for row, name in zip(rows, ids or (), strict=False):
        row.setdefault("id", name)
    return rows


class RowChecker:
    def __init__(self, schema: Schema, limits: Limits) -> None:
        self.schema = schema
        self.limits = limits
        self.text = frozenset(schema.text)
        self.longest = limits.max_field_characters

    def check(self, row: Any, position: int) -> Row:
        if type(row) is not dict:
            raise InputError(f"rows[{position}] is {json_type(row)}, not an object.", row=position)
        text, longest = self.text, self.longest
        for field, value in row.items():
            if not (type(value) is str and field in text and len(value) <= longest):
                self._check_cell(field, value, position)
        return row

    def _check_cell(self, field: str, value: Any, position: int) -> None:
        schema = self.schema
        if field in schema.numeric:
            if value is None or (type(value) in (int, float) and abs(value) <= sys.float_info.max):
                return None
            fault = f"is {json_type(value)}, not a number"
            if type(value) in (int, float):
                fault = "is not a finite number"
        elif field in schema.text or field == "id":
            if value is None or (field == "id" and type(value) is int):
                return None
            if type(value) is str:
                return self._check_length(field, value, position)
            fault = f"is {json_type(value)}, not text"
        elif field in schema.classes:
            return None
        else:
            nearest = closest(field, [*schema.text, *schema.numeric, "id"])
            raise InputError(
                f"rows[{position}] has the unknown field {excerpt(field)}. Did you mean {nearest}?",
                row=position,
                field=field[:40],
            )
        raise InputError(f"{field} in rows[{position}] {fault}.", row=position, field=field)

    def _check_length(self, field: str, value: str, position: int) -> None:
        try:
            place = f"characters in {field} of rows[{position}]"
            self.limits.check("max_field_characters", len(value), place)
        except LimitError as error:
            error.row, error.field = position, field
            raise
