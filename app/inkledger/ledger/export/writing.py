"""Writes a classified ledger as CSV or as a workbook."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from inkledger.errors import InputError, LimitError
from inkledger.files import protect_inputs, written_whole
from inkledger.ledger.export.columns import Classified, Summary, classified_of
from inkledger.ledger.export.delimited import is_ascii, write_csv
from inkledger.ledger.export.overwriting import protect_work, set_aside_path
from inkledger.ledger.export.seal import seal_csv, seal_workbook
from inkledger.ledger.export.workbook import write_workbook
from inkledger.ledger.review.labelled import Labelled
from inkledger.limits import Limits
from inkledger.progress import Progress, silent

EXCEL_LINES = 1_048_575
EXCEL_COLUMNS = 16_384


def check_output(path: Path, inputs: Sequence[Path]) -> None:
    """Refuse, before any work is done, a name that could not or should not be written."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"The output {path.name} must end in .csv or .xlsx.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    for target in (path, set_aside_path(path)):
        protect_inputs(target, inputs)


def write_classified(
    path: Path,
    labelled: Labelled,
    review: Sequence[int],
    summary: Summary,
    inputs: Sequence[Path],
    limits: Limits,
    progress: Progress = silent,
) -> list[Path]:
    """Write the first ledger, whole or not at all, and never over a person's work.

    Returns the files written. A CSV file has no second sheet, so rows set aside go beside it.
    """
    classified, beside = classified_of(labelled, review), set_aside_path(path)
    protect_work(path, classified.lines, inputs, limits)
    with written_whole(path) as partial, partial.open("w+b") as file:
        if path.suffix.lower() == ".xlsx":
            _as_workbook(file, classified, summary, limits, progress)
        elif set_aside := _as_csv(file, classified, progress):
            with written_whole(beside) as rest:
                rest.write_bytes(set_aside)
            return [path, beside]
        else:
            beside.unlink(missing_ok=True)
    return [path]


def classified_bytes(
    suffix: str,
    labelled: Labelled,
    review: Sequence[int],
    summary: Summary,
    limits: Limits,
    at: int = 0,
) -> bytes:
    classified, file = classified_of(labelled, review, at), io.BytesIO()
    if suffix.endswith("xlsx"):
        _as_workbook(file, classified, summary, limits, silent)
    else:
        _as_csv(file, classified, silent)
    return file.getvalue()


def _as_csv(file: BinaryIO, classified: Classified, progress: Progress) -> bytes:
    """Write the lines, and return the file of rows set aside, which is empty if there are none."""
    marked, rest = not is_ascii([classified.lines, classified.set_aside]), io.BytesIO()
    write_csv(file, classified.lines, classified.money, marked=marked, progress=progress)
    if len(classified.set_aside):
        write_csv(rest, classified.set_aside, {"Amount"}, marked=marked)
    seal_csv(file, rest.getvalue(), classified.has_answers)
    return rest.getvalue()


def _as_workbook(
    file: BinaryIO, classified: Classified, summary: Summary, limits: Limits, progress: Progress
) -> None:
    tables = classified.lines, classified.set_aside
    cells = sum(table.height * table.width for table in tables)
    # A larger one could be written, but would need too much memory to come back.
    for count, most, what in (
        (max(map(len, tables)), EXCEL_LINES, "lines"),
        (classified.lines.width, EXCEL_COLUMNS, "columns"),
        (cells, limits.max_workbook_cells, "cells (INKLEDGER_MAX_WORKBOOK_CELLS)"),
    ):
        if count > most:
            raise LimitError(
                f"A workbook holds {most:,} {what} and this would have {count:,}: "
                "write a .csv file instead."
            )
    write_workbook(file, classified, summary, progress)
    seal_workbook(file, classified.has_answers)
