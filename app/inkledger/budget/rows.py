"""What makes a row fit for a model, whether it came as JSON, a tensor, a table or a data frame."""

import sys
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from inkledger.budget.taxonomy import CLASSES, TEXT_FIELDS, Schema
from inkledger.errors import InputError, LimitError, closest, excerpt
from inkledger.limits import Limits
from inkledger.text import name_key

Row = dict[str, Any]

ID = "id"
OTHER_TEXT = "text"
# pandas gives the last name to an unnamed first column.
ID_KEYS = (ID, "", "unnamed0")
COMPETITION_KEYS = frozenset(map(name_key, TEXT_FIELDS)) - {"vendor", OTHER_TEXT}


def is_competition_file(names: Iterable[str]) -> bool:
    """Whether all fourteen text fields are there."""
    return COMPETITION_KEYS.issubset(map(name_key, names))


def match_fields(names: Iterable[str], schema: Schema) -> dict[str, str]:
    """The name that each field, and the id, goes by. Labels are ignored, and strangers refused."""
    keys = {name: name_key(name) for name in names}
    known = {name_key(field): field for field in schema.fields}
    ignored = {*ID_KEYS, *map(name_key, (*CLASSES, *schema.classes))}
    # Other columns of a competition file are left alone, unless one misspells a missing field.
    is_full = is_competition_file(keys)
    missing = known.keys() - {*keys.values(), "vendor", OTHER_TEXT}
    found: dict[str, str] = {}
    for name, key in keys.items():
        if (field := known.get(key)) in found:
            raise InputError(f"The field {field} is given twice.", field=field)
        if field:
            found[field] = name
        elif key not in ignored and (
            not is_full or get_close_matches(key[:100], missing, cutoff=0.8)
        ):
            message = f"{excerpt(name)} is not a field. {_advice(name, schema)}"
            raise InputError(message, field=name[:40])
    ids = [name for key in ID_KEYS if key not in known for name in keys if keys[name] == key]
    return found | ({ID: ids[0]} if ids else {})


def _advice(name: str, schema: Schema) -> str:
    nearest = closest(name, [*schema.fields, ID])
    if get_close_matches(name[:100].casefold(), [nearest.casefold()]):
        return f"Did you mean {nearest}?"
    return f"The closest is {nearest}. To label a ledger with columns of its own, use classify."


class RowChecker:
    def __init__(self, schema: Schema, limits: Limits) -> None:
        self._schema = schema
        self._limits = limits
        self._text = frozenset(schema.text)
        self._exact = self._text | {*schema.numeric, ID}
        self._match = lru_cache(maxsize=64)(lambda names: match_fields(names, schema))

    def check(self, row: Row, position: int) -> Row:
        return self.check_values(self.by_field(row, position), position)

    def by_field(self, row: Row, position: int) -> Row:
        """The row under the fields' own names, without what the model ignores."""
        if row.keys() <= self._exact:
            return row
        try:
            return {field: row[name] for field, name in self._match(tuple(row)).items()}
        except InputError as error:
            raise InputError(
                f"rows[{position}]: {error}", row=position, field=error.field
            ) from None

    def check_values(self, row: Row, position: int) -> Row:
        text, longest = self._text, self._limits.max_field_characters
        for field, value in row.items():
            is_plain_text = type(value) is str and field in text and len(value) <= longest
            if not (is_plain_text or value is None):
                self._check_value(field, value, position)
        return row

    def _check_value(self, field: str, value: object, position: int) -> None:
        if field in self._schema.numeric:
            if not isinstance(value, int | float) or isinstance(value, bool):
                fault = f"is {excerpt(value)}, not a number"
            elif abs(value) <= sys.float_info.max:
                return
            else:
                fault = "is not a finite number"
        elif isinstance(value, str):
            try:
                place = f"characters in {field} of rows[{position}]"
                self._limits.check("max_field_characters", len(value), place)
            except LimitError as error:
                raise LimitError(str(error), row=position, field=field) from None
            return
        elif field == ID and type(value) is int:
            return
        else:
            fault = f"is {excerpt(value)}, not text"
        raise InputError(f"{field} in rows[{position}] {fault}.", row=position, field=field)
