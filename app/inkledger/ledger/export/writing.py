"""Writes a classified ledger as CSV or as a workbook."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from inkledger.cells import as_csv_cell, as_text
from inkledger.errors import InputError, LimitError
from inkledger.files import written_whole
from inkledger.ledger.export.columns import (
    SET_ASIDE_HEADERS,
    TEXT_STYLES,
    Classified,
    OutputColumn,
    Style,
    output_columns,
    rendered_rows,
)
from inkledger.progress import Progress, silent
from inkledger.tables.table import Table

EXCEL_LINES = 1_048_575
EXCEL_COLUMNS = 16_384
PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def check_output(path: Path, table: Table, source: Path | None = None) -> None:
    """Refuse, before any work is done, an output that could not or should not be written."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise InputError(f"The output {path.name} must end in .csv or .xlsx.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    for target in (path, _set_aside_path(path)):
        if source is not None and target.exists() and target.samefile(source):
            raise InputError(f"{target} is the input; choose another name for the output.")
    if suffix == ".xlsx" and len(table) > EXCEL_LINES:
        raise LimitError(
            f"A workbook holds {EXCEL_LINES:,} lines and {table.name} has {len(table):,}: "
            "write a .csv file instead."
        )


def write_classified(path: Path, classified: Classified, progress: Progress = silent) -> list[Path]:
    """Returns the files written. A CSV file has no second sheet, so rows set aside go beside it."""
    table = classified.table
    check_output(path, table)
    columns = output_columns(classified)
    if path.suffix.lower() == ".xlsx":
        from inkledger.ledger.export.workbook import write_workbook

        if len(columns) > EXCEL_COLUMNS:
            raise LimitError(f"A workbook holds {EXCEL_COLUMNS:,} columns: write a .csv instead.")
        with written_whole(path) as partial:
            write_workbook(partial, classified, columns, progress)
        return [path]
    with written_whole(path) as partial:
        _write_lines(partial, columns, progress)
        if table.set_aside:
            with written_whole(_set_aside_path(path)) as beside:
                _write_set_aside(beside, table)
    return [path, _set_aside_path(path)] if table.set_aside else [path]


def _set_aside_path(path: Path) -> Path:
    return path.with_suffix(".set-aside.csv")


def _write_lines(path: Path, columns: Sequence[OutputColumn], progress: Progress) -> None:
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without.
    is_ascii = all(c.header.isascii() and all(map(str.isascii, c.cells)) for c in columns)
    with path.open("w", encoding="ascii" if is_ascii else "utf-8-sig", newline="") as file:
        file.write(",".join(_csv_cell(Style.TEXT, column.header) for column in columns) + "\n")
        for rows in rendered_rows(columns, _csv_cell, progress):
            file.write("\n".join(map(",".join, rows)) + "\n")


def _csv_cell(style: Style, cell: str) -> str:
    if style not in TEXT_STYLES or (cell[:1] == "-" and PLAIN_NUMBER.fullmatch(cell)):
        return cell
    return as_csv_cell(cell)


def _write_set_aside(path: Path, table: Table) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(SET_ASIDE_HEADERS)
        writer.writerows((e.place, e.reason, e.count, as_text(e.text)) for e in table.set_aside)
