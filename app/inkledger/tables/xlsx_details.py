"""What an XLSX file shows its owner, and the library that reads its values leaves out.

That is the zeros that a format puts before a code, indents, and formulas that were never
calculated. The same pass counts rows and cells, so that too many are refused before loading.
"""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

from inkledger.tables.faults import TooLargeError

CHUNK_BYTES = 4 * 1024 * 1024
LONGEST_ROW = 16 * CHUNK_BYTES
CODE_FORMAT = re.compile(r"0[0 -]{0,30}0")
REFERENCE = re.compile(rb'\br="([A-Z]{1,3})(\d{1,7})"')
FORMULA = re.compile(
    rb"<c ([^<>]*)>\s*<f\b[^<>]*?(?:/>|>([^<]*)</f>)\s*(?:<v ?/>|<v>([^<]*)</v>)?\s*</c>"
)


@dataclass
class SheetDetails:
    """Each entry is a row number, a column index, and a format, an indent or a formula."""

    padded: list[tuple[int, int, str]] = field(default_factory=list)
    indented: list[tuple[int, int, str]] = field(default_factory=list)
    uncalculated: list[tuple[int, int, str]] = field(default_factory=list)


def read_details(data: bytes, most_rows: int, most_cells: int) -> dict[str, SheetDetails]:
    """The details of each sheet, by its name. Other kinds of workbook have none."""
    if not data.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        # Programs that cannot calculate save a zero, and ask the spreadsheet to do it on opening.
        stale = workbook.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
        patterns, indents = _styles(archive)
        details: dict[str, SheetDetails] = {}
        rows = cells = 0
        for sheet, member in _members(archive, workbook):
            found = details[sheet] = SheetDetails()
            zeros: list[tuple[int, int, str]] = []
            calculated = not stale
            for xml in _whole_rows(archive, member):
                rows, cells = rows + xml.count(b"</row>"), cells + xml.count(b"</c>")
                if rows > most_rows or cells > most_cells:
                    raise TooLargeError(rows, cells)
                found.padded += _styled(xml, patterns)
                found.indented += _styled(xml, indents)
                for cell, formula, value in FORMULA.findall(xml) if b"<f" in xml else ():
                    if value not in (b"", b"0"):
                        calculated = True
                    elif b't="str"' not in cell and (at := _position(cell)):
                        entry = (*at, "=" + html.unescape(formula.decode()))
                        (zeros if value else found.uncalculated).append(entry)
            if not calculated:
                found.uncalculated += zeros
        return details


def _members(archive: zipfile.ZipFile, workbook: ElementTree.Element) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and its file in the archive."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    members = set(archive.namelist())
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        target = targets.get(link, "")
        member = target[1:] if target.startswith("/") else f"xl/{target}"
        if member in members:
            yield sheet.get("name", ""), member


def _styles(archive: zipfile.ZipFile) -> tuple[dict[bytes, str], dict[bytes, str]]:
    """The number format of each style that pads with zeros, and the indent of each with one."""
    patterns: dict[bytes, str] = {}
    indents: dict[bytes, str] = {}
    if "xl/styles.xml" in archive.namelist():
        styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
        formats = {
            entry.get("numFmtId"): re.sub(r'[\\"]', "", entry.get("formatCode", ""))
            for entry in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            if CODE_FORMAT.fullmatch(pattern := formats.get(style.get("numFmtId"), "")):
                patterns[b"%d" % index] = pattern
            for alignment in style.iterfind("{*}alignment[@indent]"):
                if (indent := alignment.attrib["indent"]).isdigit() and int(indent):
                    indents[b"%d" % index] = indent
    return patterns, indents


def _styled(xml: bytes, styles: dict[bytes, str]) -> list[tuple[int, int, str]]:
    """The position of each cell that has one of the styles, with what is known of that style."""
    if not styles:
        return []
    cells = re.findall(rb'<c ([^<>]*?\bs="(%b)"[^<>]*)>' % b"|".join(styles), xml)
    return [(*at, styles[style]) for cell, style in cells if (at := _position(cell))]


def _whole_rows(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that split no row."""
    with archive.open(member) as file:
        rest = b""
        while chunk := file.read(CHUNK_BYTES):
            rows, end, rest = (rest[-LONGEST_ROW:] + chunk).rpartition(b"</row>")
            yield rows + end


def _position(attributes: bytes) -> tuple[int, int] | None:
    match = REFERENCE.search(attributes)
    if not match:
        return None
    column = 0
    for letter in match[1]:
        column = 26 * column + letter - 64
    return int(match[2]), column - 1
