"""The rows of a CSV request.

Each step in Polars costs as much as a whole small request, and loading it costs a worker memory.
So a body that leaves nothing to work out, as programs send them, is taken as it stands.
"""

import csv
import io
import re
from itertools import islice

from inkledger.budget.rows import ID, Row, match_fields
from inkledger.budget.taxonomy import Schema
from inkledger.errors import InputError
from inkledger.limits import MEGABYTE, Limits
from inkledger.tables.source import Source

SMALL_BODY = 4 * MEGABYTE
PLAIN_NUMBER = re.compile(r"(?:-?[0-9]{1,12}(?:\.[0-9]+)?)?")
# What the table reader would have to look into.
IRREGULAR = re.compile(r'["\0-\x08\n-\x1f]|\t,\t')


def rows_in_csv(body: bytes, schema: Schema, limits: Limits) -> list[Row]:
    if len(body) < SMALL_BODY and (rows := _regular_rows(body, schema, limits)):
        return rows
    from inkledger.datasets.prediction import as_rows, fields_to_predict

    source = Source("the request", body)
    return as_rows(fields_to_predict(source, schema, limits, line_limit="max_batch"))


def _regular_rows(body: bytes, schema: Schema, limits: Limits) -> list[Row] | None:
    """The rows of UTF-8 with commas, a header on top, full rows and plain numbers."""
    records = csv.reader(io.TextIOWrapper(io.BytesIO(body), "utf-8-sig", newline=""), strict=True)
    try:
        header, *lines = islice(records, limits.max_batch + 2)
        fields = match_fields(header, schema)
    except (ValueError, csv.Error, InputError):
        return None
    is_table = fields and len(set(header)) == len(header) and len(lines) <= limits.max_batch
    if not is_table or set(map(len, lines)) != {len(header)}:
        return None
    if any(
        IRREGULAR.search(text := "\t".join(["", *line, ""])) or text.isspace() for line in lines
    ):
        return None
    columns = dict(zip(header, zip(*lines, strict=True), strict=True))
    if max(max(map(len, cells)) for cells in columns.values()) > limits.max_field_characters:
        return None
    values: list[list[str | None] | list[float | None]] = []
    for field, name in fields.items():
        cells = list(map(str.strip, columns[name]))
        if field not in schema.numeric:
            values.append([cell or ("" if field == ID else None) for cell in cells])
        elif all(map(PLAIN_NUMBER.fullmatch, cells)):
            values.append([float(cell) if cell else None for cell in cells])
        else:
            return None
    return [dict(zip(fields, row, strict=True)) for row in zip(*values, strict=True)]
