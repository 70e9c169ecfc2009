"""What an XLS file shows beside its values: formats, indents, formulas and hidden rows."""

import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from inkledger.tables.workbooks.sheet import Sheet, code_format

# The types of records.
FORMULA, END_OF_SHEET, SHEET = 0x06, 0x0A, 0x85
# What programs that cannot calculate save as a result: empty text, or a zero to be worked out.
EMPTY_TEXT, ZERO = b"\3\0\0\0\0\0\xff\xff", bytes(8)
CALCULATE_ON_OPENING = 2


def add_details(data: bytes, sheets: dict[str, Sheet]) -> None:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            logfile=io.StringIO(),
            ignore_workbook_corruption=True,
        )
        found = book.sheets()
    except MemoryError:
        raise
    except Exception:
        # Exports that this stricter library cannot open still have their values.
        return
    styles = {}
    for index, style in enumerate(book.xf_list):
        form = book.format_map.get(style.format_key)
        pattern, indent = (form and form.format_str) or "", style.alignment.indent_level
        if indent or code_format(pattern):
            styles[index] = pattern, indent
    stream = bytes(book.mem[book.base :])
    starts = [int.from_bytes(r[:4], "little") for r in _records(stream, 0, SHEET) if r[5] == 0]
    for source, start in zip(found, starts, strict=False):
        sheet = sheets.get(source.name, Sheet(None))
        sheet.hidden_rows += [row + 1 for row, info in source.rowinfo_map.items() if info.hidden]
        for row in range(source.nrows if styles else 0):
            for column in range(source.row_len(row)):
                if style := styles.get(source.cell_xf_index(row, column)):
                    sheet.style(row + 1, column, *style)
        _add_formulas(sheet, book, list(_records(stream, start, FORMULA)))


def _records(stream: bytes, start: int, kind: int) -> Iterator[bytes]:
    """Those of one kind in a sheet. The library passes over a formula and keeps its result."""
    while start + 4 <= len(stream):
        found, size = struct.unpack_from("<HH", stream, start)
        start += 4 + size
        if found == END_OF_SHEET:
            return
        if found == kind:
            yield stream[start - size : start]


def _add_formulas(sheet: Sheet, book: Any, records: list[bytes]) -> None:
    from xlrd.formula import FMLA_TYPE_CELL, decompile_formula

    # Either result may be a true one, but hardly for every formula of a sheet.
    is_unsaved = all(
        record[6:14] == EMPTY_TEXT or (record[6:14] == ZERO and record[14] & CALCULATE_ON_OPENING)
        for record in records
    )
    for record in records:
        row, column, size = struct.unpack_from("<HH16xH", record)
        formula = "…"
        with suppress(Exception):  # It knows only the commoner kinds of formula.
            formula = decompile_formula(book, record[22:], size, FMLA_TYPE_CELL, row, column) or "…"
        sheet.note_formula(row + 1, column, formula)
        if is_unsaved:
            sheet.put(row + 1, column, f"={formula}")
