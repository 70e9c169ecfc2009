"""Files for the reader's tests, made from rows."""

import csv
import io
import shutil
import subprocess
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pytest

from inkledger.limits import Limits
from inkledger.tables.reader import read_grids
from inkledger.tables.source import Source

CASES = Path(__file__).parent / "cases"
needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is absent")


def grids_of(content, encoding=None, **limits):
    content = content.encode() if isinstance(content, str) else content
    return read_grids(Source("a", content), Limits(**limits), encoding)


def rows_of(content, encoding=None):
    return [list(row) for row in grids_of(content, encoding)[0].cells.rows()]


def saved_by_libreoffice(path, kind):
    """`path` is in a test's folder. The tests share a profile, which is slow to make."""
    profile = f"-env:UserInstallation={(path.parents[1] / 'libreoffice').as_uri()}"
    command = ["soffice", profile, "--convert-to", kind, "--outdir", "saved", path.name]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
    return path.parent / "saved" / f"{path.stem}.{kind.partition(':')[0]}"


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
