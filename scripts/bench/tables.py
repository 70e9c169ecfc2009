"""Reading and writing tables, apart from any model."""

import contextlib
import csv
import io
import random
import zipfile

import numpy as np
import xlsxwriter

from inkledger.budget.taxonomy import CLASSES, STANDARD
from inkledger.errors import LimitError
from inkledger.ledger.export.columns import Classified, LabelColumn
from inkledger.ledger.export.writing import write_classified
from inkledger.ledger.reading.columns import choose_columns
from inkledger.ledger.reading.reader import read_table
from inkledger.ledger.reading.rows import ledger_rows, prediction_rows
from inkledger.limits import MEGABYTE, Limits

ACCOUNTS = ["Salaries", "Health insurance", "Textbooks", "Travel", "Fuel", "Software licences"]


def cases(bench):
    limits = Limits()
    for count in (1, 256):
        lines = "".join(f"{n},Textbooks {n},General Fund,{n * 7.25}\n" for n in range(count))
        body = f"id,Object_Description,Fund_Description,Total\n{lines}".encode()
        bench.call(
            f"Parse a CSV body of {count} rows",
            lambda body=body: prediction_rows(read_table(body, every_row=True), STANDARD, limits),
            items=count,
        )
    if bench.data:
        report = bench.data / "districts" / "dayton_2024_report.xlsx"
        bench.call("Read Dayton's 95-sheet report", lambda: read_table(report), items=2227)
        chicago = bench.data / "districts" / "chicago_positions_2019.csv"
        read_and_write(bench, "Chicago's table", chicago, "FTE Annual Salary", once=False)


def large_cases(bench):
    for name, subtotals in (("a million-line table", False), ("a million-line report", True)):
        if any(bench.wants(f"{verb} {name}") for verb in ("Read", "Write")):
            path = bench.folder / "table.csv"
            with path.open("w", newline="") as file:
                csv.writer(file).writerows(invented_rows(1_000_000, subtotals=subtotals))
            read_and_write(bench, name, path, "Amount", once=True)
    for name, make in (
        ("Refuse a table of 3 million lines", lambda: b"Item,Amount\n" + b"Books,1\n" * 3_000_000),
        ("Refuse a workbook that unpacks to 1 GB", zip_bomb),
        ("Refuse a workbook with cells in opposite corners", sparse_workbook),
    ):
        if bench.wants(name):
            content = make()
            bench.call(name, lambda content=content: refuse(content), once=True)


def read_and_write(bench, name, path, amount, *, once):
    def read():
        table = read_table(path)
        columns = choose_columns(table, amount=[amount])
        ledger_rows(table, columns)
        return table, columns

    table, columns = read()
    bench.call(f"Read {name}", read, items=len(table), once=once)
    rng = np.random.default_rng(0)
    labels = {
        label: LabelColumn(names, rng.integers(len(names), size=len(table)), rng.random(len(table)))
        for label, names in CLASSES.items()
    }
    classified = Classified(table, columns, labels, {}, range(200))
    for suffix in ("csv", "xlsx"):
        out = bench.folder / f"table-out.{suffix}"
        timing = {"items": len(table), "once": once}
        kind = suffix.upper()
        bench.call(
            f"Write {name} as {kind}", lambda out=out: write_classified(out, classified), **timing
        )
        if out.exists():
            bench.call(f"Read {name} back from {kind}", lambda out=out: read_table(out), **timing)
            out.unlink()


def invented_rows(count, *, subtotals):
    """Lines in groups of twenty. A report names each group once, and totals it."""
    rng = random.Random(0)
    yield ["School", "Unit", "Account", "Memo", "FTE", "Amount"]
    for group in range(count // 20):
        school, cents = f"School {group}", [rng.randrange(-(10**4), 10**7) for _ in range(20)]
        for index, amount in enumerate(cents):
            memo = f"Invoice {rng.randrange(10**7)} for room {rng.randrange(300)}"
            shown = "" if subtotals and index else school
            yield [
                shown,
                f"{group % 999:03}",
                rng.choice(ACCOUNTS),
                memo,
                0.5,
                f"{amount / 100:,.2f}",
            ]
        if subtotals:
            yield [f"{school} Total", "", "", "", 10, f"{sum(cents) / 100:,.2f}"]


def refuse(content):
    with contextlib.suppress(LimitError):
        read_table(content)
        raise RuntimeError("The file was not refused.")


def zip_bomb():
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(1024):
            member.write(bytes(MEGABYTE))
    return file.getvalue()


def sparse_workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Item")
        sheet.write("CA1048576", 1)
    return file.getvalue()
