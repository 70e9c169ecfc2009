"""The web pages and XML that finance systems export under the name of a workbook."""

import re
from collections import Counter
from html.parser import HTMLParser

from inkledger.errors import InputError
from inkledger.tables.places import Area
from inkledger.tables.workbooks.sheet import Sheet, stored_number

# A no-break space is how a page indents, so it stays.
SPACES = re.compile(r"[ \t\r\n]+")
XML_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,2})?")


def read_tables(text: str) -> list[Sheet]:
    parser = _Tables()
    parser.feed(text)
    parser.close()
    while parser.open:
        parser.handle_endtag("table")
    sheets = [sheet for sheet in parser.sheets if sheet.columns]
    if not sheets:
        raise InputError("is a web page or XML with no table: save it as XLSX or CSV.")
    for number, sheet in enumerate(sheets if len(sheets) > 1 else (), 1):
        sheet.name = sheet.name or f"Table {number}"
    return sheets


class _Table:
    """A table that is being read. Its next cell goes in the first place that is not covered."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.row = self.next_column = 0
        self.covered_to: Counter[int] = Counter()
        self.cell: tuple[int, int] | None = None
        self.text: list[str] = []
        self.is_number = False

    def start_row(self, number: int | None) -> None:
        self.end_cell()
        self.row, self.next_column = number or self.row + 1, 0

    def start_cell(self, number: int | None, height: int, width: int) -> None:
        self.end_cell()
        row = self.row = max(self.row, 1)
        column = number - 1 if number else self.next_column
        while self.covered_to[column] >= row:
            column += 1
        self.cell, self.next_column = (row, column), column + width
        if height * width > 1:
            self.sheet.merged.append(Area(row, column, row + height - 1, column + width - 1))
            for covered in range(column, column + width):
                self.covered_to[covered] = row + height - 1

    def end_cell(self) -> None:
        text = SPACES.sub(" ", "".join(self.text)).strip(" ")
        if self.cell and text:
            is_stored = self.is_number and XML_NUMBER.fullmatch(text)
            self.sheet.put(*self.cell, stored_number(float(text)) if is_stored else text)
        self.cell, self.text, self.is_number = None, [], False


class _Tables(HTMLParser):
    """Reads HTML's tables, and those of Excel 2003 XML, whose tags differ in little but name."""

    def __init__(self) -> None:
        super().__init__()
        self.sheets: list[Sheet] = []
        self.open: list[_Table] = []
        self.name: str | None = None
        self.is_shown = True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.rpartition(":")[2]
        given = {name.rpartition(":")[2]: value or "" for name, value in attrs}
        counts = {name: int(v) for name, v in given.items() if v.isdecimal() and len(v) < 8}
        if tag == "worksheet":
            self.name = given.get("name")
        elif tag == "table":
            self.sheets.append(Sheet(self.name))
            self.open.append(_Table(self.sheets[-1]))
        elif tag in ("script", "style", "comment"):
            self.is_shown = False
        elif self.open and self.is_shown:
            self._start_in(self.open[-1], tag, given, counts)

    @staticmethod
    def _start_in(table: _Table, tag: str, given: dict[str, str], counts: dict[str, int]) -> None:
        if tag in ("tr", "row"):
            table.start_row(counts.get("index"))
            if given.get("hidden") == "1":
                table.sheet.hidden_rows.append(table.row)
        elif tag in ("td", "th", "cell"):
            height = counts.get("rowspan") or counts.get("mergedown", 0) + 1
            width = counts.get("colspan") or counts.get("mergeacross", 0) + 1
            table.start_cell(counts.get("index"), height, width)
            if table.cell and given.get("formula"):
                # It stays unless a value follows.
                table.sheet.put(*table.cell, given["formula"])
        elif tag == "data":
            table.is_number = given.get("type") == "Number"
            if table.cell:
                table.sheet.put(*table.cell, None)
        elif tag in ("br", "p", "div"):
            table.text.append(" ")

    def handle_endtag(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("script", "style", "comment"):
            self.is_shown = True
        elif self.open and tag in ("td", "th", "cell", "table"):
            (self.open.pop() if tag == "table" else self.open[-1]).end_cell()

    def handle_data(self, data: str) -> None:
        if self.open and self.is_shown:
            self.open[-1].text.append(data)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))
