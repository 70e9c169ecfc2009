"""Writes a classified ledger as CSV or as a workbook."""

import filecmp
import io
from collections.abc import Sequence
from pathlib import Path

from inkledger.errors import InputError, LimitError
from inkledger.files import written_whole
from inkledger.ledger.export.columns import Classified, Summary, classified_of
from inkledger.ledger.export.delimited import is_ascii, write_csv
from inkledger.ledger.export.overwriting import protect_work
from inkledger.ledger.export.workbook import write_workbook
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.labelled import Labelled
from inkledger.limits import Limits
from inkledger.progress import Progress, silent

EXCEL_LINES = 1_048_575
EXCEL_COLUMNS = 16_384


def check_output(path: Path, ledger: Ledger, inputs: Sequence[Path] = ()) -> None:
    """Refuse, before any work is done, an output that could not or should not be written."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise InputError(f"The output {path.name} must end in .csv or .xlsx.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    for target in (path, _set_aside_path(path)):
        if target.exists() and any(map(target.samefile, inputs)):
            raise InputError(f"{target} is the input; choose another name for the output.")
    if suffix == ".xlsx":
        _check_size(*ledger.cells.shape)


def write_classified(
    path: Path,
    labelled: Labelled,
    review: Sequence[int],
    summary: Summary,
    limits: Limits,
    progress: Progress = silent,
) -> list[Path]:
    """Write the first ledger, whole or not at all, and never over a person's work.

    Returns the files written. A CSV file has no second sheet, so rows set aside go beside it.
    """
    classified = classified_of(labelled, review)
    if path.suffix.lower() == ".csv":
        return _write_csv_files(path, classified, limits, progress)
    _check_sheets(classified)
    protect_work(path, classified, limits)
    with written_whole(path) as partial, partial.open("wb") as file:
        write_workbook(file, classified, summary, progress)
    return [path]


def classified_bytes(
    suffix: str, labelled: Labelled, review: Sequence[int], summary: Summary, at: int = 0
) -> bytes:
    classified, file = classified_of(labelled, review, at), io.BytesIO()
    if suffix.endswith("xlsx"):
        _check_sheets(classified)
        write_workbook(file, classified, summary)
    else:
        write_csv(file, classified.lines, classified.money, marked=not is_ascii([classified.lines]))
    return file.getvalue()


def _write_csv_files(
    path: Path, classified: Classified, limits: Limits, progress: Progress
) -> list[Path]:
    beside, set_aside = _set_aside_path(path), classified.set_aside
    marked = not is_ascii([classified.lines, set_aside])
    with written_whole(path) as partial:
        with partial.open("wb") as file:
            write_csv(file, classified.lines, classified.money, marked=marked, progress=progress)
        # Comparing is far quicker than reading, and an untouched output is often the same.
        if not (path.is_file() and filecmp.cmp(path, partial, shallow=False)):
            protect_work(path, classified, limits)
        if set_aside.is_empty():
            beside.unlink(missing_ok=True)
            return [path]
        with written_whole(beside) as rest, rest.open("wb") as file:
            write_csv(file, set_aside, {"Amount"}, marked=marked)
    return [path, beside]


def _set_aside_path(path: Path) -> Path:
    return path.with_suffix(".set-aside.csv")


def _check_sheets(classified: Classified) -> None:
    _check_size(*classified.lines.shape)
    _check_size(*classified.set_aside.shape)


def _check_size(rows: int, columns: int) -> None:
    for count, most, what in ((rows, EXCEL_LINES, "lines"), (columns, EXCEL_COLUMNS, "columns")):
        if count > most:
            raise LimitError(
                f"A workbook holds {most:,} {what} and this would have {count:,}: "
                "write a .csv file instead."
            )
