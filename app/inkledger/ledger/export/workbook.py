"""Writes the workbook that a person reviews."""

from collections.abc import Callable, Collection, Mapping, Sequence
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import polars as pl

from inkledger.ledger import added_columns as added
from inkledger.ledger.export.columns import Classified, Summary
from inkledger.ledger.review.labelled import DOUBTFUL
from inkledger.progress import Progress, silent
from inkledger.tables.places import column_letters

SHEETS = ("Lines", "Summary", "Set aside", "Classes")
HIDDEN = (added.FINGERPRINT, added.READ_AS)
FORMATS = {
    # So that 007, or a cell which starts with =, stays text when somebody edits it.
    "text": {"num_format": "@"},
    "money": {"num_format": "#,##0.00"},
    "answer": {"num_format": "@", "bg_color": "#EEF4FB"},
    "header": {"bold": True, "bg_color": "#E7E6E6", "text_wrap": True, "valign": "top"},
    "title": {"bold": True},
    "doubt": {"bg_color": "#FFE9A8"},
}
# Cells that are held until the end are written a third sooner, and take 100 bytes each.
MOST_CELLS_HELD = 3_000_000
CHUNK_ROWS = 5000
MEASURED_ROWS = 2000

Formats = Mapping[str, Any]


def write_workbook(
    file: BinaryIO, classified: Classified, summary: Summary, progress: Progress = silent
) -> None:
    import xlsxwriter  # Only this of all the ledger work waits for it to load.

    is_large = classified.lines.height * classified.lines.width > MOST_CELLS_HELD
    with TemporaryDirectory(prefix="inkledger-") as scratch:
        settings = {"constant_memory": is_large, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(file, settings)
        formats = {name: book.add_format(style) for name, style in FORMATS.items()}
        lines, about, set_aside, classes = sheets = list(map(book.add_worksheet, SHEETS))
        try:
            _write_table(lines, classified.lines, classified.money, formats, progress)
            _add_review_aids(lines, classified, formats)
            _write_summary(about, summary, classified, formats)
            _write_table(set_aside, classified.set_aside, {"Amount"}, formats)
            _write_table(classes, _side_by_side(classified.classes), (), formats)
            progress("Packing the workbook", 0, 0)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in sheets if is_large else ():
                sheet.row_data_fh.close()


def _write_table(
    sheet: Any,
    table: pl.DataFrame,
    money: Collection[str],
    formats: Formats,
    progress: Progress = silent,
) -> None:
    """A cell takes the format of its column, and so do those that are filled in later."""
    writers: list[Callable[..., int]] = []
    sheet.set_row(0, 32)
    for at, column in enumerate(table):
        style = _style_of(column, money)
        longest = max((len(str(cell)) for cell in column.head(MEASURED_ROWS).unique()), default=0)
        width = 24 if style == "answer" else min(max(longest + 3, 14), 44)
        sheet.set_column(at, at, width, formats.get(style), {"hidden": column.name in HIDDEN})
        sheet.write_string(0, at, column.name, formats["header"])
        writers.append(sheet.write_number if column.dtype.is_numeric() else sheet.write_string)
    plain = table.with_columns(pl.col(pl.Float32).cast(pl.Float64).round(3))
    for start in range(0, len(table), CHUNK_ROWS):
        chunk = plain.slice(start, CHUNK_ROWS)
        for row, cells in enumerate(chunk.rows(), start + 1):
            for at, cell in enumerate(cells):
                if cell is not None:
                    writers[at](row, at, cell)
        progress("Writing", start + len(chunk), len(table))
    sheet.freeze_panes(1, 0)
    corner = f"{column_letters(table.width - 1)}{len(table) + 1}"
    sheet.autofilter(f"A1:{corner}")
    sheet.ignore_errors({"number_stored_as_text": f"A1:{corner}"})


def _style_of(column: pl.Series, money: Collection[str]) -> str:
    """A format slows the writing of each cell, so a column that needs none has none."""
    if added.is_for_answers(column.name):
        return "answer"
    if column.dtype == pl.String:
        return "text" if column.str.contains(r"^\P{L}").any() else ""
    return "money" if column.name in money else ""


def _side_by_side(classes: Mapping[str, Sequence[str]]) -> pl.DataFrame:
    height = max(map(len, classes.values()))
    return pl.DataFrame(
        {label: [*names, *[None] * (height - len(names))] for label, names in classes.items()}
    )


def _add_review_aids(sheet: Any, classified: Classified, formats: Formats) -> None:
    """A list of classes on each answer, and a tint on each doubtful prediction until it has one."""
    last, position = len(classified.lines), classified.lines.get_column_index
    for index, (label, names) in enumerate(classified.classes.items()):
        predicted = position(added.predicted_header(label))
        confidence, answer = predicted + 1, predicted + 2
        listed = column_letters(index)
        choices = {
            "validate": "list",
            "source": f"=Classes!${listed}$2:${listed}${len(names) + 1}",
            "error_message": "Choose a class from the list, or leave the cell blank.",
        }
        sheet.data_validation(1, answer, last, answer, choices)
        doubt = f'=AND(${column_letters(confidence)}2<{DOUBTFUL},${column_letters(answer)}2="")'
        rule = {"type": "formula", "criteria": doubt, "format": formats["doubt"]}
        sheet.conditional_format(1, predicted, last, confidence, rule)
    mark = {
        "validate": "list",
        "source": ["x"],
        "show_error": False,
        "input_message": "Type x to accept this line's predictions where its answers are blank.",
    }
    reviewed = position(added.REVIEWED)
    sheet.data_validation(1, reviewed, last, reviewed, mark)


def _write_summary(sheet: Any, rows: Summary, classified: Classified, formats: Formats) -> None:
    sheet.set_column(0, 0, 56)
    sheet.set_column(1, 8, 18)
    if classified.counted:
        # A formula, so that the spreadsheet itself shows that the lines add up.
        column = classified.lines[classified.counted]
        letters = column_letters(classified.lines.get_column_index(column.name))
        formula = f"=SUM(Lines!{letters}2:{letters}{len(column) + 1})"
        sheet.write_string(0, 0, f"{column.name}, added up on the Lines sheet", formats["title"])
        sheet.write_formula(0, 1, formula, formats["money"], round(float(column.sum()), 2))
        rows = [[], [], *rows]
    for row, cells in enumerate(rows):
        style = formats["title"] if row == 0 or not any(rows[row - 1]) else None
        for at, cell in enumerate(cells):
            if isinstance(cell, str):
                sheet.write_string(row, at, cell, style)
            elif cell is not None and cell == cell:
                sheet.write_number(
                    row, at, cell, formats["money"] if isinstance(cell, float) else style
                )
