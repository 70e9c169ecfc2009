"""Checks the rows of a budget request against the fields of the model."""

import sys
from typing import Any

import msgspec

from app.api.parsing import Item, json_type, parse_items
from app.budget.taxonomy import Schema
from app.errors import InputError, LimitError, closest, excerpt
from app.limits import Limits

Row = dict[str, Any]


class RowList(msgspec.Struct, forbid_unknown_fields=True):
    rows: list[Item]


class RowChecker:
    def __init__(self, schema: Schema, limits: Limits) -> None:
        self.schema = schema
        self.limits = limits

    def parse(self, body: bytes) -> list[Row]:
        # With the hook, 1e999 becomes infinity, and so an error that can name its field.
        return parse_items(body, RowList, self.check, self.limits, float_hook=float)

    def check(self, row: Any, position: int) -> Row:
        if type(row) is not dict:
            raise InputError(f"rows[{position}] is {json_type(row)}, not an object.", row=position)
        text, longest = self.schema.text, self.limits.max_field_characters
        for field, value in row.items():
            if not (type(value) is str and len(value) <= longest and field in text):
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
