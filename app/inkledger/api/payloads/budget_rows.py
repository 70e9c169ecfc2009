"""Reads the rows of a budget request, and checks them against the fields of the model."""

from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any

import msgspec
from starlette.exceptions import HTTPException

from inkledger.api.http.parsing import Item, json_type, parse_items
from inkledger.budget.rows import ID, Row, RowChecker
from inkledger.budget.taxonomy import Schema
from inkledger.datasets.request_body import rows_in_csv
from inkledger.errors import InputError
from inkledger.limits import Limits
from inkledger.tables.source import is_workbook

# A larger body is read row by row, which stops at the batch limit and lets other threads run.
PLAIN_BYTES = 512 * 1024

# A row's values in the order of the schema's fields, and then its id.
Record = tuple[Any, ...]


class RowList(msgspec.Struct, forbid_unknown_fields=True):
    rows: list[Item]


def parse_rows(body: bytes, schema: Schema, limits: Limits) -> list[Record]:
    # Of two lists of rows, msgspec would keep the last and say nothing.
    is_single = body.count(b'"rows"', 0, body.rfind(b"[", 0, PLAIN_BYTES)) == 1
    if is_single and len(body) <= PLAIN_BYTES and ID not in schema.fields:
        with suppress(ValueError, msgspec.DecodeError):  # The checker will say what is wrong.
            plain = _plain_decoder(schema, limits.max_field_characters).decode(body).rows
            if len(plain) <= limits.max_batch:
                return list(map(msgspec.structs.astuple, plain))
    checker = RowChecker(schema, limits)

    def check(row: object, position: int) -> Record:
        if type(row) is not dict:
            raise InputError(f"rows[{position}] is {json_type(row)}, not an object.", row=position)
        return _record(checker.check(row, position), schema)

    # With the hook, 1e999 becomes infinity, and so an error that can name its field.
    return parse_items(body, RowList, check, limits, float_hook=float)


@lru_cache(maxsize=4)
def _plain_decoder(schema: Schema, longest: int) -> msgspec.json.Decoder[Any]:
    """Takes rows that need no checker, with exact names and types, in half the time."""
    text: Any = Annotated[str, msgspec.Meta(max_length=longest)]
    types: dict[str, Any] = dict.fromkeys(schema.text, text | None)
    types |= dict.fromkeys(schema.numeric, float | None)
    types[ID] = text | int | None
    names = {f"field_{position}": name for position, name in enumerate(types)}
    fields = list(zip(names, types.values(), (*schema.blanks, None), strict=True))
    row = msgspec.defstruct("PlainRow", fields, rename=names, forbid_unknown_fields=True, gc=False)
    rows = [("rows", list[row])]  # type: ignore[valid-type]
    return msgspec.json.Decoder(msgspec.defstruct("PlainRows", rows, forbid_unknown_fields=True))


def parse_csv(body: bytes, schema: Schema, limits: Limits) -> list[Record]:
    if is_workbook(body):
        raise HTTPException(415, "This is a workbook, not CSV. Send it to /budget/classify.")
    return [_record(row, schema) for row in rows_in_csv(body, schema, limits)]


def _record(row: Row, schema: Schema) -> Record:
    return (*schema.record(row), row.get(ID))
