"""Files for the reader's tests, made from rows."""

import csv
import io
import textwrap
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import openpyxl

from inkledger.budget.taxonomy import CLASSES
from inkledger.ledger.export.columns import Classified, LabelColumn
from inkledger.ledger.reading.answers import read_answers
from inkledger.ledger.reading.columns import choose_columns
from inkledger.ledger.reading.reader import read_table
from inkledger.ledger.reading.rows import line_amounts


def read(text, **options):
    return read_table(textwrap.dedent(text).lstrip("\n").encode(), name="a.csv", **options)


def amounts_of(table, *amount, **options):
    return line_amounts(table, choose_columns(table, amount=amount, **options)).tolist()


def as_csv(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(sheets, change=None):
    """A workbook of some rows, or of the rows of each named sheet, after `change(workbook)`."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    if change:
        change(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def as_ods(rows, more_xml=""):
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    xml = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet1">{xml}{more_xml}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def classified(table, review=(0,), **choice):
    """The table with each label's first class predicted, doubtfully on the first line alone."""
    confidence = np.where(np.arange(len(table)), 0.9, 0.25)
    first = np.zeros(len(table), int)
    labels = {label: LabelColumn(names, first, confidence) for label, names in CLASSES.items()}
    columns = choose_columns(table, **choice)
    return Classified(table, columns, labels, read_answers(table), review, [["Lines", len(table)]])
