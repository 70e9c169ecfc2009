"""Reading and writing tables, beside Polars' own reader and writer."""

import contextlib
import csv
import io
import random
import zipfile
from functools import partial

import polars as pl
import xlsxwriter

from inkledger.budget.taxonomy import STANDARD
from inkledger.catalog import current_model
from inkledger.datasets.request_body import rows_in_csv
from inkledger.errors import LimitError
from inkledger.kinds import BUDGET
from inkledger.ledger.core import Books
from inkledger.ledger.export.writing import write_classified
from inkledger.ledger.options import ReadOptions
from inkledger.limits import MEGABYTE, Limits
from inkledger.settings import Settings
from inkledger.tables.reader import read_grids
from inkledger.tables.source import Source

ACCOUNTS = ["Salaries", "Health insurance", "Textbooks", "Travel", "Fuel", "Software licences"]


def cases(bench):
    limits = Limits()
    for count in (1, 256):
        lines = "".join(f"{n},Textbooks {n},General Fund,{n * 7.25}\n" for n in range(count))
        body = f"id,Object_Description,Fund_Description,Total\n{lines}".encode()
        bench.call(
            f"Parse a CSV body of {count} rows",
            lambda body=body: rows_in_csv(body, STANDARD, limits),
            items=count,
        )
    if bench.data:
        report = bench.data / "districts" / "dayton_2024_report.xlsx"
        bench.call("Read Dayton's 95-sheet report", lambda: grids_of(report), items=2227)
        chicago = bench.data / "districts" / "chicago_positions_2019.csv"
        read_and_write(bench, "Chicago's table", chicago, "FTE Annual Salary", once=False)


def large_cases(bench):
    name = "a million-line table"
    if any(bench.wants(f"{verb} {name}") for verb in ("Read", "Write")):
        path = bench.folder / "table.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(invented_rows(1_000_000))
        read_and_write(bench, name, path, "Amount", once=True)
    for name, make in (
        ("Refuse a table of 3 million lines", lambda: b"Item,Amount\n" + b"Books,1\n" * 3_000_000),
        ("Refuse a workbook that unpacks to 1 GB", zip_bomb),
        ("Refuse a workbook with cells in opposite corners", sparse_workbook),
    ):
        if bench.wants(name):
            content = make()
            bench.call(name, lambda content=content: refuse(content), once=True)


def grids_of(content):
    return read_grids(Source("table", content), Limits())


def read_and_write(bench, name, path, amount, *, once):
    model = current_model(BUDGET, Settings())
    labelled = Books(
        [Source("table", path)], ReadOptions(amount=(amount,)), model, Limits()
    ).labelled()
    timing = {"items": len(labelled.ledgers[0]), "once": once}
    bench.call(f"Read {name}", lambda: grids_of(path), **timing)
    bench.call(
        f"Read {name}, Polars alone", lambda: pl.read_csv(path, infer_schema=False), **timing
    )

    def write(out):
        out.unlink(missing_ok=True)
        write_classified(out, labelled, range(200), [], [], Limits())

    # A workbook of a million lines takes minutes.
    for kind in ("CSV",) if once else ("CSV", "XLSX"):
        out = bench.folder / f"table-out.{kind.lower()}"
        bench.call(f"Write {name} as {kind}", lambda out=out: write(out), **timing)
        if not out.exists():
            continue
        bench.call(f"Read {name} back from {kind}", lambda out=out: grids_of(out), **timing)
        if kind == "CSV":
            write_alone = partial(pl.read_csv(out, infer_schema=False).write_csv, out)
            bench.call(f"Write {name} as CSV, Polars alone", write_alone, **timing)
        out.unlink()


def invented_rows(count):
    rng = random.Random(0)
    yield ["School", "Unit", "Account", "Memo", "FTE", "Amount"]
    for line in range(count):
        school, cents = line // 25_000, rng.randrange(-(10**4), 10**7)
        memo = f"For room {rng.randrange(300)}"
        yield [
            f"School {school}",
            f"{school:03}",
            rng.choice(ACCOUNTS),
            memo,
            0.5,
            f"{cents / 100:,.2f}",
        ]


def refuse(content):
    with contextlib.suppress(LimitError):
        grids_of(content)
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
