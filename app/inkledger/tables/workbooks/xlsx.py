"""What an XLSX file shows beside its values: formats, indents, formulas and hidden rows."""

import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat

from inkledger.tables.places import column_index
from inkledger.tables.workbooks.sheet import STORED, Sheet, TooLargeError, code_format

CHUNK_BYTES = 4 * 1024 * 1024
BUILT_IN_FORMATS = {"2": "0.00"}

# The number format and the indent of each style that has either.
Styles = dict[str, tuple[str, int]]


class Package:
    """The parts of an XLSX archive. Another kind of archive has no sheets."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        self._workbook = self._part("xl/workbook.xml")
        self._styles = self._read_styles()
        self._detailed: dict[str, str] = {}

    def survey(self, most_rows: int, most_cells: int) -> None:
        """Refuse too many rows or cells before any is loaded, and see which sheets to parse.

        Parsing costs several times what the values do, and most long sheets have no details.
        """
        signs = [b"<f>", b"<f ", b"<f\n", b":f>", b":f ", b"hidden="]
        signs += [f"s={quote}{style}{quote}".encode() for style in self._styles for quote in "\"'"]
        rows = cells = 0
        for name, member in self._sheets():
            with self._archive.open(member) as file:
                xml = file.read(CHUNK_BYTES)
                xml = xml[max(xml.find(b"sheetData"), 0) :]
                while xml:
                    rows += xml.count(b"row>")
                    cells += xml.count(b"/c>") or xml.count(b":c>")
                    if rows > most_rows or cells > most_cells:
                        raise TooLargeError(rows, cells)
                    more = file.read(CHUNK_BYTES)
                    xml += more[:16]
                    if name not in self._detailed and any(sign in xml for sign in signs):
                        self._detailed[name] = member
                    xml = more

    def add_details(self, sheets: dict[str, Sheet]) -> None:
        # Programs that cannot calculate save a zero, and ask the spreadsheet to do it on opening.
        stale = any(
            settings.get("fullCalcOnLoad") in ("1", "true")
            for settings in self._workbook.iterfind("{*}calcPr")
        )
        for name in self._detailed.keys() & sheets:
            cells = _Cells(sheets[name], self._styles)
            with self._archive.open(self._detailed[name]) as file:
                cells.parser.ParseFile(file)
            cells.show_uncalculated(stale)

    def _part(self, path: str) -> ElementTree.Element:
        member = self._members.get(path)
        return ElementTree.fromstring(self._archive.read(member) if member else "<none/>")

    def _sheets(self) -> Iterator[tuple[str, str]]:
        """Each sheet's name, and its file in the archive."""
        links = self._part("xl/_rels/workbook.xml.rels")
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        for sheet in self._workbook.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            path = targets.get(link, "").replace("\\", "/").lower().lstrip("/")
            if member := self._members.get("xl/" + path.removeprefix("xl/")):
                yield sheet.get("name", ""), member

    def _read_styles(self) -> Styles:
        part = self._part("xl/styles.xml")
        patterns = BUILT_IN_FORMATS | {
            entry.get("numFmtId", ""): entry.get("formatCode", "")
            for entry in part.iterfind("{*}numFmts/{*}numFmt")
        }
        styles = {}
        for index, style in enumerate(part.iterfind("{*}cellXfs/*")):
            pattern = patterns.get(style.get("numFmtId", ""), "")
            indents = (each.get("indent", "") for each in style.iterfind("{*}alignment"))
            indent = sum(map(int, filter(str.isdigit, indents)))
            if indent or code_format(pattern):
                styles[str(index)] = pattern, indent
        return styles


class _Cells:
    """Follows a sheet's XML. A row or a cell that has no address comes after the last one."""

    def __init__(self, sheet: Sheet, styles: Styles) -> None:
        self.sheet, self.styles = sheet, styles
        self.row = self.skipped = 0
        self.address = "A"
        self.cell: dict[str, str] | None = None
        self.shared: dict[str, tuple[str, tuple[int, int]]] = {}
        # The row, column and text of each formula whose result is not text.
        self.formulas: list[tuple[int, int, str]] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start

    def show_uncalculated(self, stale: bool) -> None:
        values = [self.sheet.get(row, column) for row, column, _ in self.formulas]
        zeros = {v for v in set(values) if v and v[0] == STORED and not v[1:].strip("0.")}
        unsaved = {None, *zeros} if stale and set(values) <= {None, *zeros} else {None}
        for (row, column, formula), value in zip(self.formulas, values, strict=True):
            if value in unsaved:
                self.sheet.put(row, column, f"={formula}")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            self.cell = attributes
            if "r" in attributes:
                self.address, self.skipped = attributes["r"], 0
            else:
                self.skipped += 1
            if style := self.styles.get(attributes.get("s", "0")):
                self.sheet.style(self.row, self._column(), *style)
        elif tag == "v":
            return
        elif tag == "row":
            self.row = int(attributes.get("r", self.row + 1))
            self.address, self.skipped = "A", -1
            if attributes.get("hidden") in ("1", "true"):
                self.sheet.hidden_rows.append(self.row)
        elif tag == "f" and self.cell is not None:
            self._follow_formula(attributes.get("si"), is_text=self.cell.get("t") == "str")
        elif tag in ("autoFilter", "tablePart"):
            self.sheet.filtered = True
        elif tag == "extLst":
            # Its formulas belong to no cell.
            self.cell = None

    def _column(self) -> int:
        return column_index(self.address.rstrip("0123456789")) + self.skipped

    def _follow_formula(self, shared_as: str | None, is_text: bool) -> None:
        pieces: list[str] = []

        def end(_: str) -> None:
            self.parser.CharacterDataHandler = self.parser.EndElementHandler = None
            at = self.row, self._column()
            formula, written_at = "".join(pieces), at
            if shared_as is not None:
                formula, written_at = self.shared.setdefault(shared_as, (formula, at))
            self.sheet.note_formula(*at, formula, written_at)
            if not is_text:
                self.formulas.append((*at, formula))

        self.parser.CharacterDataHandler, self.parser.EndElementHandler = pieces.append, end
