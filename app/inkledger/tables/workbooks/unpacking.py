"""One library reads the values of every kind of workbook, and each kind adds its details."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import cast

import python_calamine as calamine

from inkledger.errors import InputError
from inkledger.tables.places import Area
from inkledger.tables.source import XLS_SIGNATURE, ZIP_SIGNATURE
from inkledger.tables.workbooks import markup, ods, xls, xlsx
from inkledger.tables.workbooks.sheet import Sheet, stored_number

# The name of a stream in the container that holds an encrypted XLSX file.
ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")
LOCKED = "is protected by a password: save a copy without one."
CHUNK_ROWS = 500


def read_sheets(data: bytes, most_rows: int, most_cells: int) -> list[Sheet]:
    if data.startswith(XLS_SIGNATURE):
        if ENCRYPTED_PACKAGE in data:
            raise InputError(LOCKED)
        sheets = _values(data)
        xls.add_details(data, sheets)
    elif data.startswith(ZIP_SIGNATURE):
        archive = zipfile.ZipFile(io.BytesIO(data))
        if ods.is_encrypted(archive):
            raise InputError(LOCKED)
        package = xlsx.Package(archive)
        package.survey(most_rows, most_cells)
        sheets = _values(data)
        package.add_details(sheets)
        ods.add_details(archive, sheets)
    else:
        return markup.read_tables(data.decode())
    return list(sheets.values())


def _values(data: bytes) -> dict[str, Sheet]:
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            about.name: _sheet(workbook, index, about)
            for index, about in enumerate(workbook.sheets_metadata)
            if about.typ == calamine.SheetTypeEnum.WorkSheet
        }
    except calamine.PasswordError:
        raise InputError(LOCKED) from None
    except calamine.CalamineError as error:
        # The library has no type for a sheet that it finds too large.
        if "limit exceeded" in str(error):
            raise MemoryError from None
        raise


def _sheet(workbook: calamine.CalamineWorkbook, index: int, about: calamine.SheetMetadata) -> Sheet:
    sheet = Sheet(about.name, hidden=about.visible != calamine.SheetVisibleEnum.Visible)
    try:
        values = workbook.get_sheet_by_index(index, load_merged_cells=True)
        for (top, left), (bottom, right) in values.merged_cell_ranges:
            sheet.merged.append(Area(top + 1, left, bottom + 1, right))
    except calamine.MergedCellsNotSupported:
        values = workbook.get_sheet_by_index(index, load_merged_cells=False)
    if values.end is None:
        return sheet
    sheet.columns = [[] for _ in range(values.end[1] + 1)]
    # The library's rows begin at the sheet's first row, but at the first column in use.
    rows = cast("Iterator[list[object]]", values.iter_rows(preserve_errors=True))
    while chunk := list(islice(rows, CHUNK_ROWS)):
        columns = zip(*map(_texts, chunk), strict=True)
        for column, cells in zip(sheet.columns[-len(chunk[0]) :], columns, strict=True):
            column.extend(cells)
    return sheet


def _texts(values: list[object]) -> list[str | None]:
    try:
        return list(map(_as_text, values))
    except TypeError:  # An error such as #REF! cannot be hashed.
        return list(map(_as_text.__wrapped__, values))


# Typed, since True equals 1.
@lru_cache(maxsize=200_000, typed=True)
def _as_text(value: object) -> str | None:
    match value:
        case str():
            return value or None
        case bool():
            return str(value).upper()
        case float() | int():
            return stored_number(value)
        case calamine.CellError():
            return value.value
        case datetime.datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value)
