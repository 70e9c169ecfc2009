"""What an ODS file shows beside its values: errors, formats, formulas, merges and hidden rows."""

import re
import zipfile
from itertools import product
from xml.etree.ElementTree import Element, iterparse

from inkledger.tables.places import Area
from inkledger.tables.workbooks.sheet import STORED, Sheet

CONTENT, MANIFEST = "content.xml", "META-INF/manifest.xml"
TABLE, OFFICE, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "style")
)
ERROR = re.compile(r"#[A-Z/0]+[!?]?|Err:\d+")
# A number shown with zeros and marks added, as 007 or 001-2345 is.
CODE = re.compile(r"\d[-\d/]*(?:\.\d+)?")
# References are written [.C2:.C5].
REFERENCE_MARKS = re.compile(r"^\w+:|\[\.|(?<=:)\.|\]")


def is_encrypted(archive: zipfile.ZipFile) -> bool:
    return MANIFEST in archive.namelist() and b"encryption-data" in archive.read(MANIFEST)


def add_details(archive: zipfile.ZipFile, sheets: dict[str, Sheet]) -> None:
    if CONTENT not in archive.namelist():
        return
    sheet, row = Sheet(None), 1
    indents: dict[str | None, int] = {}
    with archive.open(CONTENT) as file:
        for event, element in iterparse(file, ("start", "end")):
            if event == "start":
                if element.tag == f"{TABLE}table":
                    sheet, row = sheets.get(element.get(f"{TABLE}name", ""), Sheet(None)), 1
            elif element.tag == f"{TABLE}table-row":
                rows = range(row, row := row + _count(element, "rows-repeated"))
                _add_row(sheet, rows, element, indents)
                element.clear()
            elif element.tag == f"{STYLE}style":
                indents[element.get(f"{STYLE}name")] = _indent(element)


def _add_row(sheet: Sheet, rows: range, element: Element, indents: dict[str | None, int]) -> None:
    visibility = element.get(f"{TABLE}visibility", "visible")
    if visibility != "visible":
        sheet.hidden_rows += rows
        sheet.filtered |= visibility == "filter"
    column = 0
    for cell in element:
        columns = range(column, column := column + _count(cell, "columns-repeated"))
        formula = REFERENCE_MARKS.sub("", cell.get(f"{TABLE}formula", ""))
        if not (len(cell) or formula):
            continue
        shown = "".join(text for part in cell.iterfind("{*}p") for text in part.itertext())
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        for row, at in product(rows, columns):
            if height * width > 1:
                sheet.merged.append(Area(row, at, row + height - 1, at + width - 1))
            if indent := indents.get(cell.get(f"{TABLE}style-name")):
                sheet.style(row, at, "", indent)
            if formula:
                sheet.note_formula(row, at, formula.removeprefix("="))
            if ERROR.fullmatch(shown) or shown in ("TRUE", "FALSE"):
                sheet.put(row, at, shown)
            elif formula and not len(cell) and cell.get(f"{OFFICE}value-type") is None:
                sheet.put(row, at, formula)
            elif CODE.fullmatch(shown):
                _show_zeros(sheet, row, at, shown)


def _show_zeros(sheet: Sheet, row: int, column: int, shown: str) -> None:
    text = sheet.get(row, column) or ""
    digits = shown.replace("-", "").replace("/", "")
    if text.startswith(STORED) and float(text[1:]) == float(digits):
        sheet.put(row, column, STORED + shown if digits == shown else shown)


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{TABLE}number-{what}", 1))


def _indent(style: Element) -> int:
    """A left margin in hundredths of its unit, since only the order of indents matters."""
    for properties in style.iterfind("{*}paragraph-properties"):
        for name, value in properties.items():
            if name.endswith("margin-left") and (size := re.match(r"\d+\.?\d*", value)):
                return round(100 * float(size[0]))
    return 0
