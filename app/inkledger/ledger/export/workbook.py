"""Writes the workbook that a person reviews.

XlsxWriter makes all of it but the lines. It spends some microseconds on each cell, so their
rows are rendered by column and put into its first sheet afterwards.
"""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import xlsxwriter

from inkledger.ledger.export.columns import (
    SET_ASIDE_HEADERS,
    TEXT_STYLES,
    Classified,
    OutputColumn,
    Style,
    rendered_rows,
)
from inkledger.ledger.reading import answers
from inkledger.ledger.reading.layout.sheets import OWN_SHEETS
from inkledger.ledger.review.classify import DOUBTFUL
from inkledger.progress import Progress
from inkledger.tables.table import column_letters

LINES_MEMBER = "xl/worksheets/sheet1.xml"
# Characters that XML cannot hold, and text that looks like the escape for one.
UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
MONEY_FORMAT = "#,##0.00"
CELL_FORMATS = {
    # As text, so that a cell which starts with = stays text when somebody edits it.
    Style.TEXT: {"num_format": "@"},
    Style.MONEY: {"num_format": MONEY_FORMAT},
    Style.NUMBER: {"align": "right"},
    Style.CONFIDENCE: {"num_format": "0.00"},
    Style.ANSWER: {"num_format": "@", "bg_color": "#EEF4FB"},
}
HEADER_FORMAT = {"bold": True, "bg_color": "#E7E6E6", "text_wrap": True, "valign": "top"}
DOUBT_FORMAT = {"bg_color": "#FFE9A8"}
AS_WRITTEN = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}


def write_workbook(
    path: Path, classified: Classified, columns: Sequence[OutputColumn], progress: Progress
) -> None:
    frame, styles = _frame(classified, columns)
    with (
        zipfile.ZipFile(frame) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as target,
    ):
        for member in source.namelist():
            if member != LINES_MEMBER:
                target.writestr(member, source.read(member))
        head, end, tail = source.read(LINES_MEMBER).decode().partition("</sheetData>")
        count = len(classified.table)
        corner = f"{column_letters(len(columns) - 1)}{count + 1}"
        head = re.sub(r'<dimension ref="[^"]*"', f'<dimension ref="A1:{corner}"', head)
        is_large = count * len(columns) > 5_000_000
        with target.open(LINES_MEMBER, "w", force_zip64=is_large) as sheet:
            sheet.write(head.encode())
            number = 1
            for rows in rendered_rows(columns, lambda s, cell: _cell(s, styles[s], cell), progress):
                xml = [
                    f'<row r="{r}">{"".join(row)}</row>' for r, row in enumerate(rows, number + 1)
                ]
                number += len(xml)
                sheet.write("".join(xml).encode())
            sheet.write((end + tail).encode())


def _cell(style: Style, index: int, text: str) -> str:
    if not text:
        return f'<c s="{index}"/>'
    if style in TEXT_STYLES:
        text = UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(text))
        return f'<c s="{index}" t="inlineStr"><is><t>{text}</t></is></c>'
    return f'<c s="{index}"><v>{text}</v></c>'


def _frame(
    classified: Classified, columns: Sequence[OutputColumn]
) -> tuple[io.BytesIO, dict[Style, int]]:
    """The workbook without its lines, and the index of each style in it."""
    frame = io.BytesIO()
    with xlsxwriter.Workbook(frame, AS_WRITTEN) as book:
        formats = {style: book.add_format(settings) for style, settings in CELL_FORMATS.items()}
        heading = book.add_format(HEADER_FORMAT)
        lines, summary, set_aside, classes = map(book.add_worksheet, ("Lines", *OWN_SHEETS))
        _lay_out_lines(lines, classified, columns, formats, heading)
        _add_review_aids(lines, classified, columns, book.add_format(DOUBT_FORMAT))
        _write_summary(summary, classified.summary, book)
        entries = [(e.place, e.reason, e.count, e.text) for e in classified.table.set_aside]
        _write_row(set_aside, 0, SET_ASIDE_HEADERS, heading)
        for row, cells in enumerate(entries, 1):
            _write_row(set_aside, row, cells, None)
        for position, (label, found) in enumerate(classified.labels.items()):
            for row, name in enumerate([label, *found.classes]):
                classes.write_string(row, position, name, None if row else heading)
        for sheet in (summary, set_aside, classes):
            sheet.autofit(420)
    # A style that no column has gets no index, and is never asked for.
    return frame, {style: cell_format.xf_index for style, cell_format in formats.items()}


def _lay_out_lines(
    sheet: Any,
    classified: Classified,
    columns: Sequence[OutputColumn],
    formats: Mapping[Style, Any],
    heading: Any,
) -> None:
    for position, column in enumerate(columns):
        sheet.write_string(0, position, column.header, heading)
        longest = max(map(len, column.cells[:2000]), default=0)
        width = 24 if column.header.endswith("(answer)") else min(max(longest + 3, 14), 44)
        sheet.set_column(position, position, width, formats[column.style])
    sheet.set_row(0, 32)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(classified.table), len(columns) - 1)
    everything = f"A1:{column_letters(len(columns) - 1)}{len(classified.table) + 1}"
    sheet.ignore_errors({"number_stored_as_text": everything})


def _add_review_aids(
    sheet: Any, classified: Classified, columns: Sequence[OutputColumn], tint: Any
) -> None:
    """A list of classes on each answer, and a tint on each doubtful prediction until it has one."""
    last = len(classified.table)
    headers = [column.header for column in columns]
    reviewed = len(columns) - 1
    for index, (label, found) in enumerate(classified.labels.items()):
        predicted = headers.index(answers.predicted_header(label))
        confidence, answer = predicted + 1, predicted + 2
        listed = column_letters(index)
        choices = {
            "validate": "list",
            "source": f"=Classes!${listed}$2:${listed}${len(found.classes) + 1}",
            "error_message": "Choose a class from the list, or leave the cell blank.",
        }
        sheet.data_validation(1, answer, last, answer, choices)
        doubt = f'=AND(${column_letters(confidence)}2<{DOUBTFUL},${column_letters(answer)}2="")'
        rule = {"type": "formula", "criteria": doubt, "format": tint}
        sheet.conditional_format(1, predicted, last, confidence, rule)
    mark = {
        "validate": "list",
        "source": ["x"],
        "show_error": False,
        "input_message": "Type x to accept this line's predictions where its answers are blank.",
    }
    sheet.data_validation(1, reviewed, last, reviewed, mark)


def _write_summary(
    sheet: Any, rows: Sequence[Sequence[str | float | int | None]], book: Any
) -> None:
    bold, money = book.add_format({"bold": True}), book.add_format({"num_format": MONEY_FORMAT})
    for row, cells in enumerate(rows):
        opens_block = row == 0 or not any(rows[row - 1])
        _write_row(sheet, row, cells, bold if opens_block else None, money)


def _write_row(
    sheet: Any, row: int, cells: Sequence[str | float | int | None], style: Any, money: Any = None
) -> None:
    for position, cell in enumerate(cells):
        if isinstance(cell, str):
            sheet.write_string(row, position, cell, style)
        elif cell is not None and cell == cell:
            sheet.write_number(row, position, cell, money if isinstance(cell, float) else style)
