"""Classifies small ledgers in this process, and works in the output as a person would."""

import csv
import textwrap
from pathlib import Path

import openpyxl
import pytest

from inkledger.catalog import current_model
from inkledger.kinds import BUDGET
from inkledger.ledger.core import Books
from inkledger.ledger.options import ReadOptions
from inkledger.limits import Limits
from inkledger.settings import Settings
from inkledger.tables.source import Source
from tests.tables.files import as_csv

LEDGER = """
    Code,Function,Item,Amount
    007,Instruction,=1+1,"$1,234.50"
    010,@Transport,-Fuel,(500.00)
    020,+Café,Total Quality Training,
    ,,Total,734.50
"""
formats = pytest.mark.parametrize("suffix", [".csv", ".xlsx"])


def books_of(content=LEDGER, limits=None, **options):
    if isinstance(content, str):
        content = textwrap.dedent(content).lstrip("\n").encode()
    source = Source(content.name if isinstance(content, Path) else "a.csv", content)
    model = current_model(BUDGET, Settings())
    return Books([source], ReadOptions(**options), model, limits or Limits())


def written(path, content=LEDGER, **options):
    books_of(content, **options).classify(path, review=1)
    return path


def rows_in(path):
    if path.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(path)["Lines"].values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def lines_in(path):
    header, *rows = rows_in(path)
    return [dict(zip(header, row, strict=True)) for row in rows]


def rewritten(path, rows):
    if path.suffix == ".csv":
        path.write_bytes(as_csv(rows))
        return path
    book = openpyxl.load_workbook(path)
    book["Lines"].delete_rows(1, book["Lines"].max_row)
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = book["Lines"].cell(number, column, value)
            cell.data_type = "s" if cell.data_type == "f" and "SUM" not in value else cell.data_type
    book.save(path)
    return path


def typed_in(path, edits):
    """`edits` are {(line, header): text}. A new header makes a new column."""
    header, *rows = rows_in(path)
    for (line, name), text in edits.items():
        if name not in header:
            header.append(name)
        rows += [[None] for _ in range(len(rows), line + 1)]
        rows = [[*row, *[None] * (len(header) - len(row))] for row in rows]
        rows[line][header.index(name)] = text
    return rewritten(path, [header, *rows])
