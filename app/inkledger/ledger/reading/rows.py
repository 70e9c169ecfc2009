"""Turns a table's lines into the rows that a model reads."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.rows import ID, OTHER_TEXT, Row, match_fields
from inkledger.budget.taxonomy import STANDARD, Schema
from inkledger.ledger.reading.amounts import number_values, read_numbers
from inkledger.ledger.reading.answers import own_columns
from inkledger.ledger.reading.columns import Columns
from inkledger.ledger.reading.kinds import header_words
from inkledger.limits import Limits
from inkledger.tables.table import Table
from inkledger.text import name_key

PHRASE_BREAK = " | "
LEADING_CODE = re.compile(r"^\d[\d.-]{2,40}(?:\s*[-:\u2013]\s*|\s+)(?=\S)")
# The field for a column whose header has one of these words. The first that is free wins.
FIELD_WORDS = {
    "Job_Title_Description": {"job", "position", "role", "assignment"},
    "Fund_Description": {"fund", "funding", "grant"},
    "Function_Description": {"function", "func", "activity"},
    "Program_Description": {"program", "programme", "project"},
    "Location_Description": {"school", "location", "site", "building", "campus"},
    "Facility_or_Department": {"department", "dept", "org", "orgn", "organization", "center"},
    "Object_Description": {"object", "obj", "account", "acct", "category"},
}


class LedgerRows(Sequence[Row]):
    """A table's lines by model field. Rows are made only when they are asked for."""

    def __init__(
        self, text: dict[str, Sequence[str]], numbers: dict[str, NDArray[np.float64]]
    ) -> None:
        self.text = text
        self.numbers = numbers

    def __len__(self) -> int:
        return len(next(iter(self.text.values())))

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        lines = range(len(self))[index]
        return self.take(lines) if isinstance(lines, range) else self.take([lines])[0]

    def take(self, lines: Iterable[int] | NDArray[np.intp]) -> list[Row]:
        chosen = lines.tolist() if isinstance(lines, np.ndarray) else list(lines)
        values: list[list[Any]] = [
            [cells[i] or None for i in chosen] for cells in self.text.values()
        ]
        values += [_nan_to_none(numbers[chosen].tolist()) for numbers in self.numbers.values()]
        return _as_rows([*self.text, *self.numbers], values)


def line_amounts(table: Table, columns: Columns) -> NDArray[np.float64]:
    """The sum of each line's amounts, which is zero where they are blank."""
    return np.nan_to_num(_added(table, columns))


def ledger_rows(table: Table, columns: Columns, schema: Schema = STANDARD) -> LedgerRows:
    text: dict[str, Sequence[str]] = {}
    for name, headers in _text_fields(columns.text, schema).items():
        is_own_field = name_key(headers[0]) == name_key(name)
        cells = [table.columns[h] if is_own_field else _uncoded(table.columns[h]) for h in headers]
        text[name] = cells[0] if len(cells) == 1 else _joined(cells)
    numbers = {}
    # A model trained on other columns has its own name for the amount.
    amount_fields = [name for name in schema.numeric if "fte" not in header_words(name)]
    for name in schema.numeric:
        header = table.find(name)
        if name not in STANDARD.numeric and header is not None:
            numbers[name] = read_numbers(table, header, columns.decimal)
        elif name not in amount_fields and columns.fte:
            numbers[name] = read_numbers(table, columns.fte, columns.decimal, usual=".")
        elif columns.amounts and (name == "Total" or amount_fields == [name]):
            numbers[name] = _added(table, columns)
    return LedgerRows(text, numbers)


def prediction_rows(
    table: Table, schema: Schema, limits: Limits
) -> tuple[list[str] | None, list[Row]]:
    """The ids, if there are any, and rows of a table whose columns are a model's fields."""
    fields = match_fields(own_columns(table), schema)
    id_header = fields.pop(ID, None)
    values: list[list[Any]] = []
    for name, header in fields.items():
        cells = table.columns[header]
        if name in schema.numeric:
            values.append(_request_numbers(table, header))
        else:
            table.check_length(header, limits.max_field_characters)
            values.append([cell or None for cell in cells])
    rows = _as_rows(list(fields), values) if fields else [{} for _ in range(len(table))]
    return None if id_header is None else list(table.columns[id_header]), rows


def _request_numbers(table: Table, header: str) -> list[float | None]:
    """As in JSON, 1.234 is a little over one, unless semicolons hint otherwise."""
    numbers = number_values(
        table,
        header,
        usual=None if table.delimiter == ";" else ".",
        advice="write it with two decimal places, or four",
    )
    return _nan_to_none(map(numbers.__getitem__, table.columns[header]))


def _text_fields(headers: Sequence[str], schema: Schema) -> dict[str, list[str]]:
    """The columns that go into each of a model's text fields."""
    known = {name_key(name): name for name in schema.text}
    fields: dict[str, list[str]] = {}
    for header in sorted(headers, key=lambda header: name_key(header) not in known):
        hinted = (
            name
            for name, hints in FIELD_WORDS.items()
            if name in schema.text
            and name not in fields
            and hints.intersection(header_words(header))
        )
        other = OTHER_TEXT if OTHER_TEXT in schema.text else schema.text[-1]
        fields.setdefault(known.get(name_key(header)) or next(hinted, other), []).append(header)
    return fields


def _uncoded(cells: Sequence[str]) -> Sequence[str]:
    """A column without the code that starts each cell, as in `100 - General Fund`."""
    sample = set(filter(None, cells[:: len(cells) // 500 | 1]))
    if not sample or sum(map(bool, map(LEADING_CODE.match, sample))) < 0.8 * len(sample):
        return cells
    plain = {cell: LEADING_CODE.sub("", cell) for cell in set(cells)}
    return list(map(plain.__getitem__, cells))


def _joined(columns: list[Sequence[str]]) -> list[str]:
    shared: dict[str, str] = {}
    joined = (PHRASE_BREAK.join(filter(None, cells)) for cells in zip(*columns, strict=True))
    return [shared.setdefault(text, text) for text in joined]


def _added(table: Table, columns: Columns) -> NDArray[np.float64]:
    usual = "." if columns.standard and table.delimiter != ";" else None
    parts = [read_numbers(table, h, columns.decimal, usual=usual) for h in columns.amounts]
    stacked = np.reshape(parts, (len(parts), len(table)))
    return np.where(np.isnan(stacked).all(axis=0), np.nan, np.nansum(stacked, axis=0))


def _nan_to_none(numbers: Iterable[float]) -> list[float | None]:
    return [number if number == number else None for number in numbers]


def _as_rows(fields: list[str], values: list[list[Any]]) -> list[Row]:
    return [dict(zip(fields, row, strict=True)) for row in zip(*values, strict=True)]
